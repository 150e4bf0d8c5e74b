"""The moments of a game that are worth jumping to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from engine import Step
from engine import happenings as h
from engine.cards import CARD_AT, DEATH
from engine.standings import progress

NOTE = "note"
MISTAKE, TURNING_POINT = "mistake", "turning point"  # known only from a review
# Where several fall on one column of the timeline, the first of these is drawn.
KINDS = {
    NOTE: ("•", "button"),
    MISTAKE: ("?", "bad"),
    TURNING_POINT: ("!", "accent"),
    "Death": ("†", "bad"),
    "duel": ("×", "dim"),
    "Arcana": ("✦", "mystic"),
    "change of lead": ("^", "good"),
}


class Marks:
    """Event numbers in rising order, for each of KINDS and for the end of each turn."""

    def __init__(self) -> None:
        self.numbers: dict[str, list[int]] = {kind: [] for kind in (*KINDS, "turn")}
        self.changes = 0  # so that a drawing can tell that it is out of date
        self._leaders: list[int | None] = []  # after each step

    def forget(self) -> None:
        for numbers in self.numbers.values():
            numbers.clear()
        self._leaders.clear()

    def put(self, kind: str, numbers: Iterable[int]) -> None:
        self.numbers[kind] = sorted(numbers)
        self.changes += 1

    def among(self, first: int, stop: int) -> str | None:
        """The first of KINDS that marks an event from `first` up to `stop`."""
        for kind in KINDS:
            if bisect_left(self.numbers[kind], first) < bisect_left(self.numbers[kind], stop):
                return kind
        return None

    def extend(self, steps: list[Step]) -> None:
        """Take in the steps that haven't been seen."""
        for number in range(len(self._leaders), len(steps)):
            for kind in set(_kinds(steps[number])):
                self.numbers[kind].append(number)
            before = self._leaders[-1] if self._leaders else None
            far = [progress(pawn) for pawn in steps[number].state.pawns]
            leader = far.index(max(far)) if far.count(max(far)) == 1 else before
            if before is not None and leader != before:
                self.numbers["change of lead"].append(number)
            self._leaders.append(leader)

    def next(self, kinds: Iterable[str], number: int, way: int) -> int | None:
        found = []
        for numbers in (self.numbers[kind] for kind in kinds):
            at = bisect_right(numbers, number) if way > 0 else bisect_left(numbers, number) - 1
            if 0 <= at < len(numbers):
                found.append(numbers[at])
        return min(found, key=lambda other: abs(other - number), default=None)


def _kinds(step: Step) -> Iterable[str]:
    for happening in step.happenings:
        match happening:
            case h.TileActed(tile=tile) if tile in CARD_AT:
                yield "Arcana"
            case h.Moved(cause=cause) if cause == DEATH:
                yield "Death"
            case h.DuelBegan():
                yield "duel"
            case h.TurnBegan() | h.Won():
                yield "turn"
