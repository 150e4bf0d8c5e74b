"""Garbage collection for a process with hundreds of apps in it.

A full collection looks at every guest's objects, and with 250 guests stops them all for over a
second. So Python collects only young objects by itself, and a screen, app or connection that has
closed is collected alone. A full collection waits until it would keep nobody waiting.
"""

import asyncio
import contextlib
import contextvars
import ctypes
import gc
import logging
import math
import sys
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.css.model import RuleSet
from textual.geometry import Region, Size, Spacing
from textual.message_pump import MessagePump

from engine import History, State
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.presence import Presence
from fool_tui.server.store.accounts import Accounts
from fool_tui.server.store.store import Store
from fool_tui.server.tables.games import Games
from fool_tui.server.tables.rooms import Rooms
from fool_tui.ssh.load import LOAD
from fool_tui.ssh.service import Service
from fool_tui.storage.recording import Recording
from fool_tui.ui.terminal.textual_private import forget_closed_apps
from fool_tui.ui.theme.look import Look

SETTLING = 1  # seconds for the last tasks of what has closed to end
QUIET = 120  # seconds with next to no work, after which nobody is likely to notice a pause
MOST_CLOSED = 5000  # between full collections, in case the server is never quiet
_NEVER = 2**30
_YOUNG = 1500  # new objects between two collections
_BREATH = 0.05  # seconds between two small collections
_MOST_OBJECTS = 50_000  # several times what an app has
_SHARED = (type, ModuleType, asyncio.AbstractEventLoop, logging.Logger, RuleSet, Look)
_SERVER = (Service, Lobby, Games, Rooms, Presence, Store, Accounts)
_IN_NO_CYCLE = (Segment, Style, Fraction, Size, Region, Spacing, State, Recording, History)
_LEFT_OUT = (*_SHARED, *_SERVER, *_IN_NO_CYCLE)


def settle() -> None:
    """Call once all is loaded."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10 * _YOUNG, 5, _NEVER)  # for when no guest sends anything
    # An analysis in a thread would otherwise keep the loop waiting 5 ms after each system call.
    sys.setswitchinterval(0.0005)


def collect_young() -> None:
    """Call often, and outside any app's work, whose cycles would grow old if they were in use."""
    if gc.get_count()[0] > _YOUNG:
        gc.collect(1)  # its survivors are then old, and so are looked at only once


class Collector:
    """Frees what has closed, which is full of cycles. It has no timer while nothing waits."""

    def __init__(self) -> None:
        self.apps = 0  # that are running
        self._closed: deque[tuple[float, list[weakref.ref[object]]]] = deque()
        self._since_full = 0
        self._timer: asyncio.TimerHandle | None = None

    def closed(self, *things: object) -> None:
        self._closed.append((time.monotonic() + SETTLING, [weakref.ref(each) for each in things]))
        self._since_full += 1
        if len(self._closed) == 1:
            self._later(SETTLING, partial(LOAD.when_free, self._collect_next))

    def _collect_next(self) -> None:
        roots = self._closed.popleft()[1]
        if self.apps:
            make_young(roots)
            LOAD.when_free(partial(gc.collect, 1))
        if self._closed and self._since_full <= MOST_CLOSED:
            wait = max(self._closed[0][0] - time.monotonic(), _BREATH if self.apps else 0)
            self._later(wait, partial(LOAD.when_free, self._collect_next))
        else:
            self._collect_if_harmless(-math.inf)

    def _collect_if_harmless(self, busy_before: float) -> None:
        is_quiet = time.process_time() - busy_before < QUIET / 100
        if not self.apps or is_quiet or self._since_full > MOST_CLOSED:
            self._closed.clear()
            self._since_full = 0
            collect_all()
        else:
            self._later(QUIET, partial(self._collect_if_harmless, time.process_time()))

    def _later(self, seconds: float, then: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        # In the caller's context, the timer would keep the caller's app alive.
        loop, context = asyncio.get_running_loop(), contextvars.Context()
        self._timer = loop.call_later(seconds, then, context=context)


COLLECTOR = Collector()


def collect_all() -> None:
    forget_closed_apps()
    gc.collect()
    with contextlib.suppress(OSError, AttributeError, TypeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)


def make_young(roots: list[weakref.ref[object]]) -> None:
    """Make young again all that the roots lead to, for the next small collection.

    Python still decides what is garbage, so an object that is reached by mistake comes to no harm.
    """
    forget_closed_apps()
    gc.disable()
    objects = [ctypes.py_object(each) for each in _reached_from(root() for root in roots)]
    # Tracking puts an object among the youngest. No other thread may run while one is untracked,
    # and none can, since neither bytecode nor the collector runs in this loop.
    api = ctypes.pythonapi
    steps = chain(map(api.PyObject_GC_UnTrack, objects), map(api.PyObject_GC_Track, objects))
    deque(steps, maxlen=0)
    gc.enable()


def _is_running(kind: type, thing: Any) -> bool:
    if issubclass(kind, MessagePump):
        return bool(thing.is_running)
    return issubclass(kind, asyncio.Task) and not thing.done()


def _reached_from(roots: Iterable[object]) -> list[object]:
    """The nearest first, stopping at what all guests share and at whatever is still running."""
    found: list[object] = []
    seen: set[int] = set()
    waiting: deque[Any] = deque(roots)
    while waiting and len(found) < _MOST_OBJECTS:
        each = waiting.popleft()
        if not gc.is_tracked(each) or id(each) in seen:
            continue
        seen.add(id(each))
        kind = type(each)  # `isinstance` would look through a proxy, which may be dead
        if issubclass(kind, _LEFT_OUT) or _is_running(kind, each):
            continue
        found.append(each)
        if kind is FunctionType:  # not its module's globals
            waiting.append(each.__closure__)
        else:
            waiting += gc.get_referents(each)
    return found
