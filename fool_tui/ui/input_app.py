"""The layer of the app that makes keys and clicks do what the person meant.

It reads keys through Caps Lock and other layouts, keeps a burst of them in order, and drops the
repeats of a held key and the second click of a double click where they would act on something
unseen. A screen can widen or narrow that with two optional methods:

- `takes_held_key(key) -> bool`: whether Space, Enter or a digit may repeat now. By default, no.
- `takes_second_click(action) -> bool`: whether a quick second click may run the action that the
  first one ran. By default, yes.
"""

import asyncio
import contextlib
import weakref
from collections import deque
from typing import Any, NamedTuple

from textual import events
from textual.dom import NoScreen
from textual.errors import NoWidget
from textual.geometry import Offset
from textual.screen import Screen
from textual.widget import AwaitMount, Widget

from fool_tui.ui.terminal.keys import LONGEST_INTERVAL, HeldKeys, Layouts, Press
from fool_tui.ui.terminal.textual_private import PaintedApp

_QUIT_KEYS = ("q", "ctrl+c", "ctrl+q")
_ANSWER_KEYS = ("space", "enter", *"0123456789")
_ORDERED = (events.Key, events.MouseDown, events.Paste)
_DOUBLE_CLICK = 0.5  # seconds
_SLIP = 1  # cells that the pointer may move between the clicks of a double click
_PATIENCE = 1  # seconds to wait for a widget to catch up
_POLL = 0.001  # seconds. Polls are counted, so that a stall of the machine uses up no patience.

Input = events.InputEvent | events.Paste


class _Click(NamedTuple):
    time: float
    place: Offset
    widget: weakref.ref[Widget]
    action: str  # that the click runs, if any


class _Taken(NamedTuple):
    """A key, click or paste that has been passed on."""

    time: float
    key: str
    widgets: weakref.WeakSet[Widget]  # the one with the focus, and any that was clicked


