"""What keeps one event loop quick for every guest: work that waits, and garbage collection."""

import asyncio
import contextvars
import gc
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Sized

from fool_tui.ui.terminal.textual_private import forget_closed_apps

_HEAVY = 0.45  # of a core; the rest is kept for keys, and for screens that open
_MEMORY = 1.0  # seconds over which work is averaged
_EMPTY_TRIP = 0.0002  # seconds for a round of the loop in which nobody else did anything
_LONGEST_WAIT = 2  # seconds
_SETTLING = 2  # seconds for the tasks of what has closed to end, and its longest animation frame
_WAIT_FOR_EACH = 1.2  # seconds between full collections, for each connection


class Load:
    """It measures only when asked, so an idle server sleeps. Ask on the loop's thread."""

    def __init__(self) -> None:
        self._share = 0.0
        self._last = time.monotonic(), time.thread_time()
        self._waiting: deque[tuple[float, Callable[[], object]]] = deque()

    def is_heavy(self) -> bool:
        now, worked = time.monotonic(), time.thread_time()
        if (passed := now - self._last[0]) > _MEMORY / 20:
            share = (worked - self._last[1]) / passed
            self._share = share + (self._share - share) * math.exp(-passed / _MEMORY)
            self._last = now, worked
        return self._share > _HEAVY

    def when_free(self, work: Callable[[], object]) -> None:
        """Do this once the loop has nothing else to do, so that keys go first."""
        self._waiting.append((time.monotonic() + _LONGEST_WAIT, work))
        if len(self._waiting) == 1:
            self._go_round()

    def _go_round(self) -> None:
        loop = asyncio.get_running_loop()
        loop.call_soon(self._look, time.monotonic(), context=contextvars.Context())

    def _look(self, set_out: float) -> None:
        now, (due, work) = time.monotonic(), self._waiting[0]
        is_time = now - set_out < _EMPTY_TRIP or now > due
        if is_time:
            self._waiting.popleft()
        if self._waiting:
            self._go_round()
        if is_time:
            work()


LOAD = Load()


class Collector:
    """Frees closed screens, apps and connections, which are full of cycles.

    A full collection stops every guest, for longer the more there are. So the wait between two
    grows with their number, and pauses take the same small share of any server's time.
    """

    def __init__(self, connections: Sized) -> None:
        self._connections = connections
        self._last_asked = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def collect_later(self) -> None:
        """Call when a guest does anything, or leaves. An idle server then has no timer."""
        loop = asyncio.get_running_loop()
        self._last_asked = loop.time()
        due = self._last_asked + _SETTLING + _WAIT_FOR_EACH * len(self._connections)
        if self._timer:
            if self._timer.when() <= due:
                return
            self._timer.cancel()
        # In the caller's context, the timer would keep the caller's app alive.
        self._timer = loop.call_at(due, self._collect, context=contextvars.Context())

    def _collect(self) -> None:
        self._timer = None
        if asyncio.get_running_loop().time() < self._last_asked + _SETTLING:
            self.collect_later()  # for what is still closing
        forget_closed_apps()
        gc.collect()


def tune_interpreter() -> None:
    """Call once all is loaded."""
    gc.collect()
    gc.freeze()
    # Python's own full collections are left only as a backstop to the Collector's.
    gc.set_threshold(5000, 2, 1000)
    # An analysis in a thread would otherwise keep the loop waiting 5 ms after each system call.
    sys.setswitchinterval(0.0005)
