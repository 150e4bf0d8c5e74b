"""A visit in the full-screen app, which shares its process and may have a slow line."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from threading import Event
from typing import Any, NamedTuple

import asyncssh
from textual.widget import Widget

from engine import History
from engine.odds import Review
from fool_tui.analysis.reviews import ReviewProcess
from fool_tui.server.limits import MAX_COLUMNS, MAX_LINES, MAX_SCREENS
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.bridge import ChannelDriver
from fool_tui.ssh.load import LOAD
from fool_tui.ssh.service import Line
from fool_tui.terminal import allows_unicode
from fool_tui.ui.lobby.app import LobbyApp
from fool_tui.ui.terminal.textual_private import SharedProcessApp
from fool_tui.ui.theme.palettes import Depth

_TRUE_COLOUR = re.compile("direct|truecolor|24bit|kitty|alacritty|ghostty|wezterm|^foot|^contour")
_OLD = re.compile(r"^(vt\d+|ansi|cons25|sun)\b")
_COLOURLESS = re.compile(r"^vt\d+|-(m|mono)$")
REVIEWS = ReviewProcess()


class Terminal(NamedTuple):
    depth: Depth
    unicode: bool

    @classmethod
    def of(cls, term: str, environment: Mapping[str, str]) -> "Terminal":
        """`ssh` always passes TERM, often the locale, and the rest only where it is told to."""
        term = term.lower()
        depth: Depth
        if environment.get("NO_COLOR") or _COLOURLESS.search(term):
            depth = "none"
        elif _TRUE_COLOUR.search(f"{term} {environment.get('COLORTERM', '')}"):
            depth = "true"
        else:
            depth = "256" if "256" in term else "16"
        return cls(depth, allows_unicode({**environment, "TERM": term}, not _OLD.match(term)))


def usable_size(columns: int, lines: int) -> tuple[int, int]:
    """A client with no window says 0 by 0, and any client can claim billions."""
    return min(columns or 80, MAX_COLUMNS), min(lines or 24, MAX_LINES)


class GuestApp(LobbyApp, SharedProcessApp):
    def __init__(
        self,
        lobby: Lobby,
        guest: Guest,
        terminal: Terminal,
        backed_up: Callable[[], bool],
    ) -> None:
        super().__init__(
            LobbyPlace(lobby, guest), guest.settings, unicode=terminal.unicode, depth=terminal.depth
        )
        self._backed_up = backed_up

    @property
    def output_waits(self) -> bool:
        return self._backed_up()

    def congested(self) -> bool:
        """A busy server leaves out everybody's animation."""
        return LOAD.is_heavy() or self._backed_up()

    def when_free(self, widget: Widget, draw: Callable[[], None]) -> None:
        LOAD.when_free(partial(widget.call_later, draw))

    def review(self, history: History, cancelled: Event) -> Review | None:
        return REVIEWS.review(history, cancelled)


class AppVisit:
    def __init__(
        self, lobby: Lobby, guest: Guest, line: Line, channel: asyncssh.SSHServerChannel[bytes]
    ) -> None:
        environment = {
            name.decode(errors="replace"): value.decode(errors="replace")
            for name, value in channel.get_environment_bytes().items()
        }
        terminal = Terminal.of(channel.get_terminal_type() or "", environment)
        self._line, self._channel = line, channel
        self._app = GuestApp(lobby, guest, terminal, line.backed_up)
        self._app.driver_class = self._make_driver  # type: ignore[assignment]
        self._driver: ChannelDriver | None = None

    async def run(self) -> int:
        await self._app.run_async(size=self._size())
        if self._app.failure:
            raise self._app.failure
        return 0

    def feed(self, data: bytes) -> None:
        if self._driver:
            self._driver.feed(data)

    def resize(self) -> None:
        if self._driver:
            self._driver.resize(*self._size())

    def eof(self) -> None:
        self.stop()

    def stop(self) -> None:
        if self._channel.is_closing() and self._app.line:
            self._app.line.give_up()
        self._app.exit()

    def send(self, text: str) -> None:
        self._line.send(text)

    def touched(self) -> None:
        self._line.touched()
        if len(self._app.screen_stack) > MAX_SCREENS:
            self.flooded()

    def flooded(self) -> None:
        self._line.flooded()

    def _make_driver(self, app: GuestApp, **options: Any) -> ChannelDriver:
        self._driver = ChannelDriver(self, app, **options | {"size": self._size()})
        return self._driver

    def _size(self) -> tuple[int, int]:
        return usable_size(*self._channel.get_terminal_size()[:2])
