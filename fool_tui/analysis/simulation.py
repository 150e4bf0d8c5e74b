"""Sharing a simulation's games out among processes."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from engine import FoolError
from fool_tui.analysis.batch import Plan, play_batch
from fool_tui.analysis.tally import Tally

# A batch is about a tenth of a second's work: long enough to be worth sending, and short enough
# for Ctrl-C not to wait.
_BATCH_TURNS = 10_000
_MOST_PROCESSES = 61 if os.name == "nt" else 1024  # Windows can wait on no more


def cores() -> int:
    """How many this process may use, which in a container is not all that there are."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def simulate(plan: Plan, games: int, jobs: int = 1) -> Generator[Tally, None, None]:
    """Yield the running tally after each batch, in game order. The last one covers all games.

    Close it to stop early.
    """
    if jobs > 1:
        yield from _in_processes(plan, games, min(jobs, games, _MOST_PROCESSES))
        return
    total = Tally()
    while total.games < games:
        total += play_batch(plan, _batch(total, total.games, games))
        yield total


def _in_processes(plan: Plan, games: int, jobs: int) -> Generator[Tally, None, None]:
    total, sent = Tally(), 0
    running: deque[Future[Tally]] = deque()
    pool = None
    try:
        with _in_safe_folder():
            pool = ProcessPoolExecutor(jobs, initializer=_follow_parent)
        while total.games < games:
            while sent < games and len(running) < 3 * jobs:
                numbers = _batch(total, sent, games)
                with _in_safe_folder():  # this may start a worker
                    running.append(pool.submit(play_batch, plan, numbers))
                sent = numbers.stop
            total += running.popleft().result()
            yield total
    except (BrokenExecutor, OSError) as error:
        raise FoolError("a process of the simulation died or can't start; try --jobs 1") from error
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _batch(so_far: Tally, first: int, games: int) -> range:
    """The next games to play. Batches grow with what is known of how long a game is."""
    size = min(so_far.games // 4, _BATCH_TURNS * so_far.games // (so_far.turns or 1))
    return range(first, min(first + max(size, 1), games))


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
    """A worker leaves Ctrl-C to us, and ends when we do."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
