"""Board files, and the boards that a new game can be played on."""

import difflib
from pathlib import Path
from typing import Any

from engine import CLASSIC, Board, FoolError, SetupError
from engine.errors import quote
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.home import boards_folder
from fool_tui.storage.toml_file import read_toml

SHIPPED = Path(__file__).parent.parent / "boards"
_KEYS = ("name", "footsteps", "arrows")


def read_board(path: Path) -> Board:
    """A file with no `name` lends the board its own."""
    document = read_toml(path)
    try:
        tables = _known_keys(document)
        arrows = {
            tile: way.strip().lower() if isinstance(way, str) else way
            for tile, way in _tiles(tables, "arrows").items()
        }
        return Board(tables.get("name", path.stem), _tiles(tables, "footsteps"), arrows)
    except SetupError as error:
        raise FileError(f"{show_path(path)}: {error}") from error


def find_board(name: str) -> Board:
    """The board in this file, or else the shipped or saved one of this name."""
    path = Path(name)
    if not path.is_file():
        for key, board in known_boards().items():
            if name.strip().casefold() in (key.casefold(), board.name.casefold()):
                return board
    return read_board(path)


def known_boards() -> dict[str, Board]:
    """The shipped boards by name, then the sound ones in the data folder by path."""
    boards = {"classic": CLASSIC}
    boards |= {path.stem: read_board(path) for path in sorted(SHIPPED.glob("*.toml"))}
    for path in sorted(boards_folder().glob("*.toml")):
        try:
            boards[str(path)] = read_board(path)
        except FoolError:
            continue  # naming the file gives its error; it mustn't keep other boards from play
    return boards


def _known_keys(document: dict[str, Any]) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for key, value in document.items():
        if key.lower() not in _KEYS:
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
        tiles[int(key)] = value
    return tiles
