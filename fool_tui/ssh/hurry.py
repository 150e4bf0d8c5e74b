"""Lets the work that a key causes go ahead of all else on the event loop.

A key passes through five queues before it shows, and on a busy loop would wait at each. asyncio has
no priorities, so this moves callbacks in its private queue. They keep their order among themselves,
and so do the others.
"""

import asyncio
import contextlib
import contextvars
import time
from collections import deque
from collections.abc import Iterator

_LONGEST = 0.008  # seconds; a key that opens a screen waits its turn for the rest

Handles = deque[asyncio.Handle]

_is_hurrying = False


@contextlib.contextmanager
def hurried() -> Iterator[None]:
    """The callbacks that are scheduled in here run next, and so do those that they schedule."""
    loop = asyncio.get_running_loop()
    ready: Handles = loop._ready  # type: ignore[attr-defined]
    others = len(ready)
    yield
    if not _is_hurrying and (ours := _take_after(others, ready)):
        # In the next one's place, since the loop has counted this round. A socket's callback that
        # was pushed into the next round would be queued again there, and run twice.
        next_up = ready.popleft() if ready else None
        ready.appendleft(asyncio.Handle(_run, (ours, ready, next_up), loop, contextvars.Context()))


def _run(ours: Handles, ready: Handles, next_up: asyncio.Handle | None) -> None:
    global _is_hurrying
    others, due = len(ready), time.monotonic() + _LONGEST
    _is_hurrying = True
    try:
        while ours and time.monotonic() < due:
            if not (handle := ours.popleft()).cancelled():
                handle._run()
            ours += _take_after(others, ready)
    finally:
        _is_hurrying = False
        ready += ours
    if next_up and not next_up.cancelled():
        next_up._run()


def _take_after(count: int, ready: Handles) -> Handles:
    taken = Handles()
    while len(ready) > count:  # one by one, since a thread may be adding to the end
        taken.append(ready[count])
        del ready[count]
    return taken
