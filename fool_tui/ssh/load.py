"""How busy the event loop is, which every guest shares."""

import math
import time

_HEAVY = 0.45  # of a core; the rest is kept for keys, and for screens that open
_MEMORY = 1.0  # seconds over which work is averaged


class Load:
    """It measures only when asked, so an idle server sleeps. Ask on the loop's thread."""

    def __init__(self) -> None:
        self._share = 0.0
        self._last = time.monotonic(), time.thread_time()

    def is_heavy(self) -> bool:
        now, worked = time.monotonic(), time.thread_time()
        if (passed := now - self._last[0]) > _MEMORY / 20:
            share = (worked - self._last[1]) / passed
            self._share = share + (self._share - share) * math.exp(-passed / _MEMORY)
            self._last = now, worked
        return self._share > _HEAVY


LOAD = Load()
