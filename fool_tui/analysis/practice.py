"""Try it again: one player's mistakes are put to them in turn, and their answers are scored."""

from collections.abc import Collection, Sequence

from fool_tui.analysis.choices import Decision, Option
from fool_tui.words.phrases import counted


class Practice:
    """The first of `seats` is the one that is trying, and the preferred ones come first."""

    def __init__(self, mistakes: Sequence[Decision] = (), preferred: Collection[int] = ()) -> None:
        self.seats = sorted({one.seat for one in mistakes}, key=lambda s: (s not in preferred, s))
        self.mistakes = [one for one in mistakes if one.seat == self.seats[0]]
        self.place = 0
        self._everyones = mistakes
        self._tries: list[Decision] = []

    def for_next_seat(self) -> "Practice":
        later = (seat for seat in sorted(self.seats) if seat > self.seats[0])
        return Practice(self._everyones, [next(later, min(self.seats))])

    @property
    def current(self) -> Decision | None:
        """The mistake in hand, or None once all have been tried."""
        return self.mistakes[self.place] if self.place < len(self.mistakes) else None

    @property
    def answered(self) -> Decision | None:
        """The current choice as it was made this time, once it has been."""
        return self._tries[self.place] if self.place < len(self._tries) else None

    def answer(self, option: Option) -> Decision:
        """Only the first answer counts, since it shows the others' chances."""
        if not self.answered:
            self._tries.append(self.mistakes[self.place]._replace(taken=option))
        return self._tries[-1]

    def go_on(self) -> None:
        self.place = len(self._tries)

    def feedback(self) -> str:
        then, now = self.mistakes[self.place], self._tries[self.place]
        if not now.is_mistake:
            praise = "Yes, the best" if now.taken is now.best else "Close to the best"
            gain = 100 * (now.taken.chance - then.taken.chance)
            return f"{praise}: {gain:.1f} points more than {then.taken.label}."
        start = "As in the game" if now.taken is then.taken else "Not the best"
        return f"{start}: {now.regret}"

    def reason(self) -> str:
        """Why the best beats this answer, or else the one in the game. Use a thread."""
        return self._tries[self.place].reason or self.mistakes[self.place].reason

    def score(self) -> str:
        tried = self.mistakes[: len(self._tries)]
        mended = sum(not one.is_mistake for one in self._tries)
        then, now = (100 * sum(one.cost for one in each) for each in (tried, self._tries))
        return (
            f"You put right {mended} of {counted(len(tried), 'mistake')}, and gave away "
            f"{now:.1f} points where the game gave away {then:.1f}."
        )
