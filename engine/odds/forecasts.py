"""How soon a lone pawn gets home on a board, and how often it swaps on the way."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter, mul
from typing import NamedTuple

from engine.board import Board
from engine.cards import JUSTICE, MAGICIAN
from engine.house_rules import HouseRules
from engine.odds.lone_pawn import LonePawn, Spot

# Turns to forecast. In a longer race the starting position hardly matters.
HORIZON = 24
KEPT_BOARDS = 16
_NEGLIGIBLE = 1e-4

# One complex number holds two counts: Justice's swaps (real) and the Magician's (imaginary).
_SWAP_COUNTS = {None: 0j, JUSTICE: 1 + 0j, MAGICIAN: 1j}
_HOME = 0  # the number of the spot after a win

# The chance of each way on: a spot's number, and the swap made on the way or None in mid-turn.
_Ways = dict[tuple[int, complex | None], float]


class Forecast(NamedTuple):
    """Each list runs over the pawn's own turns, from none to HORIZON."""

    out: list[float]  # the chance that it is not yet home
    home: list[float]  # the chance that it comes home in just that turn
    swaps_if_out: list[complex]  # how many swaps it has made by then, on average
    swaps_if_home: list[complex]


def home_first(forecasts: Sequence[Forecast], place: int) -> list[float]:
    """By turn, the chance that this pawn comes home before the others. They are in turn order."""
    chances = forecasts[place].home[1:]
    for other, forecast in enumerate(forecasts):
        if other != place:
            turns_more = 1 if other < place else 0
            chances = list(map(mul, chances, forecast.out[turns_more:]))
    return chances


class _Turn:
    """The spots where a turn can end and their chances, laid out for fast weighted sums."""

    def __init__(self, ways: _Ways) -> None:
        # The padding makes itemgetter give a tuple even where there is one way on.
        self.ends = itemgetter(*[end for end, _ in ways], _HOME)
        self.chances = tuple(ways.values())
        self.swaps = [(end, swap * chance) for (end, swap), chance in ways.items() if swap]

    def mean(self, values: Sequence[float]) -> float:
        return sum(map(mul, self.chances, self.ends(values)), 0.0)

    def mean_swaps(self, later: Sequence[complex], weights: Sequence[float]) -> complex:
        swaps: complex = sum(map(mul, self.chances, self.ends(later)))
        for end, swap in self.swaps:
            swaps += swap * weights[end]
        return swaps


class Forecasts:
    """Solved when made. Later calls only add to caches, so threads may share it."""

    def __init__(self, lone: LonePawn, board: Board) -> None:
        self.lone = lone
        self._spots: list[Spot] = []
        self._numbers: dict[Spot | None, int] = {None: _HOME}
        self._known: dict[Spot, Forecast] = {}
        for shield in (False, True):
            for spot in lone.usual_spots(board, shield):
                self._number(spot)
        self._ways: list[_Ways] = [{}]
        self._ways += map(self._explore, self._spots)  # `_explore` appends to `_spots`
        self._join_throws()
        self._solve()

    def of(self, spot: Spot) -> Forecast:
        if spot not in self._known:
            self._known[spot] = self._forecast(spot)
        return self._known[spot]

    def _number(self, spot: Spot | None) -> int:
        number = self._numbers.get(spot)
        if number is None and spot:
            self._spots.append(spot)
            number = self._numbers[spot] = len(self._spots)
        return number or _HOME

    def _explore(self, spot: Spot) -> _Ways:
        ways: _Ways = {}
        for hop, chance in self.lone.hops(spot):
            way = self._number(hop.to), _SWAP_COUNTS[hop.swap] if hop.ends_turn else None
            ways[way] = ways.get(way, 0) + chance
        return ways

    def _join_throws(self) -> None:
        """Make each row a whole turn. Arrows can lead back to each other, hence elimination."""
        for number in sorted({end for ways in self._ways for end, swap in ways if swap is None}):
            onward = self._ways[number]
            onward.pop((number, None), None)
            kept = {way: chance for way, chance in onward.items() if chance > _NEGLIGIBLE}
            total = sum(kept.values())
            onward = self._ways[number] = {way: chance / total for way, chance in kept.items()}
            for ways in self._ways:
                if (number, None) in ways:
                    _splice(ways, number, onward)

    def _solve(self) -> None:
        turns = [_Turn(ways) for ways in self._ways[1:]]
        out, home = [0.0] + [1.0] * len(turns), [1.0] + [0.0] * len(turns)
        if_out = if_home = [0j] * len(out)
        self._rounds = [(out, home, if_out, if_home)]
        for _ in range(HORIZON - 1):
            if_out = [0j, *[turn.mean_swaps(if_out, out) for turn in turns]]
            if_home = [0j, *[turn.mean_swaps(if_home, home) for turn in turns]]
            before, out = out, [0.0, *[turn.mean(out) for turn in turns]]
            home = [max(then - now, 0.0) for then, now in zip(before, out, strict=True)]
            self._rounds.append((out, home, if_out, if_home))

    def _forecast(self, spot: Spot) -> Forecast:
        # A rival's card can move a pawn to a spot that `_solve` didn't cover, so explore it here.
        ways = self._explore(spot)
        for number in [end for end, swap in ways if swap is None]:
            _splice(ways, number, self._ways[number])
        turn = _Turn(ways)
        forecast = Forecast([1.0], [0.0], [0j], [0j])
        for out, home, if_out, if_home in self._rounds:
            still_out, just_home = turn.mean(out), turn.mean(home)
            forecast.out.append(still_out)
            forecast.home.append(just_home)
            forecast.swaps_if_out.append(_share(turn.mean_swaps(if_out, out), still_out))
            forecast.swaps_if_home.append(_share(turn.mean_swaps(if_home, home), just_home))
        return forecast


def _splice(ways: _Ways, number: int, onward: _Ways) -> None:
    """Replace the way that stops at this spot in mid-turn by the ways on from it."""
    reached = ways.pop((number, None))
    for way, chance in onward.items():
        ways[way] = ways.get(way, 0) + reached * chance


def _share(swaps: complex, chance: float) -> complex:
    return swaps / chance if chance > 1e-12 else 0j


@lru_cache(KEPT_BOARDS)
def forecasts_for(board: Board, rules: HouseRules, players: int) -> Forecasts:
    return Forecasts(LonePawn(board, rules, players), board)
