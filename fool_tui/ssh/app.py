"""A visit in the full-screen app, which shares its process and may have a slow line."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from textual.css.stylesheet import Stylesheet
from textual.widget import Widget

from fool_tui.server.limits import MAX_COLUMNS, MAX_LINES, MAX_SCREENS
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.bridge import FLOODED, ChannelDriver
from fool_tui.ssh.line import GOODBYE, Line
from fool_tui.ssh.load import LOAD
from fool_tui.terminal import allows_unicode
from fool_tui.ui.lobby.app import LobbyApp
from fool_tui.ui.terminal.textual_private import SharedProcessApp
from fool_tui.ui.theme.look import Depth, Look

_TRUE_COLOUR = re.compile("direct|truecolor|24bit|kitty|alacritty|ghostty|wezterm|^foot|^contour")
_OLD = re.compile(r"^(vt\d+|ansi|cons25|sun)\b")
_COLOURLESS = re.compile(r"^vt\d+|-(m|mono)$")
_STYLESHEETS: dict[Look, Stylesheet] = {}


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
    _guest_line: Line | None = None

    def __init__(self, lobby: Lobby, guest: Guest, terminal: Terminal) -> None:
        super().__init__(LobbyPlace(lobby, guest), guest.settings, **terminal._asdict())

    async def run_on(self, line: Line) -> None:
        def size() -> tuple[int, int]:
            return usable_size(*line.channel.get_terminal_size()[:2])

        def touched() -> None:
            line.touched()
            if len(self.screen_stack) > MAX_SCREENS:
                line.end(FLOODED)

        def make_driver(app: GuestApp, **options: Any) -> ChannelDriver:
            driver = ChannelDriver(line.send, touched, line.end, app, **options | {"size": size()})
            line.on_input, line.on_resize = driver.feed, lambda: driver.resize(*size())
            line.channel.resume_reading()
            line.ended.add_done_callback(stop)
            if line.at_eof:
                line.end(GOODBYE)
            return driver

        def stop(_: object) -> None:
            if line.channel.is_closing() and self.line:
                self.line.give_up()
            self.exit()

        self._guest_line, self.driver_class = line, make_driver  # type: ignore[assignment]
        try:
            await self.run_async(size=size())
        finally:
            line.on_input = line.on_resize = None
            line.ended.remove_done_callback(stop)
        if self.failure:
            raise self.failure

    def look_stylesheet(self) -> Stylesheet:
        """Guests of one look share it, since parsed CSS would be half of their memory."""
        if self.look not in _STYLESHEETS:
            _STYLESHEETS[self.look] = super().look_stylesheet()
        return _STYLESHEETS[self.look]

    @property
    def output_waits(self) -> bool:
        return self._guest_line is not None and self._guest_line.backed_up()

    def congested(self) -> bool:
        """A busy server leaves out everybody's animation."""
        return LOAD.is_heavy() or self.output_waits

    def when_free(self, widget: Widget, draw: Callable[[], None]) -> None:
        LOAD.when_free(partial(widget.call_later, draw))
