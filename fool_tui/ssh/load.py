"""How busy the event loop is, which every guest shares, and work that can wait for it."""

import asyncio
import contextvars
import math
import time
from collections import deque
from collections.abc import Callable

_HEAVY = 0.45  # of a core; the rest is kept for keys, and for screens that open
_MEMORY = 1.0  # seconds over which work is averaged
_EMPTY_TRIP = 0.0002  # seconds for a round of the loop in which nobody else did anything
_LONGEST_WAIT = 2  # seconds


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
