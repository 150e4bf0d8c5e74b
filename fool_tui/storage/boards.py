"""Board files, and the boards that a new game can be played on."""

import contextlib
import os
import re
from pathlib import Path
from typing import Any

from engine import CLASSIC, Board, FoolError, SetupError
from engine.errors import quote
from engine.text import fold_name
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import boards_folder
from fool_tui.storage.paths import find_file, is_device_name, typed_path, unquoted
from fool_tui.storage.toml_file import MAX_TOML_BYTES, plain_word, read_toml

SHIPPED = Path(__file__).parent.parent / "boards"
_KEYS = ("name", "footsteps", "arrows")
# Even at four bytes a character, this stays within every file system's limit on a name.
_LONGEST_STEM = 50


def read_board(path: Path) -> Board:
    """A board with no `name` is named after its file."""
    _, document = read_toml(path)
    try:
        if not (tables := _known_keys(document)):
            raise SetupError("the file holds no board; it needs a name, [footsteps] or [arrows]")
        name = tables.get("name", path.stem)
        return Board(name, _tiles(tables, "footsteps"), _tiles(tables, "arrows"))
    except SetupError as error:
        raise FileError(f"{show_path(path)}: {error}") from error


def find_board(name: str) -> Board:
    """By its file's path, then as shipped, then by a saved file's name, then by its own name."""
    path = typed_path(name)
    if os.path.isfile(path):
        return read_board(path)
    name = unquoted(name)
    if shipped := _shipped(name):
        return shipped
    if file := find_file(boards_folder(), f"{name.removesuffix('.toml')}.toml", any_case=True):
        return read_board(file)
    if file := find_file(boards_folder(), f"{_stem(name)}.toml", any_case=True):
        read_board(file)  # if it is broken, say so, and don't play a copy of it
    if file := _saved_as(name):
        return read_board(file)
    if not os.path.lexists(path):
        names = ", ".join(board.name for board in known_boards().values())
        raise FileError(f"there is no board file {show_path(path)}; known boards are {names}")
    return read_board(path)


def _shipped(name: str) -> Board | None:
    for key, board in shipped_boards().items():
        if fold_name(name) in (key, fold_name(board.name)):
            return board
    return None


def _saved_as(name: str) -> Path | None:
    """The file whose board has this name. Among copies, it is the one that is named after it."""
    files = [path for path, board in _saved().items() if fold_name(board.name) == fold_name(name)]
    own = [path for path in files if _stem(path.stem) == _stem(name)]
    if len(files) > 1 and not own:
        names = " and ".join(show_path(path.name) for path in files)
        raise FileError(f"{names} hold boards of the same name; name the file, or rename a board")
    return next(iter(own or files), None)


def _stem(name: str) -> str:
    stem = re.sub(r"\W+", "-", fold_name(name))[:_LONGEST_STEM].strip("-") or "board"
    return f"{stem}-board" if is_device_name(stem) else stem


def shipped_boards() -> dict[str, Board]:
    files = sorted(SHIPPED.glob("*.toml"))
    return {"classic": CLASSIC} | {path.stem: read_board(path) for path in files}


def known_boards() -> dict[str, Board]:
    """The shipped boards by name, then the sound ones in the data folder by path."""
    return shipped_boards() | {str(path): board for path, board in _saved().items()}


def _saved() -> dict[Path, Board]:
    boards = {}
    with contextlib.suppress(OSError):
        for path in sorted(boards_folder().glob("*.toml"), key=lambda path: path.stem):
            with contextlib.suppress(FoolError):  # shown when the file is asked for
                boards[path] = read_board(path)
    return boards


def board_toml(board: Board) -> bytes:
    import tomlkit

    tables = {"footsteps": board.footsteps, "arrows": board.arrows}
    document = {name: {str(k): v for k, v in tiles.items()} for name, tiles in tables.items()}
    return tomlkit.dumps({"name": board.name, **document}).encode()


def write_board(path: Path, board: Board) -> None:
    write_whole(path, board_toml(board), private=False)


def holds_only(path: Path, board: Board) -> bool:
    """Whether the file is just as we would write this board, with nobody's changes or comments."""
    try:
        return read_bytes(path, MAX_TOML_BYTES) == board_toml(board)
    except FileError:
        return False


def board_path(name: str) -> Path:
    """The file for a board of this name: the one that has the name now, or else a new one."""
    if board := _shipped(name):
        raise FileError(f"{board.name} ships with the game; choose another name")
    return _saved_as(name) or boards_folder() / f"{_stem(name)}.toml"


def _known_keys(document: dict[str, Any]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for key, value in document.items():
        if key.lower() not in _KEYS:
            hint = "use name, [footsteps] and [arrows]"
            raise SetupError(f"unknown table or key {quote(key)}; {hint}")
        if key.lower() in tables:
            raise SetupError(f"{key.lower()} stands twice; keep one")
        tables[key.lower()] = value
    return tables


def _tiles(tables: dict[str, Any], name: str) -> dict[int, Any]:
    table = tables.get(name, {})
    if not isinstance(table, dict):
        raise SetupError(f"{name} must be a table: write [{name}], then a line for each tile")
    tiles: dict[int, Any] = {}
    for key, value in table.items():
        if not key.strip().isdecimal() or len(key) > 9:
            raise SetupError(f"[{name}] needs tile numbers, not {quote(key)}")
        if int(key) in tiles:
            raise SetupError(f"[{name}] names tile {int(key)} twice")
        if isinstance(value, str):
            word = plain_word(value)
            value = int(word) if word.isdecimal() and len(word) <= 9 else word
        tiles[int(key)] = value
    return tiles
