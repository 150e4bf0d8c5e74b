"""The moments of a game that are worth jumping to."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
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
        self.numbers: dict[str, list[int]] = defaultdict(list)

    def among(self, first: int, stop: int) -> str | None:
        """The first of KINDS that marks an event from `first` up to `stop`."""
        for kind in KINDS:
            if bisect_left(self.numbers[kind], first) < bisect_left(self.numbers[kind], stop):
                return kind
        return None

    def read(self, steps: list[Step]) -> None:
        """Begin afresh with the marks that the steps themselves show."""
        self.numbers.clear()
        leader = None
        for number, step in enumerate(steps):
            for kind in set(_kinds(step)):
                self.numbers[kind].append(number)
            far = [progress(pawn) for pawn in step.state.pawns]
            if far.count(max(far)) == 1:
                before, leader = leader, far.index(max(far))
                if before not in (None, leader):
                    self.numbers["change of lead"].append(number)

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
