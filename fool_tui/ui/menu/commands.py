"""Textual's command palette, made safe against input that arrives as it changes or closes."""

from typing import Any

from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.command import CommandInput, CommandList, CommandPalette
from textual.containers import Horizontal, Vertical
from textual.widgets import LoadingIndicator
from textual.worker import Worker

from fool_tui.ui.widgets.guarded_list import GuardedList


class Matches(CommandList, GuardedList):
    pass


class Commands(CommandPalette):
    def compose(self) -> ComposeResult:
        """Textual's own layout, less its icon: an emoji, whose width terminals disagree on."""
        search = CommandInput(placeholder="Search for commands", select_on_focus=False)
        search.cursor_blink = False
        yield Vertical(
            Horizontal(search, id="--input"),
            Vertical(Matches(), LoadingIndicator(), id="--results"),
            id="--container",
        )

    def run_worker(self, *args: Any, **kwargs: Any) -> Worker[Any]:
        # A search that outlives the palette looks for widgets that have gone.
        return super().run_worker(*args, **{**kwargs, "exit_on_error": False})

    def dismiss(self, result: None = None) -> AwaitComplete:
        # A second click would close the screen beneath as well.
        return super().dismiss() if self.app.screen is self else AwaitComplete()
