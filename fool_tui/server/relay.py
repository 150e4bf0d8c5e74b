"""What guests share: news from one's app to another's, and work that is nobody's own."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fool_tui.server.limits import CHAT_KEPT
from fool_tui.table.updates import Publisher, Said, Subscriber, Update

log = logging.getLogger(__name__)

T = TypeVar("T")

# Not the loop's own few threads, which guests' analyses can fill.
_THREADS = ThreadPoolExecutor(16, "table")


class Relay(Publisher):
    """Calls each listener in its own context, and keeps one's failure from the others.

    Textual finds the running app in a context variable, and an update is published in the
    context of whoever caused it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._contexts: dict[Subscriber, contextvars.Context] = {}

    def subscribe(self, subscriber: Subscriber) -> None:
        self._contexts[subscriber] = contextvars.copy_context()

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self._contexts.pop(subscriber, None)

    def publish(self, update: Update) -> None:
        for subscriber, context in list(self._contexts.items()):
            try:
                context.copy().run(subscriber, update)
            except Exception:
                log.exception("a guest's screen failed to take an update")


def remember(chat: list[Said], said: Said) -> None:
    chat.append(said)
    del chat[:-CHAT_KEPT]


async def in_thread(work: Callable[..., T], *args: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *args)


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """A task that belongs to no guest, and so keeps no guest's app alive."""
    return contextvars.Context().run(asyncio.create_task, work)
