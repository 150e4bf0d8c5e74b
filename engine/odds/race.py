"""Chances from the pawns' forecasts: which pawn is home first, and whose it is by then."""

from math import tanh
from operator import mul

from engine.odds.forecasts import Forecast, forecasts_for, home_first
from engine.state import State

# How surely the Magician picks the favourite, fitted to rollouts.
_GREED = 4


def race(state: State) -> tuple[float, ...]:
    """Each seat's chance while a roll or an arrow's die is awaited.

    With no question, the turn of `state.turn` has yet to begin, and may be skipped.
    """
    turn, count = state.turn, len(state.pawns)
    forecasts = forecasts_for(state.setup.board, state.setup.rules, count)
    lone = forecasts.lone
    mover, *others = state.pawns[turn:] + state.pawns[:turn]
    moving = lone.throwing(mover, state.question) if state.question else lone.waiting(mover)
    runners = [forecasts.of(spot) for spot in (moving, *map(lone.waiting, others))]
    finishes = [_finish(runners, place) for place in range(count)]
    firsts = [first for first, _ in finishes]
    # The chance that nobody is home within the horizon is shared equally.
    chances = [max(1 - sum(firsts), 0) / count] * count
    for place, (first, swaps) in enumerate(finishes):
        for owner, share in enumerate(_owners(place, swaps, firsts)):
            chances[owner] += first * share
    return (*chances[count - turn :], *chances[: count - turn])


def _finish(runners: list[Forecast], place: int) -> tuple[float, list[complex]]:
    """The chance that this pawn is home first, and each pawn's swaps until then if it is."""
    weights = home_first(runners, place)
    # Those who come earlier in turn order have had one turn more.
    counts = [
        *(runner.swaps_if_out[1:] for runner in runners[:place]),
        runners[place].swaps_if_home[1:],
        *(runner.swaps_if_out for runner in runners[place + 1 :]),
    ]
    first = sum(weights)
    return first, [sum(map(mul, weights, swaps)) / (first or 1) for swaps in counts]


def _owners(place: int, swaps: list[complex], firsts: list[float]) -> list[float]:
    """Who holds this pawn at the end. The Magician comes first on the path, then Justice."""
    count = len(swaps)
    appeal = [first**_GREED + 1e-12 for first in firsts]
    given = _sticks(swaps[place].imag)
    rivals = sum(appeal) - appeal[place]
    owners = [given * each / rivals for each in appeal]
    owners[place] = 1 - given
    for other in range(count):
        if other != place:
            picked = appeal[place] / (sum(appeal) - appeal[other])
            _exchange(owners, other, place, _sticks(swaps[other].imag) * picked)
    for other in range(count):
        if other != place:
            _exchange(owners, other, (other + 1) % count, _sticks(swaps[other].real))
    passed = _sticks(swaps[place].real)
    return [owners[seat] * (1 - passed) + owners[seat - 1] * passed for seat in range(count)]


def _sticks(swaps: float) -> float:
    """The chance that so many swaps on average leave a pawn exchanged: a second undoes a first."""
    return tanh(2 * swaps) / 2


def _exchange(owners: list[float], one: int, other: int, chance: float) -> None:
    moved = (owners[one] - owners[other]) * chance
    owners[one] -= moved
    owners[other] += moved
