"""A board's moves under Free will, numbered so that they can be swept over quickly."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from engine.board import Board
from engine.odds.lone_pawn import Hop, LonePawn, Spot
from engine.state import Pawn

# One result of a throw: its chance, and the places in `Roll.hops` of its three options. A result
# with fewer options repeats one.
Offer = tuple[float, int, int, int]

_MOST_SWEEPS = 40
_SETTLED = 1e-5


class Roll(NamedTuple):
    hops: Callable[[Sequence[float]], tuple[float, ...]]  # picks its own from a list by hop
    offers: list[Offer]


def best_mean(offers: list[Offer], worths: Sequence[float]) -> float:
    """What a throw is worth to a player who always takes the best option."""
    mean = 0.0
    for chance, low, high, both in offers:
        x, y, z = worths[low], worths[high], worths[both]
        # Solving spends most of its time on this line, and max() takes twice as long.
        mean += chance * (x if x > y and x > z else y if y > z else z)
    return mean


def unshielded(spot: Spot) -> Spot:
    """A player who can step round penalties has little use for a shield, so it is left out."""
    tile, homeward, _, owed = spot.pawn
    return Spot(Pawn(tile, homeward, False, owed), spot.throw)


class Moves:
    """Every spot and hop of a lone pawn. `rolls` goes by spot, and `ends` by hop."""

    def __init__(self, lone: LonePawn, board: Board) -> None:
        self.spots = list(dict.fromkeys(map(unshielded, lone.usual_spots(board, shield=False))))
        self.numbers = {spot: number for number, spot in enumerate(self.spots)}
        self._hops: dict[Hop, int] = {}
        self.rolls = [self._roll(lone.offers(spot)) for spot in self.spots]
        self.hops = list(self._hops)
        self.ends = [hop.to and self.numbers[unshielded(hop.to)] for hop in self.hops]

    def _roll(self, offers: list[tuple[tuple[Hop, ...], float]]) -> Roll:
        places: dict[int, int] = {}
        packed = []
        for hops, chance in offers:
            numbers = [self._hops.setdefault(hop, len(self._hops)) for hop in hops]
            low, high, both = [places.setdefault(n, len(places)) for n in (numbers * 3)[:3]]
            packed.append((chance, low, high, both))
        # The padding makes itemgetter give a tuple even where there is one hop.
        return Roll(itemgetter(*places, 0), packed)

    def solve(self, prize: Callable[[Hop], float | None], patience: float) -> dict[Spot, float]:
        """What a lone pawn can expect from each spot, if it steers for a prize.

        A hop with a prize ends the pursuit. Each turn that passes multiplies it by `patience`.
        """
        prizes = [prize(hop) for hop in self.hops]
        worths = [each or 0.0 for each in prizes]
        arrivals: list[list[tuple[int, float]]] = [[] for _ in self.spots]
        for number, (hop, end) in enumerate(zip(self.hops, self.ends, strict=True)):
            if prizes[number] is None and end is not None:
                arrivals[end].append((number, patience if hop.ends_turn else 1.0))
        values = [0.0] * len(self.spots)
        order = sorted(range(len(values)), key=lambda spot: -self.spots[spot].pawn.tile)
        for _ in range(_MOST_SWEEPS):
            before = sum(values)
            for spot in order:
                hops, offers = self.rolls[spot]
                values[spot] = value = best_mean(offers, hops(worths))
                for number, kept in arrivals[spot]:
                    worths[number] = kept * value
            if sum(values) - before <= _SETTLED * before:
                break
        return dict(zip(self.spots, values, strict=True))
