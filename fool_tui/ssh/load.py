"""How busy the event loop is, which every guest shares."""

import asyncio
import time

_HEAVY = 0.003  # seconds of work ahead in the queue, on average
_MEMORY = 0.8


class Load:
    """Times a trip through the loop's queue, but only when asked, so an idle server sleeps."""

    def __init__(self) -> None:
        self._queue = 0.0
        self._timing = False

    def is_heavy(self) -> bool:
        if not self._timing:
            self._timing = True
            asyncio.get_running_loop().call_soon(self._go, time.perf_counter(), True)
        return self._queue > _HEAVY

    def _go(self, began: float, first: bool) -> None:
        if first:  # the first trip waits for the asker's own work too
            asyncio.get_running_loop().call_soon(self._go, time.perf_counter(), False)
        else:
            self._queue = _MEMORY * self._queue + (1 - _MEMORY) * (time.perf_counter() - began)
            self._timing = False


LOAD = Load()
