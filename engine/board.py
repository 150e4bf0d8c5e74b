"""The path of 86 tiles, and the footsteps and arrows that a board puts on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.cards import CARD_AT, WORLD
from engine.errors import SetupError, quote
from engine.text import clean_text

FIRST_TILE = 1
HOME_TILE = WORLD.tile
LAST_TILE = 86
MAX_FOOTSTEP = 12
MAX_BOARD_NAME = 60
DIRECTIONS = {"forward": 1, "backward": -1}

TileKind = Literal["plain", "arcana", "footstep", "arrow"]


def why_not_free(tile: object) -> str | None:
    """Why no board may put a footstep or arrow on this tile, or None if it may."""
    if type(tile) is not int or not FIRST_TILE <= tile <= LAST_TILE:
        return f"tiles run from {FIRST_TILE} to {LAST_TILE}"
    if tile in CARD_AT:
        return f"that is an Arcana, {CARD_AT[tile].name}"
    if tile == FIRST_TILE:
        return "that is the start"
    if tile > HOME_TILE:
        return "that is on the way home"
    return None


@dataclass(frozen=True)
class Board:
    """`footsteps` maps a tile to its steps, and `arrows` a tile to "forward" or "backward"."""

    name: str
    footsteps: Mapping[int, int] = field(default_factory=dict, hash=False)
    arrows: Mapping[int, str] = field(default_factory=dict, hash=False)
    special: frozenset[int] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        name = clean_text(self.name, "a board's name", MAX_BOARD_NAME)
        for what, tiles in (("a footstep", self.footsteps), ("an arrow", self.arrows)):
            for tile in tiles:
                if reason := why_not_free(tile):
                    raise SetupError(f"{what} can't stand on tile {quote(tile)}: {reason}")
        for tile, steps in self.footsteps.items():
            if type(steps) is not int or not 1 <= steps <= MAX_FOOTSTEP:
                raise SetupError(
                    f"the footstep on tile {tile} needs 1 to {MAX_FOOTSTEP} steps, "
                    f"not {quote(steps)}"
                )
        for tile, way in self.arrows.items():
            if not isinstance(way, str) or way not in DIRECTIONS:
                raise SetupError(
                    f'the arrow on tile {tile} must be "forward" or "backward", not {quote(way)}'
                )
            if tile in self.footsteps:
                raise SetupError(f"tile {tile} has both a footstep and an arrow; keep one")
        # Copies, so that the caller's dictionaries can't change a game under way.
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "footsteps", dict(sorted(self.footsteps.items())))
        object.__setattr__(self, "arrows", dict(sorted(self.arrows.items())))
        object.__setattr__(self, "special", frozenset([*CARD_AT, *self.footsteps, *self.arrows]))

    def kind(self, tile: int) -> TileKind:
        if tile in CARD_AT:
            return "arcana"
        if tile in self.footsteps:
            return "footstep"
        return "arrow" if tile in self.arrows else "plain"


# NotBored's sheet places only the Arcana; these footsteps and arrows are our own placement.
CLASSIC = Board(
    "Classic",
    footsteps={6: 3, 11: 4, 19: 2, 31: 4, 42: 2, 52: 3, 61: 5, 67: 4, 77: 2},
    arrows={
        10: "forward",
        16: "backward",
        34: "forward",
        45: "forward",
        54: "backward",
        62: "forward",
        70: "backward",
    },
)
