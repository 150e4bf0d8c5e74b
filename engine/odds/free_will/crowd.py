"""Chances under Free will for three or more: the race of the pawns, then who steers into a swap."""

from collections.abc import Iterator
from math import hypot
from operator import mul
from typing import NamedTuple

from engine.board import Board
from engine.cards import JUSTICE, MAGICIAN, Card
from engine.house_rules import HouseRules
from engine.odds.forecasts import Forecast, Forecasts
from engine.odds.free_will.moves import Moves, unshielded
from engine.odds.lone_pawn import Hop, LonePawn, Spot
from engine.state import Pawn, State

# How much of a win is left to a pawn that takes a turn longer, for each rival who may be first.
_HASTE = 0.9
# How much of a swap's worth is left when it comes a turn later.
_PATIENCE = 0.95


class Fit(NamedTuple):
    """The constants that `python -m tests.benchmarks.fit_odds` fits to games between experts."""

    justice: float = 0.8  # how much of its best chance of meeting the card a pawn makes good
    magician: float = 0.8
    doubt: float = 0.3  # how far two pawns may yet drift apart before a swap, in fair shares
    blur: float = 0.05  # the share of the race that is anybody's, by meetings that are left out


FIT = Fit()


class Runner(NamedTuple):
    """A pawn's forecast by turn, and its best chances of landing on the two cards that swap."""

    home: list[float]
    out_before: list[float]
    out_after: list[float]
    justice: float
    magician: float
    tile: int


class Crowd:
    """Solved when made. Later calls only add to caches, so threads may share it."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        self._lone = lone = _Hurrier(board, rules, players)
        self._forecasts = Forecasts(lone, board)
        self._aims = [_aim(lone.moves, card) for card in (JUSTICE, MAGICIAN)]
        self._waiting: dict[Pawn, Runner] = {}

    def chances(self, state: State) -> tuple[float, ...]:
        runners = self.runners(state)
        chances = after_swaps(first_home(runners), runners, FIT)
        return (*chances[-state.turn :], *chances[: -state.turn])

    def runners(self, state: State) -> list[Runner]:
        """In turn order, from the mover."""
        pawns = state.pawns[state.turn :] + state.pawns[: state.turn]
        for pawn in pawns:
            if pawn not in self._waiting:
                self._waiting[pawn] = self._runner(self._lone.waiting(pawn))
        runners = [self._waiting[pawn] for pawn in pawns]
        if state.question and state.question.kind == "arrow":
            runners[0] = self._runner(self._lone.throwing(pawns[0], state.question))
        return runners

    def _runner(self, spot: Spot) -> Runner:
        forecast: Forecast = self._forecasts.of(spot)
        plain = unshielded(self._lone.waiting(Pawn(*spot.pawn[:2])))
        justice, magician = (aim.get(unshielded(spot), aim[plain]) for aim in self._aims)
        out = forecast.out
        return Runner(forecast.home[1:], out[:-1], out[1:], justice, magician, spot.pawn.tile)


def first_home(runners: list[Runner]) -> list[float]:
    """Each pawn's chance of being home first, whoever holds it by then."""
    later = [runners[-1].out_before]
    for runner in runners[-2:0:-1]:
        later.append(list(map(mul, later[-1], runner.out_before)))
    firsts = [sum(map(mul, runners[0].home, later.pop()))]
    earlier = runners[0].out_after
    for runner in runners[1:-1]:
        firsts.append(sum(map(mul, runner.home, map(mul, earlier, later.pop()))))
        earlier = list(map(mul, earlier, runner.out_after))
    return [*firsts, sum(map(mul, runners[-1].home, earlier))]


def after_swaps(firsts: list[float], runners: list[Runner], fit: Fit) -> list[float]:
    """Each player's chance, once those who gain by a swap have steered for it."""
    count = len(firsts)
    anybodys = (1 - sum(firsts) * (1 - fit.blur)) / count
    chances = [first * (1 - fit.blur) + anybodys for first in firsts]
    leaders_first = sorted(range(count), key=lambda place: -runners[place].tile)
    for place in leaders_first:
        if aim := runners[place].justice:
            _swap(chances, place, (place + 1) % count, aim * fit.justice, fit.doubt)
    for place in leaders_first:
        if (aim := runners[place].magician) > 0.01:
            best = max((other for other in range(count) if other != place), key=chances.__getitem__)
            _swap(chances, place, best, aim * fit.magician, fit.doubt)
    return chances


def _swap(chances: list[float], place: int, other: int, aim: float, doubt: float) -> None:
    mine, theirs = chances[place], chances[other]
    # A swap is taken only if it gains. Between near equals it may yet come to, hence the curve.
    gain = (theirs - mine + hypot(theirs - mine, doubt * min(mine, theirs))) / 2
    chances[place] += aim * gain
    chances[other] -= aim * gain


def _aim(moves: Moves, card: Card) -> dict[Spot, float]:
    return moves.solve(lambda hop: 1.0 if hop.swap == card else None, _PATIENCE)


class _Hurrier(LonePawn):
    """A lone pawn that takes whichever die gets it home soonest."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        super().__init__(board, rules, 1)  # rivals who choose their moves nudge nobody home
        self.moves = Moves(self, board)
        self._haste = _HASTE ** (players - 1)
        self._values = self.moves.solve(lambda hop: None if hop.to else 1.0, self._haste)
        self._worths: dict[Hop, float] = {}

    def hops(self, spot: Spot) -> Iterator[tuple[Hop, float]]:
        for hops, chance in self.offers(spot):
            yield max(hops, key=self._worth), chance

    def _worth(self, hop: Hop) -> float:
        if hop.to is None:
            return 1.0
        if hop not in self._worths:
            value = self._values[unshielded(hop.to)]
            self._worths[hop] = value * self._haste if hop.ends_turn else value
        return self._worths[hop]
