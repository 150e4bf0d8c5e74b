"""A game's review, worked out in a thread and handed to the screen a piece at a time."""

import time
from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from textual.message import Message
from textual.widget import Widget
from textual.worker import get_current_worker

from engine import History, Step

if TYPE_CHECKING:
    from engine.odds.hindsight import Review, Verdict

_EVERY = 0.25  # seconds between pieces, so that the screen's work doesn't grow with the game


@dataclass
class Judged(Message):
    steps: list[Step]  # the game as it stood when the work began
    verdicts: list["Verdict"]  # the next few
    mistakes: list[int]  # among those
    review: "Review | None" = None  # with the last piece


class Reviewer:
    """The owner gets `Judged` messages, which it must hand to `take`."""

    def __init__(self, owner: Widget, history: History) -> None:
        self._owner, self._history = owner, history
        self._steps: list[Step] = []
        self.verdicts: list[Verdict] = []  # from step 0, as far as the work has got
        self.mistakes: list[int] = []
        self.review: Review | None = None
        self.highest = 0.0  # the best chance that anyone had before the win

    @property
    def started(self) -> bool:
        return bool(self._steps)

    def chances(self, number: int) -> tuple[float, ...] | None:
        return self.verdicts[number].chances if number < len(self.verdicts) else None

    def start(self) -> None:
        """Judge whatever is new since the last start. Verdicts on steps that still stand stay."""
        old, steps = self._steps, self._history.steps[:]
        if old and old[-1] is steps[-1]:
            return
        both = range(min(len(self.verdicts), len(steps)))
        kept = bisect_left(both, True, key=lambda number: old[number] is not steps[number])
        del self.verdicts[kept:], self.mistakes[bisect_left(self.mistakes, kept) :]
        self._steps, self.review = steps, None
        known = self.verdicts[:]
        self._owner.run_worker(
            lambda: self._work(steps, known), group="review", thread=True, exclusive=True
        )

    def take(self, piece: Judged) -> None:
        if piece.steps is self._steps:
            self.verdicts += piece.verdicts
            self.mistakes += piece.mistakes
            self.review = piece.review
            tops = (max(verdict.chances) for verdict in piece.verdicts)
            self.highest = max([self.highest, *(top for top in tops if top < 1)])

    def _work(self, steps: list[Step], verdicts: list["Verdict"]) -> None:
        from engine.odds.hindsight import judge, sum_up
        from fool_tui.analysis.choices import mistakes_in

        worker, sent, due = get_current_worker(), len(verdicts), time.monotonic() + _EVERY

        def send(review: "Review | None") -> None:
            fresh = verdicts[sent:]
            self._owner.post_message(Judged(steps, fresh, mistakes_in(fresh, sent), review))

        # A step is judged against the one before it, so the last known step goes in again.
        for verdict in islice(judge(steps[max(sent - 1, 0) :]), min(sent, 1), None):
            if worker.is_cancelled:
                return
            verdicts.append(verdict)
            if time.monotonic() > due:
                send(None)
                sent, due = len(verdicts), time.monotonic() + _EVERY
        send(sum_up(steps, verdicts))
