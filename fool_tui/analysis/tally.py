"""What is counted over many games, and how far it can be trusted. Every interval is at 95%."""

from collections import Counter
from dataclasses import dataclass, field, fields
from itertools import accumulate
from math import sqrt
from typing import Literal, NamedTuple

_Z = 1.959964
# A change of chance is counted in these parts of a certain win.
WORTH_UNITS = 1_000_000
# Fewer samples than this say too little about a tile to be shown.
MIN_WORTH_SAMPLES = 10
# A choice is early while the moving pawn is before this tile.
EARLY = 35

Drama = Literal["games", "leads", "early", "counted"]


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def share(hits: int, tries: int) -> Interval:
    """Wilson's interval, which stays sound for few tries and for shares near 0 or 1."""
    if not tries:
        return Interval(0.0, 0.0, 1.0)
    middle = (hits + _Z**2 / 2) / (tries + _Z**2)
    margin = _Z * sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
    return Interval(hits / tries, max(middle - margin, 0.0), min(middle + margin, 1.0))


def mean(total: float, squares: float, count: int) -> Interval:
    """The mean of two or more samples, from their sum and the sum of their squares."""
    value = total / count
    margin = _Z * sqrt(max(squares - total * value, 0) / (count - 1) / count)
    return Interval(value, value - margin, value + margin)


@dataclass(frozen=True)
class Tally:
    """Whole numbers only, so that the sum is the same however the games were shared out."""

    lengths: Counter[int] = field(default_factory=Counter)  # games, by their turns
    seat_wins: Counter[int] = field(default_factory=Counter)
    strategy_wins: Counter[int] = field(default_factory=Counter)  # by place in the plan
    # Of the weighed games: their number, changes of lead, early choices, and those that counted.
    drama: Counter[Drama] = field(default_factory=Counter)
    landings: Counter[int] = field(default_factory=Counter)  # by tile, as are all below
    acts: Counter[int] = field(default_factory=Counter)
    worth_samples: Counter[int] = field(default_factory=Counter)
    worth_sums: Counter[int] = field(default_factory=Counter)
    worth_squares: Counter[int] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally()
        for part in fields(self):
            for tally in (self, other):
                # Adding counters with + would drop the sums that are below zero.
                getattr(total, part.name).update(getattr(tally, part.name))
        return total

    @property
    def games(self) -> int:
        return self.lengths.total()

    @property
    def finished(self) -> int:
        return self.seat_wins.total()

    @property
    def stopped(self) -> int:
        return self.games - self.finished

    @property
    def turns(self) -> int:
        return sum(turns * games for turns, games in self.lengths.items())

    @property
    def mean_turns(self) -> float:
        """A stopped game counts at the length where it was stopped."""
        return self.per_game(self.turns)

    def per_game(self, count: int) -> float:
        return count / (self.games or 1)

    def turns_within(self, fraction: float) -> int:
        """The number of turns within which this share of the games ended."""
        lengths, wanted = sorted(self.lengths), fraction * self.games
        so_far = accumulate(self.lengths[turns] for turns in lengths)
        return next((turns for turns, n in zip(lengths, so_far, strict=True) if n >= wanted), 0)

    def seat_share(self, seat: int) -> Interval:
        return share(self.seat_wins[seat], self.finished)

    def strategy_share(self, place: int) -> Interval:
        return share(self.strategy_wins[place], self.finished)

    @property
    def changes_of_lead(self) -> float | None:
        return self.drama["leads"] / self.drama["games"] if self.drama["games"] else None

    @property
    def early_choices(self) -> Interval | None:
        """The share of early choices whose best and worst options are a point or more apart."""
        return share(self.drama["counted"], self.drama["early"]) if self.drama["early"] else None

    def worth(self, tile: int) -> Interval | None:
        """What this tile adds to the lander's chance of winning, beyond a plain one there."""
        samples = self.worth_samples[tile]
        if samples < MIN_WORTH_SAMPLES:
            return None
        total, squares = self.worth_sums[tile], self.worth_squares[tile]
        return mean(total / WORTH_UNITS, squares / WORTH_UNITS**2, samples)
