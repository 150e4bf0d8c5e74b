"""Slow work with files, on a thread, with a line now and then to say how far it is."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from fool_tui.lines.channel import Channel
from fool_tui.storage.library import OnProgress

T = TypeVar("T")

_EVERY = 2  # seconds; a screen reader needs that long to say each line


async def with_progress(channel: Channel, work: Callable[[OnProgress], T]) -> T:
    latest, wanted = "", True

    def progress(line: str) -> None:
        nonlocal latest
        if not wanted:
            raise asyncio.CancelledError
        latest = line

    working = asyncio.create_task(asyncio.to_thread(work, progress))
    try:
        while not (await asyncio.wait([working], timeout=_EVERY))[0]:
            if latest:
                channel.send(f"{latest}.")
                await channel.flush()
        return working.result()
    finally:
        wanted = False
        working.cancel()
