"""What the owner adds through files in the server's folder. An edit needs no restart."""

import logging
from functools import lru_cache
from pathlib import Path

from rich.text import Text

from engine import Board, FoolError
from engine.text import is_control, look_alike
from fool_tui.storage.boards import read_board, shipped_boards
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.toml_file import decode_text

log = logging.getLogger(__name__)

MOTD_NAME, BOARDS_NAME = "motd.txt", "boards"
MAX_MOTD_BYTES, MAX_BOARDS = 4096, 100


def motd(folder: Path) -> tuple[str, ...]:
    """The lines of the message of the day."""
    stamp = _stamp(path := folder / MOTD_NAME)
    return _read_motd(path, stamp) if stamp else ()


def boards(folder: Path) -> list[Board]:
    """The shipped boards, and then the owner's."""
    paths = tuple(sorted((folder / BOARDS_NAME).glob("[!.]*.[tT][oO][mM][lL]")))
    return list(_read_boards(paths, tuple(map(_stamp, paths))))


def _stamp(path: Path) -> tuple[int, int] | None:
    """Files are read again only when this has changed, so that each problem is logged once."""
    try:
        status = path.stat()
    except OSError:
        return None
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size


@lru_cache(1)
def _read_motd(path: Path, _stamp: object) -> tuple[str, ...]:
    try:
        text = decode_text(read_bytes(path, MAX_MOTD_BYTES))
    except FileError as error:
        log.warning("%s is left out: %s", MOTD_NAME, error)
        return ()
    uncoloured = Text.from_ansi(text).plain.expandtabs().splitlines()
    lines = ("".join(c for c in line if not is_control(c)).rstrip() for line in uncoloured)
    return tuple("\n".join(lines).strip("\n").splitlines())


@lru_cache(1)
def _read_boards(paths: tuple[Path, ...], _stamps: object) -> list[Board]:
    found = list(shipped_boards().values())
    for path in paths[:MAX_BOARDS]:
        try:
            board = read_board(path)
            if any(look_alike(board.name, other.name) for other in found):
                raise FileError(f"{show_path(path)}: another board is named {board.name}")
            found.append(board)
        except FoolError as error:
            log.warning("a board is left out: %s", error)
    for path in paths[MAX_BOARDS:]:
        log.warning("%s is left out: a server has at most %d boards", show_path(path), MAX_BOARDS)
    return found
