"""What followed from an event, in order. These drive the animation and the narrator."""

from typing import Literal, NamedTuple

from engine.board import LAST_TILE
from engine.cards import JUDGEMENT, Card
from engine.state import Question

Cause = Literal["roll", "footstep", "arrow", "duel"] | Card
# These end in a landing; any other cause only shifts the pawn.
LANDING_CAUSES: frozenset[Cause] = frozenset(["roll", "footstep", "arrow", JUDGEMENT])


class TurnBegan(NamedTuple):
    seat: int
    number: int


class Threw(NamedTuple):
    seat: int
    faces: tuple[int, ...]
    question: Question


class Chose(NamedTuple):
    seat: int
    option: str
    question: Question


class Moved(NamedTuple):
    """A walk, tile by tile, that may have `bounced` off 86. With no `steps` it is a jump."""

    seat: int
    start: int
    end: int
    cause: Cause
    steps: int = 0  # as asked for, negative when back; either end of the path may cut it short
    bounced: bool = False

    @property
    def path(self) -> list[int]:
        """The tiles that the pawn touches, without the one it left."""
        if not self.steps:
            return [self.end]
        if self.bounced:
            return [*range(self.start + 1, LAST_TILE + 1), *range(LAST_TILE - 1, self.end - 1, -1)]
        way = 1 if self.steps > 0 else -1
        return list(range(self.start + way, self.end + way, way))


class Swapped(NamedTuple):
    """The tiles are those after the swap."""

    seat: int
    other: int
    tile: int
    other_tile: int
    cause: Card


class Turned(NamedTuple):
    seat: int
    homeward: bool


class TileActed(NamedTuple):
    """A card, footstep or arrow takes effect; `copied` when through the Hierophant."""

    seat: int
    tile: int
    copied: bool = False


class Fizzled(NamedTuple):
    seat: int
    reason: Literal[
        "acted already", "nothing to copy", "no free tile", "has shield", "overshoot", "asleep"
    ]


class ShieldGained(NamedTuple):
    seat: int


class ShieldSpent(NamedTuple):
    seat: int
    cause: Cause


class Owed(NamedTuple):
    """A card will affect the player's next turn."""

    seat: int
    card: Card


class TurnSkipped(NamedTuple):
    seat: int
    cause: Card


class DuelBegan(NamedTuple):
    seat: int
    rival: int
    tile: int


class DuelDecided(NamedTuple):
    """`seat` is the lander, whose die comes first in `faces`. A tie has no `winner`."""

    seat: int
    rival: int
    faces: tuple[int, int]
    winner: int | None


class Won(NamedTuple):
    seat: int


Happening = (
    TurnBegan
    | Threw
    | Chose
    | Moved
    | Swapped
    | Turned
    | TileActed
    | Fizzled
    | ShieldGained
    | ShieldSpent
    | Owed
    | TurnSkipped
    | DuelBegan
    | DuelDecided
    | Won
)
