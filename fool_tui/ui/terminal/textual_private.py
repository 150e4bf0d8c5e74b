"""An app that draws through our painter, and every use of Textual's private names.

The architecture page gives the reason for each, and tests/ui/test_textual_private.py guards it.
"""

import asyncio
import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from rich.color import ColorSystem
from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser as XTermParser
from textual.app import App
from textual.css.query import NoMatches
from textual.dom import NoScreen
from textual.drivers._writer_thread import WriterThread as WriterThread
from textual.errors import NoWidget
from textual.geometry import Region
from textual.keys import _character_to_key
from textual.map_geometry import MapGeometry
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import MountError, Widget
from textual.widgets import Input

from fool_tui.ui.terminal.cells import pens_for
from fool_tui.ui.terminal.flow_control import FlowControl
from fool_tui.ui.terminal.painter import Painter

key_name = _character_to_key

_LOOK_AGAIN = 0.03  # seconds between looks at a full line
_TIME_TO_LAY_OUT = 0.2  # seconds; the frame of a new size comes sooner
_LAST_REPLY = 2  # seconds to wait for it on the way out
_SYNCED = "\x1b[?2026h{}\x1b[?2026l"


class PaintedApp(App[None]):
    """Sends frames through a Painter, and none while the line is full."""

    # The Windows console needs its writes cut up, which Textual does and the painter doesn't.
    USES_PAINTER = sys.platform != "win32"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        distant = "SSH_CONNECTION" in os.environ or "SSH_TTY" in os.environ
        self.line = FlowControl() if distant else None
        self.colour_system: ColorSystem | None = None
        self._painter = Painter()
        self._drawn: Screen[Any] | None = None
        self._drawn_layout: dict[Widget, MapGeometry] = {}  # of that frame, once it is asked for
        self._held: asyncio.Handle | None = None
        self._leaving = False
        self.failure: Exception | None = None  # the first error that crashed the app

    @property
    def is_typing(self) -> bool:
        """Whether a line to type in has the focus."""
        return isinstance(self.focused, Input)

    @property
    def output_waits(self) -> bool:
        """Whether the last frame has yet to leave this process."""
        writer = getattr(self._driver, "_writer_thread", None)
        return writer is not None and not writer._queue.empty()

    def on_resize(self) -> None:
        # Also after a suspension, and when a window has come back to the size that it had.
        self._painter.forget()
        self._held = self._held or asyncio.get_running_loop().call_later(
            _TIME_TO_LAY_OUT, self._send_frame
        )

    def on_cursor_position(self) -> None:
        if self.line:
            self.line.replied()
            self._send_frame()

    def exit(self, *args: Any, **kwargs: Any) -> None:
        self._after_last_reply(partial(App.exit, self, *args, **kwargs))

    def action_suspend_process(self) -> None:
        """Only the driver of this process's own terminal can; a guest mustn't stop the server."""

        def suspend() -> None:
            self._leaving = False
            suspend_job()

        suspend_job: Any = getattr(self._driver, "suspend_job", None)
        if suspend_job and not self._leaving:
            self._after_last_reply(suspend)

    def bound_keys(self) -> set[str]:
        """Every key that has a binding here, whether or not its action is allowed just now."""
        chain = self.screen._modal_binding_chain + self.screen._binding_chain[-1:]
        return {key for _, bindings in chain for key in bindings.key_to_bindings}

    def open_region(self, widget: Widget) -> Region | None:
        """Where the widget is, if it has no border or padding and is all in view now."""
        if self._drawn is None or not self._drawn.is_active:
            return None
        layout = self._drawn_layout = self._drawn_layout or dict(_places(self._drawn))
        place = layout.get(widget)
        if not place or place.visible_region != place.region or any(widget.styles.gutter):
            return None
        in_front = (other.visible_region for other in layout.values() if other.order > place.order)
        return None if any(map(place.region.overlaps, filter(None, in_front))) else place.region

    def draw_rows(self, region: Region, rows: dict[int, list[Segment]], ground: Style) -> None:
        """Show whole rows in an `open_region`. Textual's compositor costs several times more."""
        pens = pens_for(self.colour_system, ground)
        for y, row in rows.items():
            self._painter.draw(region.x, region.y + y, row, pens)
        self._held = self._held or asyncio.get_running_loop().call_soon(self._send_frame)

    def _after_last_reply(self, then: Callable[[], None], deadline: float | None = None) -> None:
        """Wait for the terminal's answer to our last probe, which the shell would get as typing."""
        self._leaving = True
        deadline = deadline or time.monotonic() + _LAST_REPLY
        if self.line and self.line.owes_reply and time.monotonic() < deadline:
            loop = asyncio.get_running_loop()
            loop.call_later(_LOOK_AGAIN, self._after_last_reply, then, deadline)
        else:
            then()

    def _handle_exception(self, error: Exception) -> None:
        """Keep it for the caller. Textual would print every local variable, secrets among them."""
        if self._exit and isinstance(error, MountError | NoMatches | NoScreen):
            return  # an app that is closing mounts nothing, so an opening screen lacks its widgets
        self.failure = self.failure or error
        if self.is_headless:  # where Textual hands it to the test
            super()._handle_exception(error)
        else:
            self.panic()

    async def _process_messages(self, *args: Any, **kwargs: Any) -> None:
        # From Python 3.12 Textual makes every task on the loop eager, and asyncssh's logins hang.
        asyncio.get_running_loop().set_task_factory(None)
        await super()._process_messages(*args, **kwargs)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        painted = isinstance(renderable, LayoutUpdate | ChopsUpdate)
        if not painted or self.is_headless or not self.USES_PAINTER:
            super()._display(screen, renderable)
            return
        self._painter.resize(*screen._compositor.size)
        pens = pens_for(self.colour_system)
        for x, y, strip in _pieces(renderable):
            self._painter.draw(x, y, strip, pens)
        self._drawn, self._drawn_layout = screen, {}
        self._send_frame()
        self.post_display_hook()

    def _send_frame(self) -> None:
        if self._held:
            self._held.cancel()
            self._held = None
        if self._driver is None or not self._running or self._closed or self._leaving:
            return
        # Textual drops what is drawn in a batch, as a first screen is, and then shows it in pieces.
        if self._batch_count or self.output_waits or (self.line and not self.line.clear):
            self._held = asyncio.get_running_loop().call_later(_LOOK_AGAIN, self._send_frame)
            return
        frame = self._painter.changes()
        if frame and self.is_typing:  # where an input method shows its text
            frame += f"\x1b[{self.cursor_position.y + 1};{self.cursor_position.x + 1}H"
        if frame and self._sync_available:
            frame = _SYNCED.format(frame)
        if self.line:
            # The very first probe goes ahead of the frame, to time the bare line.
            frame = self.line.probe() + frame + self.line.probe(len(frame))
        if frame:
            self._driver.write(frame)
            self._driver.flush()


