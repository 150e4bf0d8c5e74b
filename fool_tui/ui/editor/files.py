"""The board editor's questions about which board to open, and where to save one."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Button, OptionList

from engine import Board
from fool_tui.analysis.editing import Design
from fool_tui.storage.boards import board_path, holds_only, known_boards, read_board, write_board
from fool_tui.storage.errors import show_path
from fool_tui.storage.paths import typed_path
from fool_tui.ui.theme.rows import fit, to_text
from fool_tui.ui.themed_app import ThemedApp
from fool_tui.ui.widgets.dialogs import Confirm, ask_for
from fool_tui.ui.widgets.guarded_list import GuardedList
from fool_tui.ui.widgets.page import BACK, Dialog, sheet
from fool_tui.words.phrases import counted


class OpenBoard(Dialog[Board]):
    DEFAULT_CSS = """
    OpenBoard OptionList {
        height: auto; max-height: 14; padding: 0; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self) -> None:
        super().__init__()
        self._boards = [*known_boards().values(), Board("My board")]

    def compose(self) -> ComposeResult:
        entries = [
            self._entry(
                board.name,
                f"{counted(len(board.footsteps), 'footstep')}, "
                f"{counted(len(board.arrows), 'arrow')}",
            )
            for board in self._boards[:-1]
        ]
        entries += [self._entry("An empty board", "only the Arcana"), self._entry("A file…", "")]
        cancel = Horizontal(Button("Cancel"), classes="buttons")
        yield sheet("Open a board", GuardedList(*entries, compact=True), cancel)

    def _entry(self, name: str, note: str) -> Text:
        span = self.app.look.span
        return to_text([*fit([span(f" {name}")], 27), span(f" {note}")])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._boards):
            self.finish(self._boards[event.option_index])
            return

        def read(path: str) -> Board:
            return read_board(typed_path(path))

        ask_for(self.app, "Open", "The path of a board file:", read, self.finish)

    def on_button_pressed(self) -> None:
        self.finish(None)


def ask_to_save(app: ThemedApp, design: Design, saved: Callable[[], None]) -> None:
    """Ask for a name, and again before replacing anything but what was last saved or opened."""

    def name_it(name: str) -> tuple[Path, Board]:
        board = replace(design.board, name=name)
        return board_path(board.name), board

    def check(wanted: tuple[Path, Board]) -> None:
        path, board = wanted
        if not os.path.lexists(path) or (design.saved and holds_only(path, design.saved)):
            write(path, board)
        else:
            question = f"{show_path(path.name)} is in the boards folder already. Replace it?"
            app.push_screen(
                Confirm("Replace", question), lambda yes: write(*wanted) if yes else None
            )

    def write(path: Path, board: Board) -> None:
        with app.reporting():
            write_board(path, board)
            design.board = design.saved = board
            saved()
            app.notify(f"Saved as {show_path(path)}")

    ask_for(app, "Save", "The board's name:", name_it, check, design.own_name)
