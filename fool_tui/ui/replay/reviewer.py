"""A game's review, worked out in a thread and handed to the screen a piece at a time."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from textual.widget import Widget

from engine import Step
from fool_tui.storage.recording import Recording
from fool_tui.ui.widgets.background import in_background

if TYPE_CHECKING:
    from engine.odds.hindsight import Review, Verdict


class Reviewer:
    """`on_change` is called whenever more is known."""

    def __init__(self, owner: Widget, recording: Recording, on_change: Callable[[], None]) -> None:
        self._owner, self._recording, self._on_change = owner, recording, on_change
        self._steps: list[Step] = []
        self.verdicts: list[Verdict] = []  # from step 0, as far as the work has got
        self.mistakes: list[int] = []
        self.review: Review | None = None

    @property
    def started(self) -> bool:
        return bool(self._steps)

    def chances(self, number: int) -> tuple[float, ...] | None:
        if number >= len(self.verdicts):
            return None
        return self._recording.chances_at_end(number) or self.verdicts[number].chances

    def start(self) -> None:
        """Judge whatever is new since the last start. Verdicts on steps that still stand stay."""
        old, steps = self._steps, self._recording.history.steps[:]
        if old and old[-1] is steps[-1]:
            return
        both = range(min(len(self.verdicts), len(steps)))
        kept = bisect_left(both, True, key=lambda number: old[number] is not steps[number])
        del self.verdicts[kept:], self.mistakes[bisect_left(self.mistakes, kept) :]
        self._steps, self.review = steps, None
        verdicts = self.verdicts[:]  # the thread's own

        def work(report: Callable[[int], None]) -> "Review":
            from engine.odds.hindsight import judge, sum_up

            # A step is judged against the one before it, so the last known step goes in again.
            again = 1 if kept else 0
            for verdict in islice(judge(steps[kept - again :]), again, None):
                verdicts.append(verdict)
                report(len(verdicts))
            return sum_up(steps, verdicts)

        def take(count: int) -> None:
            from fool_tui.analysis.choices import mistakes_in

            fresh = verdicts[len(self.verdicts) : count]
            self.mistakes += mistakes_in(self._recording, fresh, len(self.verdicts))
            self.verdicts += fresh
            self._on_change()

        def finish(review: "Review") -> None:
            self.review = review
            take(len(verdicts))

        in_background(self._owner, work, take, finish, self._owner.notify, group="review")
