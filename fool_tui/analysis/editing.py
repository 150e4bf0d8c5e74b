"""The board in the editor: its marks, its undo history, and whether it is saved."""

from collections import deque
from contextlib import suppress

from engine import Board, FoolError, SetupError
from engine.board import why_not_free
from fool_tui.storage.boards import read_board, shipped_boards, write_board
from fool_tui.storage.home import data_folder

# What a tile can be given: a footstep's steps, an arrow's way, or None to leave it plain.
Mark = int | str | None

MAX_UNDO = 1_000


def mark_on(board: Board, tile: int) -> Mark:
    return board.footsteps.get(tile) or board.arrows.get(tile)


class Design:
    """Begins with the draft that was left unsaved, if there is one."""

    def __init__(self, fallback: Board) -> None:
        self._draft_path, draft = data_folder() / "board-draft.toml", None
        with suppress(FoolError):
            draft = read_board(self._draft_path)
        self.board = draft or fallback
        self.saved = None if draft else fallback  # the board as it was last opened or saved
        self._past: deque[Board] = deque(maxlen=MAX_UNDO)
        self._undone: list[Board] = []
        self._shipped = list(shipped_boards().values())

    @property
    def unsaved(self) -> bool:
        return self.board != self.saved

    @property
    def own_name(self) -> str:
        """A changed board mustn't pass for the shipped one that it began as."""
        name = self.board.name
        return f"My {name.lower()}" if self.board in self._shipped else name

    def put(self, tile: int, mark: Mark) -> None:
        if reason := why_not_free(tile):
            raise SetupError(f"tile {tile} can't be changed: {reason}")
        if mark != mark_on(self.board, tile):
            marks = {**self.board.footsteps, **self.board.arrows, tile: mark}
            footsteps = {at: steps for at, steps in marks.items() if isinstance(steps, int)}
            arrows = {at: way for at, way in marks.items() if isinstance(way, str)}
            self._past.append(self.board)
            self._undone.clear()
            self.board = Board(self.own_name, footsteps, arrows)

    def undo(self) -> None:
        if self._past:
            self._undone.append(self.board)
            self.board = self._past.pop()

    def redo(self) -> None:
        if self._undone:
            self._past.append(self.board)
            self.board = self._undone.pop()

    def open(self, board: Board) -> None:
        self._past.clear()
        self._undone.clear()
        self.board = self.saved = board

    def keep(self) -> None:
        """Bring the draft on disk up to date. Raises SaveError."""
        if self.unsaved:
            write_board(self._draft_path, self.board)
        else:
            with suppress(OSError):
                self._draft_path.unlink()
