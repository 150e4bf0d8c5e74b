"""One review of a finished game, for everyone who is at its table."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakValueDictionary

from engine import History
from engine.odds.hindsight import Review, Verdict, judge, sum_up


class SharedReview:
    """Whoever still wants it carries on from where the others stopped."""

    def __init__(self, history: History) -> None:
        self._steps = history.steps[:]
        self._judging, self._lock = judge(self._steps), Lock()
        self._verdicts: list[Verdict] = []

    @classmethod
    def of(cls, history: History) -> "SharedReview":
        """The same one for every snapshot of the game, for as long as somebody holds it."""
        return _HELD.setdefault(id(history.steps[-1]), cls(history))

    def review(self, is_cancelled: Callable[[], bool]) -> Review | None:
        """Slow, so call it in a thread."""
        with self._lock:
            for verdict in self._judging:
                self._verdicts.append(verdict)
                if is_cancelled():
                    return None
        return sum_up(self._steps, self._verdicts)


_HELD = WeakValueDictionary[int, SharedReview]()
