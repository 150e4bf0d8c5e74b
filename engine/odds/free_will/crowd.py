"""Chances under Free will for three or more, who have too many positions for a table.

The pawns' forecasts give each one's chance of being home first. A small fitted network then
corrects that for the swaps that each player can steer for, or has to fear.
"""

from collections.abc import Iterator
from math import exp, log
from operator import mul
from typing import NamedTuple

from engine.board import Board
from engine.cards import JUSTICE, MAGICIAN, Card
from engine.house_rules import HouseRules
from engine.odds.forecasts import Forecast, Forecasts, home_first
from engine.odds.free_will import weights
from engine.odds.free_will.moves import Moves, unshielded
from engine.odds.lone_pawn import Hop, LonePawn, Spot
from engine.state import Pawn, State

# The discount on a win that comes one turn later, applied once for each rival.
_HASTE = 0.9
# Two discounts on a swap that comes one turn later: for a long race, and for a short one.
_PATIENT, _SOON = 0.9, 0.55
# Even a hopeless pawn's player has about this chance, so that a swap has something to scale.
_FLOOR = 0.002


class Runner(NamedTuple):
    """A pawn's forecast by turn, and its best chances of landing on the two cards that swap."""

    forecast: Forecast
    turns: float  # that it can expect to need, in tens
    justice: float
    justice_soon: float
    magician: float
    magician_soon: float


class Crowd:
    """Solved when made. Later calls only add to caches, so threads may share it."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        self._lone = lone = _Hurrier(board, rules, players)
        self._forecasts = Forecasts(lone, board)
        self._aims = [
            _aim(lone.moves, card, patience)
            for card in (JUSTICE, MAGICIAN)
            for patience in (_PATIENT, _SOON)
        ]
        self._waiting: dict[Pawn, Runner] = {}
        self._swap = rules.swap

    def chances(self, state: State) -> tuple[float, ...]:
        units = weights.UNITS[self._swap]
        strengths = [exp(_score(inputs, units)) for inputs in self.inputs(state)]
        total = sum(strengths)
        chances = [strength / total for strength in strengths]
        return (*chances[-state.turn :], *chances[: -state.turn])

    def inputs(self, state: State) -> list[tuple[float, ...]]:
        """What the network is told of each player, in turn order from the mover."""
        pawns = state.pawns[state.turn :] + state.pawns[: state.turn]
        for pawn in pawns:
            if pawn not in self._waiting:
                self._waiting[pawn] = self._runner(self._lone.waiting(pawn))
        runners = [self._waiting[pawn] for pawn in pawns]
        if state.question and state.question.kind == "arrow":
            runners[0] = self._runner(self._lone.throwing(pawns[0], state.question))
        return list(_inputs(runners))

    def _runner(self, spot: Spot) -> Runner:
        forecast = self._forecasts.of(spot)
        plain = unshielded(self._lone.waiting(Pawn(*spot.pawn[:2])))
        aims = (aim.get(unshielded(spot), aim[plain]) for aim in self._aims)
        return Runner(forecast, sum(forecast.out) / 10, *aims)


def _inputs(runners: list[Runner]) -> Iterator[tuple[float, ...]]:
    """Changing these means fitting the weights again: python -m tests.benchmarks.fit_odds."""
    count, forecasts = len(runners), [runner.forecast for runner in runners]
    firsts = [sum(home_first(forecasts, place)) for place in range(count)]
    unsettled = max(1 - sum(firsts), 0) / count
    firsts = [first + unsettled for first in firsts]
    second, best = sorted(firsts)[-2:]
    turns_left = min(runner.turns for runner in runners)
    magicians = sum(runner.magician for runner in runners)
    for place, me in enumerate(runners):
        # Justice swaps with the next player, so those on either side matter most.
        before, after = runners[place - 1], runners[place + 1 - count]
        mine, behind, ahead = firsts[place], firsts[place - 1], firsts[place + 1 - count]
        rival = second if mine == best else best
        yield (
            log(mine + _FLOOR),
            *(mine, behind, ahead, rival),
            *(me.turns, before.turns, after.turns, turns_left),
            *(me.justice, me.justice_soon, me.magician, me.magician_soon),
            *(before.justice, before.justice_soon, after.justice, magicians - me.magician),
            me.justice * (ahead - mine),
            me.magician * (rival - mine),
            before.justice * (mine - behind),
            place / count,
            3 / count,
            1.0,
        )


def _score(inputs: tuple[float, ...], units: list[weights.Unit]) -> float:
    """The log of a player's strength: that of their pawn, and one hidden layer's correction."""
    score = inputs[0]
    for outward, inward in units:
        if (level := sum(map(mul, inward, inputs))) > 0:
            score += outward * level
    return score


def _aim(moves: Moves, card: Card, patience: float) -> dict[Spot, float]:
    return moves.solve(lambda hop: 1.0 if hop.swap == card else None, patience)


class _Hurrier(LonePawn):
    """A lone pawn that takes whichever die gets it home soonest."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        super().__init__(board, rules, 1)  # one player: no rival pushes it home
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