class InputApp(PaintedApp):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._layouts, self._held_keys = Layouts(), HeldKeys()
        self._keyed_screen: weakref.ref[Screen[Any]] | None = None  # which got the last key
        self._doubtful: events.Key | None = None
        self._doubtful_count = 0
        self._first_click: _Click | None = None
        self._dropping_click = False
        self._inputs: deque[Input] = deque()
        self._last_taken: _Taken | None = None
        self._polls = 0

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Input) or event.is_forwarded:
            if isinstance(event, events.Key):  # back from a screen that may have gone meanwhile
                await self._screen_ready()
            await super().on_event(event)
            return
        self._inputs.append(event)
        if len(self._inputs) == 1:
            await self._take_inputs()

    async def _take_inputs(self) -> None:
        while self._inputs:
            if self._polls * _POLL < _PATIENCE and self._would_overtake(self._inputs[0]):
                self._polls += 1
                # Not a sleep: a key comes back through this queue for its binding to run.
                asyncio.get_running_loop().call_later(_POLL, self.call_later, self._take_inputs)
                return
            event, self._polls = self._inputs.popleft(), 0
            await self._screen_ready()
            self._note_taken(event)
            if isinstance(event, events.Key):
                await self._take_key(event)
            else:
                await self._take_mouse_or_paste(event)

    def _would_overtake(self, event: Input) -> bool:
        """Whether the input before has yet to take effect, as Tab must before a letter."""
        last = self._last_taken
        if not last or event.time > last.time + _PATIENCE or self.is_headless:
            return False
        # A repeat takes the same path as the key before it, and may share its frame.
        if not isinstance(event, _ORDERED) or getattr(event, "key", None) == last.key:
            return False
        path = {node for each in (*last.widgets, self.screen) for node in each.ancestors_with_self}
        return any(node.message_queue_size and node.is_running for node in path)

    def _note_taken(self, event: Input) -> None:
        if isinstance(event, _ORDERED):
            click = self._click_at(event) if isinstance(event, events.MouseDown) else None
            widgets = weakref.WeakSet(
                filter(None, [self.focused, click.widget() if click else None])
            )
            self._last_taken = _Taken(event.time, getattr(event, "key", ""), widgets)

    async def _take_key(self, event: events.Key) -> None:
        if self._doubtful and self._doubtful.key != event.key:
            await self._release(self._doubtful)
        await self._screen_ready()
        meant = self._meant(event)
        press = self._held_keys.judge(meant.key, event.time)
        if press is Press.FRESH or self._may_repeat(meant):
            await self._release(self._doubtful)
            await self._deliver(event)
        elif press is Press.HELD:
            self._doubtful = None
        elif self._doubtful and self._doubtful.time == event.time:
            self._doubtful_count += 1
        else:
            await self._release(self._doubtful)
            self._doubtful, self._doubtful_count = event, 1
            # Through the queue, so that a repeat which has already arrived is seen first.
            loop = asyncio.get_running_loop()
            loop.call_later(LONGEST_INTERVAL, self.call_later, self._release, event)

    async def _release(self, event: events.Key | None) -> None:
        """Deliver this key if it is still waiting: no repeat has followed it."""
        if event is not None and event is self._doubtful:
            self._doubtful = None
            for _ in range(self._doubtful_count):
                await self._deliver(event.copy())

    async def _deliver(self, event: events.Key) -> None:
        await self._screen_ready()
        event = self._meant(event)
        if event.key not in _QUIT_KEYS and getattr(self.screen, "too_small", False):
            return  # nobody plays blind behind the notice
        if self.focused and self.is_typing:  # Enter mustn't overtake what was typed before it
            await _caught_up(self.focused)
        self._keyed_screen = weakref.ref(self.screen)
        await super().on_event(event)

    def _meant(self, event: events.Key) -> events.Key:
        if event.character and self.is_typing:
            return event
        return self._layouts.meant(event, self.bound_keys)

    def _may_repeat(self, event: events.Key) -> bool:
        if self.is_headless:  # a test's pilot has no key to hold down
            return True
        if self._keyed_screen is None or self._keyed_screen() is not self.screen:
            return False
        if event.key == "escape":  # a busy app may have yet to close the screen for the first one
            return False
        if self.is_typing:
            return event.key != "enter"
        allows = getattr(self.screen, "takes_held_key", None)
        return event.key not in _ANSWER_KEYS or bool(allows and allows(event.key))

    async def _take_mouse_or_paste(self, event: Input) -> None:
        if not isinstance(event, events.MouseMove):
            await self._release(self._doubtful)
        await self._screen_ready()
        # Textual aims the mouse by the last layout, which may hold a toast that has just gone.
        with contextlib.suppress(NoScreen):
            if isinstance(event, events.MouseDown):
                self._dropping_click = await self._is_stray(event)
            if not (self._dropping_click and isinstance(event, events.MouseDown | events.MouseUp)):
                await super().on_event(event)

    async def _is_stray(self, event: events.MouseDown) -> bool:
        """Whether this is the second of a double click, on something that the first brought up."""
        first, place = self._first_click, event.screen_offset
        if (
            first is None
            or event.time - first.time > _DOUBLE_CLICK
            or max(map(abs, place - first.place)) > _SLIP
        ):
            self._first_click = self._click_at(event)
            return False
        if (widget := first.widget()) is None:
            return True
        await _caught_up(widget)
        now = self._click_at(event, first.place)
        if now is None or now.widget() is not widget or now.action != first.action:
            return True
        allows = getattr(self.screen, "takes_second_click", None)
        if first.action and allows and not allows(first.action):
            return True
        self._first_click = self._click_at(event)
        return False

    def _click_at(self, event: events.MouseDown, place: Offset | None = None) -> _Click | None:
        place = event.screen_offset if place is None else place
        try:
            widget, _ = self.get_widget_at(*place)
        except NoWidget:
            return None
        inside = place - widget.content_region.offset
        action = widget.effect_at(inside) if hasattr(widget, "effect_at") else ""
        return _Click(event.time, place, weakref.ref(widget), action)

    async def _screen_ready(self) -> None:
        """A quick second key waits for the screen that the first one opened."""
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])


async def _caught_up(widget: Widget) -> None:
    """Wait until the events that were sent to this widget have taken effect."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with contextlib.suppress(TimeoutError):  # the widget may go before it gets there
            await asyncio.wait_for(done.wait(), _PATIENCE)
