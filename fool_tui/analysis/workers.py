"""Processes that work for this one."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Workers(ProcessPoolExecutor):
    """They leave Ctrl-C to us, end when we do, and run no file of the current folder."""

    def __init__(self, count: int) -> None:
        with _in_safe_folder():
            super().__init__(count, initializer=_follow_parent)

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        with _in_safe_folder():
            return super().submit(work, *args, **kwargs)


@contextlib.contextmanager
def _in_safe_folder() -> Iterator[None]:
    """A worker starts as `python -c`, which imports from the folder that it starts in.

    PYTHONSAFEPATH is no help: pipx runs us with -E, which the workers inherit.
    """
    before = os.curdir
    with contextlib.suppress(OSError):  # it may have been deleted
        before = os.getcwd()
    os.chdir(os.path.dirname(os.__file__))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # or be closed to us, as after sudo
            os.chdir(before)


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
