"""Textual's driver for an SSH channel: bytes in as events, frames out."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from fool_tui.budget import Budget
from fool_tui.ui.terminal.decoder import MAX_PASTE, InputDecoder
from fool_tui.ui.terminal.painter import ENTER, LEAVE
from fool_tui.ui.terminal.textual_private import PaintedApp

RESIZE_EVERY = 0.15  # seconds; a dragged window sends far more sizes than are worth drawing
HOVER_EVERY = 0.05
FLOOD = 1000  # keys dropped before the guest is disconnected
FLOODED = "Disconnected: too much input."


class ChannelDriver(Driver):
    def __init__(
        self,
        send: Callable[[str], None],
        touched: Callable[[], None],
        end: Callable[[str], None],
        app: PaintedApp,
        **options: Any,
    ) -> None:
        """`touched` is called for each key or click, and `end` after a flood of them."""
        super().__init__(app, **options)
        self._send, self._touched, self._end, self._target = send, touched, end, app
        self._decoder = InputDecoder()
        self._bytes = Budget(burst=2 * MAX_PASTE, per_second=MAX_PASTE)
        self._presses = Budget(burst=400, per_second=40)
        self._dropped = 0
        self._silence: asyncio.TimerHandle | None = None
        self._sizes, self._hovers = _Latest(self, RESIZE_EVERY), _Latest(self, HOVER_EVERY)
        self._listening = False

    def write(self, data: str) -> None:
        self._send(data)

    def start_application_mode(self) -> None:
        self._listening = True
        self.write(ENTER)

    def disable_input(self) -> None:
        self._listening = False

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.write(LEAVE)

    def send_message(self, message: Message) -> None:
        if self._listening:
            self._target.post_message(message)

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """Nothing opens on the server's desktop."""

    def deliver_binary(self, *args: Any, **kwargs: Any) -> None:
        """Nothing is saved in the server's folders."""

    def resize(self, columns: int, lines: int) -> None:
        self._sizes.offer(events.Resize(Size(columns, lines), Size(columns, lines)))

    def feed(self, data: bytes) -> None:
        if self._silence:
            self._silence.cancel()
        if self._bytes.spend(len(data)):
            for message in self._decoder.feed(data):
                self._take(message)
        if patience := self._decoder.patience:
            self._silence = asyncio.get_running_loop().call_later(patience, self._flush)

    def _flush(self) -> None:
        for message in self._decoder.flush():
            self._take(message)

    def _take(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            self._target.on_cursor_position()  # one comes for each frame, so it skips the queue
        elif isinstance(message, events.MouseMove):
            self._hovers.offer(message)
        elif not isinstance(message, events.Key | events.MouseEvent | events.Paste):
            return
        elif self._presses.spend():
            self._dropped = max(self._dropped - 1, 0)
            self._touched()
            self.process_message(message)
        elif isinstance(message, events.Key):  # fast scrolling doesn't count as a flood
            self._dropped += 1
            if self._dropped == FLOOD:
                self._end(FLOODED)


@dataclass
class _Latest:
    """Passes on a message at once, and then only the latest in each interval."""

    _driver: Driver
    _interval: float
    _waiting: Message | None = None
    _resting: bool = False

    def offer(self, message: Message) -> None:
        self._waiting = message
        if not self._resting:
            self._pass_on()

    def _pass_on(self) -> None:
        message, self._waiting = self._waiting, None
        self._resting = message is not None
        if message is not None:
            self._driver.process_message(message)
            asyncio.get_running_loop().call_later(self._interval, self._pass_on)
