"""What is counted over many games."""

from collections import Counter
from dataclasses import dataclass, field, fields
from itertools import accumulate
from typing import Literal

from fool_tui.analysis.intervals import Interval, mean, share

# A change of chance is counted in these parts of a certain win.
WORTH_UNITS = 1_000_000
# Fewer samples than this say too little about a tile to be shown.
MIN_WORTH_SAMPLES = 10
# A choice is early while the moving pawn is before this tile.
EARLY = 35

Drama = Literal["games", "leads", "early", "counted"]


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
