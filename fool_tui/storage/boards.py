"""Board files, and the boards that a new game can be played on."""

import os
from pathlib import Path
from typing import Any

from engine import CLASSIC, Board, FoolError, SetupError
from engine.errors import quote
from engine.text import fold_name
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import boards_folder
from fool_tui.storage.paths import typed_path
from fool_tui.storage.toml_file import plain_word, read_toml

SHIPPED = Path(__file__).parent.parent / "boards"
_KEYS = ("name", "footsteps", "arrows")


def read_board(path: Path) -> Board:
    """A board with no `name` is named after its file."""
    document = read_toml(path)
    try:
        tables = _known_keys(document)
        if not tables:
            raise SetupError("the file holds no board; it needs a name, [footsteps] or [arrows]")
        name = tables.get("name", path.stem)
        return Board(name, _tiles(tables, "footsteps"), _tiles(tables, "arrows"))
    except SetupError as error:
        raise FileError(f"{show_path(path)}: {error}") from error


def find_board(name: str) -> Board:
    """The board in this file, or else the shipped or saved one of this name."""
    path = typed_path(name)
    if not os.path.isfile(path):
        boards = known_boards()
        for key, board in boards.items():
            if {fold_name(name), fold_name(str(path))} & {fold_name(key), fold_name(board.name)}:
                return board
        if not os.path.lexists(path):
            names = ", ".join(board.name for board in boards.values())
            raise FileError(f"there is no board file {show_path(path)}; known boards are {names}")
    return read_board(path)


def shipped_boards() -> dict[str, Board]:
    files = sorted(SHIPPED.glob("*.toml"))
    return {"classic": CLASSIC} | {path.stem: read_board(path) for path in files}


def known_boards() -> dict[str, Board]:
    """The shipped boards by name, then the sound ones in the data folder by path."""
    boards = shipped_boards()
    try:
        saved = sorted(boards_folder().glob("*.toml"))
    except OSError:
        saved = []
    for path in saved:
        try:
            boards[str(path)] = read_board(path)
        except FoolError:
            continue  # its error is shown when the file is asked for by path
    return boards


def _known_keys(document: dict[str, Any]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for key, value in document.items():
        if key.lower() not in _KEYS:
            import difflib  # only here, for a quicker start

            guess = difflib.get_close_matches(key.lower(), _KEYS, n=1)
            hint = f"did you mean {guess[0]}?" if guess else "use name, [footsteps] and [arrows]"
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
        tiles[int(key)] = _value(value)
    return tiles


def _value(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = plain_word(value)
    return int(word) if word.isdecimal() and len(word) <= 9 else word
