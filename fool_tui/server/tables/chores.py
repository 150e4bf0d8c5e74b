"""Work that belongs to the server, and not to the guest who caused it."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from fool_tui.table.tasks import spawn


class Chores:
    """Tasks that must finish before the server stops."""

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
