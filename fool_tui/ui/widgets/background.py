"""Slow work on a thread, so that its screen stays alive."""

from collections.abc import Callable
from typing import TypeVar

from textual.widget import Widget

from engine import FoolError
from fool_tui.jobs import run_job
from fool_tui.words.phrases import sentence

P = TypeVar("P")
T = TypeVar("T")

_EVERY = 0.2  # seconds between reports


def in_background(
    owner: Widget,
    work: Callable[[Callable[[P], None]], T],
    on_progress: Callable[[P], object],
    on_done: Callable[[T], object],
    on_failure: Callable[[str], object],
    group: str = "default",
) -> None:
    """The callbacks run on the app's thread. The owner's earlier work in the group is stopped."""

    async def run() -> None:
        try:
            result = await run_job(work, on_progress, _EVERY)
        except FoolError as error:
            on_failure(sentence(error))
        else:
            on_done(result)

    # Not a coroutine, which would warn if it were cancelled before its start.
    owner.run_worker(run, group=group, exclusive=True)  # type: ignore[arg-type]


def work_aside(
    owner: Widget, work: Callable[[], T], on_done: Callable[[T], object], group: str
) -> None:
    """The same, for work with no progress to report."""
    in_background(owner, lambda _: work(), lambda _: None, on_done, owner.notify, group)
