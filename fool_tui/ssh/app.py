"""A guest's app, which shares its process and may have a slow line."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from threading import Event
from typing import Any

from textual.widget import Widget

from engine import History
from engine.odds import Review
from fool_tui.analysis.reviews import ReviewProcess
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.hurry import hurried
from fool_tui.ssh.load import LOAD
from fool_tui.ssh.memory import COLLECTOR
from fool_tui.ssh.terminal import Terminal
from fool_tui.ui.lobby.app import LobbyApp
from fool_tui.ui.terminal.textual_private import SharedProcessApp

REVIEWS = ReviewProcess()


class GuestApp(LobbyApp, SharedProcessApp):
    def __init__(
        self,
        lobby: Lobby,
        guest: Guest,
        terminal: Terminal,
        backed_up: Callable[[], bool],
    ) -> None:
        super().__init__(LobbyPlace(lobby, guest), unicode=terminal.unicode, depth=terminal.depth)
        self._backed_up = backed_up

    @property
    def output_waits(self) -> bool:
        return self._backed_up()

    def congested(self) -> bool:
        """A busy server leaves out everybody's animation."""
        return LOAD.is_heavy() or self._backed_up()

    def hurried(self) -> AbstractContextManager[None]:
        return hurried()

    def when_free(self, widget: Widget, draw: Callable[[], None]) -> None:
        LOAD.when_free(partial(widget.call_later, draw))

    def review(self, history: History, cancelled: Event) -> Review | None:
        return REVIEWS.review(history, cancelled)

    async def run_async(self, **options: Any) -> None:
        COLLECTOR.apps += 1
        try:
            await super().run_async(**options)
        finally:
            COLLECTOR.apps -= 1
            COLLECTOR.closed(self, *self.closed_widgets())

    def screen_closed(self) -> None:
        COLLECTOR.closed(*self.closed_widgets())
