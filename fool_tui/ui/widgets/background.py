"""Slow work with files, on a thread, so that its screen stays alive."""

import contextlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

from textual.worker import get_current_worker

from engine import FoolError
from fool_tui.storage.library import OnProgress
from fool_tui.ui.widgets.page import Page
from fool_tui.words.phrases import sentence

T = TypeVar("T")

_EVERY = 0.15  # seconds between reports


class _Cancelled(Exception):
    pass


def in_background(
    page: Page[Any],
    work: Callable[[OnProgress], T],
    on_progress: Callable[[str], object],
    on_done: Callable[[T], object],
    on_failure: Callable[[str], object],
) -> None:
    """The three callbacks run on the app's thread. Any earlier work of the page's is stopped."""

    def run() -> None:
        worker, due = get_current_worker(), time.monotonic() + _EVERY

        def tell(callback: Callable[[Any], object], value: object) -> None:
            page.call_later(lambda: worker.is_cancelled or callback(value))

        def progress(line: str) -> None:
            nonlocal due
            if worker.is_cancelled:
                raise _Cancelled
            if time.monotonic() > due:
                due = time.monotonic() + _EVERY
                tell(on_progress, line)

        with contextlib.suppress(_Cancelled):
            try:
                tell(on_done, work(progress))
            except FoolError as error:
                tell(on_failure, sentence(error))

    page.run_worker(run, thread=True, exclusive=True)
