"""Slow work on a thread, which says how far it is and stops when it is no longer wanted."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TypeVar

P = TypeVar("P")
T = TypeVar("T")


async def run_job(
    work: Callable[[Callable[[P], None]], T], on_progress: Callable[[P], object], every: float
) -> T:
    """The work may report as often as it likes; `on_progress` gets the latest, on the loop.

    Once this is cancelled, the work ends at its next report.
    """
    latest: deque[P] = deque(maxlen=1)

    def report(progress: P) -> None:
        if working.cancelled():
            raise asyncio.CancelledError
        latest.append(progress)

    working: asyncio.Task[T] = asyncio.create_task(asyncio.to_thread(work, report))
    try:
        while not working.done():
            await asyncio.wait([working], timeout=every)
            if latest and not working.done():
                shown = on_progress(latest.pop())
                if isinstance(shown, Awaitable):
                    await shown
        return working.result()
    finally:
        working.cancel()
