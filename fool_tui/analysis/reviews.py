"""Reviewing a finished game: in the caller's thread, or for a server in a second process."""

from concurrent.futures import BrokenExecutor, Executor
from functools import lru_cache
from threading import Event, Lock

from engine import Choice, History, Setup, Throw
from engine.odds.hindsight import Review, judge, review, sum_up

LONGEST_SENT = 2000  # events; a longer game would keep other tables waiting


def review_here(history: History, cancelled: Event) -> Review | None:
    verdicts = []
    for verdict in judge(history.steps):
        if cancelled.is_set():
            return None
        verdicts.append(verdict)
    return sum_up(history.steps, verdicts)


class ReviewProcess:
    """In a thread, a review would take half of the core that a server's guests share."""

    def __init__(self) -> None:
        self._worker: Executor | None = None
        self._lock = Lock()

    def review(self, history: History, cancelled: Event) -> Review | None:
        """It waits, so call it in a thread. If the process fails, the thread does the work."""
        if history.count <= LONGEST_SENT:
            with self._lock:
                try:
                    return None if cancelled.is_set() else self._ask(history)
                except (BrokenExecutor, OSError):
                    self.close()
        return review_here(history, cancelled)

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.shutdown()

    def _ask(self, history: History) -> Review:
        from fool_tui.analysis.workers import Workers

        # A forked process would hold the server's sockets and locks open.
        worker = self._worker = self._worker or Workers(1, "spawn", niceness=10)
        return worker.submit(_review, history.setup, tuple(history.events)).result()


@lru_cache(8)  # everyone at a table asks for the same one
def _review(setup: Setup, events: tuple[Throw | Choice, ...]) -> Review:
    return review(History(setup, events))