def _places(screen: Screen[Any]) -> Iterator[tuple[Widget, MapGeometry]]:
    for widget in screen.walk_children(Widget):
        with contextlib.suppress(NoWidget):  # it is hidden
            yield widget, screen.find_widget(widget)


def _pieces(update: object) -> Iterator[tuple[int, int, Strip]]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips, update.region.y):
            x = update.region.x
            for strip in strips:
                yield x, y, strip
                x += strip.cell_length
    elif isinstance(update, ChopsUpdate):
        for y, first, last in update.spans:
            for end, (x, chop) in zip(update.chop_ends[y], update.chops[y].items(), strict=True):
                if chop is not None and x < last and end > first:
                    yield x, y, chop


class SharedProcessApp(PaintedApp):
    """One app of many in a process, whose terminal is not the process's own."""

    USES_PAINTER = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.line = FlowControl()
        self.no_color = False  # this process's NO_COLOR says nothing of that terminal
        # Apps that overlap would leave these swapped for good, and each other alive.
        self._capture_stdout, self._capture_stderr = sys.stdout, sys.stderr  # type: ignore[assignment]


def forget_closed_apps() -> None:
    """These caches are on methods, so they keep the objects that they were called on."""
    StylesCache.get_inner_outer.cache_clear()
    XTermParser._parse_extended_key.cache_clear()
