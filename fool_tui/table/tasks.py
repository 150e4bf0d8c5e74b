"""Background work that belongs to a table, and not to whoever caused it."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

# The loop's own few threads can be filled by guests' analyses.
_THREADS = ThreadPoolExecutor(16, "table")


def in_thread(work: Callable[..., T], *args: object) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_THREADS, work, *args)


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Start a task in an empty context, so that it keeps no guest's app alive."""
    return asyncio.create_task(work, context=contextvars.Context())


def later(seconds: float, work: Callable[[], object]) -> asyncio.TimerHandle:
    return asyncio.get_running_loop().call_later(seconds, work, context=contextvars.Context())


async def wait_at_most(seconds: float | None, awaited: Awaitable[object]) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await awaited


class Chores:
    """Tasks that must finish before the program stops."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, chore: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = spawn(chore)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def finish(self) -> None:
        while unfinished := [task for task in self._tasks if not task.done()]:
            await asyncio.gather(*unfinished)
