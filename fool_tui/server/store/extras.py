"""What the owner adds through files in the server's folder. An edit needs no restart."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from rich.text import Text

from engine import Board, FoolError
from engine.text import is_control, look_alike
from fool_tui.storage.boards import read_board, shipped_boards
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path
from fool_tui.storage.toml_file import decode_text

T = TypeVar("T")
log = logging.getLogger(__name__)

MOTD_NAME, BOARDS_NAME = "motd.txt", "boards"
MAX_MOTD_BYTES, MAX_BOARDS = 4096, 100


class Extras:
    def __init__(self, folder: Path) -> None:
        self.shipped = list(shipped_boards().values())
        self._motd = _Watched(folder, MOTD_NAME, _read_motd)
        self._boards = _Watched(folder / BOARDS_NAME, "*.[tT][oO][mM][lL]", _read_boards)

    def motd(self) -> list[str]:
        """The lines of the message of the day."""
        return self._motd.get()

    def boards(self) -> list[Board]:
        """The owner's boards, without the shipped ones."""
        return self._boards.get()


class _Watched(Generic[T]):
    """Reads files again only when they have changed, so that each problem is logged once."""

    def __init__(self, folder: Path, pattern: str, read: Callable[[list[Path]], list[T]]) -> None:
        self._folder, self._pattern, self._read = folder, pattern, read
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._items: list[T] = []

    def get(self) -> list[T]:
        stamps = {path: _stamp(path) for path in sorted(self._folder.glob(self._pattern))}
        if stamps != self._stamps:
            self._stamps, self._items = stamps, self._read(list(stamps))
        return list(self._items)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return max(status.st_mtime_ns, status.st_ctime_ns), status.st_size


def _read_motd(paths: list[Path]) -> list[str]:
    try:
        text = "".join(decode_text(read_bytes(path, MAX_MOTD_BYTES)) for path in paths)
    except FileError as error:
        log.warning("%s is left out: %s", MOTD_NAME, error)
        return []
    uncoloured = Text.from_ansi(text).plain.expandtabs().splitlines()
    lines = ("".join(c for c in line if not is_control(c)).rstrip() for line in uncoloured)
    return "\n".join(lines).strip("\n").splitlines()


def _read_boards(paths: list[Path]) -> list[Board]:
    shipped = list(shipped_boards().values())
    boards: list[Board] = []
    for path in (path for path in paths if not path.name.startswith(".")):
        try:
            if len(boards) == MAX_BOARDS:
                raise FileError(f"{show_path(path)}: a server has at most {MAX_BOARDS} boards")
            board = read_board(path)
            if any(look_alike(board.name, other.name) for other in shipped + boards):
                raise FileError(f"{show_path(path)}: another board is named {board.name}")
            boards.append(board)
        except FoolError as error:
            log.warning("a board is left out: %s", error)
    return boards
