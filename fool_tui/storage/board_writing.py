"""Saving a board as TOML, and the draft that keeps an unsaved one."""

import contextlib
import re
from pathlib import Path

import tomli_w

from engine import Board, FoolError
from engine.text import fold_name
from fool_tui.storage.boards import known_boards, read_board, shipped_boards
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError
from fool_tui.storage.home import boards_folder, data_folder
from fool_tui.storage.paths import is_device_name
from fool_tui.storage.toml_file import MAX_TOML_BYTES

# Even at four bytes a character, this stays within every file system's limit on a name.
_LONGEST_STEM = 50


def board_toml(board: Board) -> bytes:
    tables = {"footsteps": board.footsteps, "arrows": board.arrows}
    document = {name: {str(k): v for k, v in tiles.items()} for name, tiles in tables.items()}
    return tomli_w.dumps({"name": board.name, **document}).encode()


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
    shipped = shipped_boards()
    for key, board in known_boards().items():
        if fold_name(board.name) == fold_name(name):
            if key in shipped:
                raise FileError(f"{board.name} ships with the game; choose another name")
            return Path(key)
    stem = re.sub(r"\W+", "-", fold_name(name))[:_LONGEST_STEM].strip("-") or "board"
    return boards_folder() / f"{stem}{'-board' if is_device_name(stem) else ''}.toml"


def read_draft() -> Board | None:
    try:
        return read_board(_draft_path())
    except FoolError:
        return None


def keep_draft(board: Board) -> None:
    write_board(_draft_path(), board)


def drop_draft() -> None:
    with contextlib.suppress(OSError):
        _draft_path().unlink()


def _draft_path() -> Path:
    return data_folder() / "board-draft.toml"
