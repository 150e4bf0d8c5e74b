"""Death, the Tower, a swap and a duel: each frame of their animations, for any size of board."""

from collections.abc import Iterator
from typing import NamedTuple

from engine import State
from engine import happenings as h
from engine.cards import DEATH, TOWER

_FLIGHT = 9  # frames


class Spark(NamedTuple):
    """A few characters over the board, `share` of the way from one tile straight to another."""

    text: str
    role: str
    tile: int
    right: int = 0
    up: int = 0
    to: int | None = None
    share: float = 0
    seat: int | None = None  # if it is a pawn, which has left its tile meanwhile


Sparks = tuple[Spark, ...]


def moment(happening: h.Happening, state: State) -> list[Sparks]:
    """The frames that show this happening, from the position before it; most have none."""
    here = state.pawns[happening.seat].tile
    match happening:
        case h.TileActed(tile=DEATH.tile):
            return list(_shadow(here))
        case h.Moved(seat=seat, end=end, cause=cause) if cause == DEATH:
            reborn = [(*sparks, _pawn(seat, end)) for sparks in _burst(end, "good")]
            return [*_flights((seat, here, end)), *reborn]
        case h.TileActed(tile=TOWER.tile):
            return list(_lightning(here))
        case h.Swapped(seat=seat, other=other, tile=there):
            return list(_flights((seat, here, there), (other, there, here)))
        case h.DuelBegan(seat=seat, rival=rival):
            return list(_clash(here, seat, rival))
    return []


def _shadow(tile: int) -> Iterator[Sparks]:
    """Crosses rise along the road on both sides, and close in on the pawn."""
    for far in (11, 9, 7, 5, 3):
        yield tuple(Spark(" † ", "death", tile, side * far) for side in (-1, 1))
    for role in ("pointed", "death", "death"):
        yield (Spark(" † † † † ", role, tile),)


def _lightning(tile: int) -> Iterator[Sparks]:
    """A bolt comes down and strikes twice, and then stones fall."""
    zigzag = ((9, 8), (7, 7), (8, 6), (6, 5), (4, 4), (5, 3), (3, 2), (1, 1))
    bolt = tuple(Spark("▄█▀", "accent", tile, right, up) for right, up in zigzag)
    yield from (bolt[:5], bolt)
    for role in ("pointed", "world", "pointed"):
        yield (*bolt, Spark(" ✦ ✦ ✦ ", role, tile))
    for fall in range(3):
        yield tuple(Spark("▖▝", "bad", tile, side * (4 + fall), -fall) for side in (-1, 1))


def _flights(*flights: tuple[int, int, int]) -> Iterator[Sparks]:
    """Each seat's pawn flies from one tile to another, with a tail."""
    for frame in range(1, _FLIGHT + 1):
        tails = [
            Spark(dot, "mystic", start, to=end, share=_eased(frame - lag))
            for _, start, end in flights
            for lag, dot in ((2, "·"), (1, "✦"))
            if frame > lag
        ]
        pawns = [
            _pawn(seat, start)._replace(to=end, share=_eased(frame)) for seat, start, end in flights
        ]
        yield (*tails, *pawns)


def _clash(tile: int, seat: int, rival: int) -> Iterator[Sparks]:
    """Both draw back, and charge."""

    def apart(far: int) -> Sparks:
        return _pawn(seat, tile, -far), _pawn(rival, tile, far)

    yield from map(apart, (3, 5, 6, 6, 4))
    for sparks in _burst(tile, "accent"):
        yield (*sparks, *apart(2), Spark("×", "pointed", tile))


def _burst(tile: int, role: str) -> Iterator[Sparks]:
    for far, dot in ((2, "✦"), (4, "✦"), (6, "·")):
        corners = ((-far, 1), (far, 1), (-far, -1), (far, -1))
        yield tuple(Spark(dot, role, tile, right, up) for right, up in corners)


def _pawn(seat: int, tile: int, right: int = 0) -> Spark:
    return Spark("", "", tile, right, seat=seat)


def _eased(frame: int) -> float:
    """Slow at both ends."""
    share = frame / _FLIGHT
    return share * share * (3 - 2 * share)
