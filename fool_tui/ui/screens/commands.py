"""Textual's command palette, made safe against input that arrives as it closes."""

from typing import Any

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.worker import Worker


class Commands(CommandPalette):
    def run_worker(self, *args: Any, **kwargs: Any) -> Worker[Any]:
        # A search that outlives the palette looks for widgets that have gone.
        return super().run_worker(*args, **{**kwargs, "exit_on_error": False})

    def dismiss(self, result: None = None) -> AwaitComplete:
        # A second click would close the screen beneath as well.
        return super().dismiss() if self.app.screen is self else AwaitComplete.nothing()
