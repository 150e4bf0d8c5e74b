"""Reviewing a finished game: in the caller's thread, or for a server in a second process.

Run as a program, this is that process. It ends when its input does, so it outlives no server.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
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
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def review(self, history: History, cancelled: Event) -> Review | None:
        """It waits, so call it in a thread. If the process fails, the thread does the work."""
        if history.count <= LONGEST_SENT:
            with self._lock:
                try:
                    return None if cancelled.is_set() else self._ask(history)
                except (OSError, EOFError, ValueError, pickle.PickleError):
                    self.close()
        return review_here(history, cancelled)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()

    def _ask(self, history: History) -> Review:
        # With -P, no module is taken from the folder in which the server was started.
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin
        assert process.stdout
        pickle.dump((history.setup, tuple(history.events)), process.stdin)
        process.stdin.flush()
        answer: Review = pickle.load(process.stdout)
        return answer


@lru_cache(8)  # everyone at a table asks for the same one
def _answer(setup: Setup, events: tuple[Throw | Choice, ...]) -> bytes:
    return pickle.dumps(review(History(setup, events)))


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    with contextlib.suppress(EOFError):
        while True:
            sys.stdout.buffer.write(_answer(*pickle.load(sys.stdin.buffer)))
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
