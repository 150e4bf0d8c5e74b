"""Where each tile is drawn. A narrow screen winds the path into fewer columns and more rows."""

from functools import cache
from typing import NamedTuple

from engine.board import FIRST_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.words.path import COLUMNS
from fool_tui.words.tiles import short_name

_NARROWEST_CELL = 5
_FEWEST_COLUMNS = 5
_LONGEST_NAME = max(len(short_name(card)) for card in CARD_AT.values())


class Grid(NamedTuple):
    """Each tile has a cell of `width` by `height`, whose first line is the lane for pawns."""

    width: int
    height: int
    left: int
    columns: int

    @classmethod
    def within(cls, width: int, height: int) -> "Grid":
        columns = max(min((width - 1) // _NARROWEST_CELL, COLUMNS), _FEWEST_COLUMNS)
        cell = max((width - 1) // columns, _NARROWEST_CELL)
        left = max((width - cell * columns - 1) // 2, 0)
        return cls(cell, max(height // _rows_for(columns), 2), left, columns)

    @property
    def rows(self) -> int:
        return _rows_for(self.columns)

    @property
    def gap(self) -> int:
        return 2 if self.width > 12 else 1

    @property
    def face(self) -> int:
        """A tile's own width."""
        return self.width - self.gap

    @property
    def names_fit(self) -> bool:
        """Whether the cards' names go on their tiles, rather than in the lane."""
        return self.height > 2 and self.face >= _LONGEST_NAME

    @property
    def right(self) -> int:
        return self.left + self.width * self.columns + 1 - self.gap

    def fits_footstep(self, steps: int) -> bool:
        return len(f"00+{steps}") <= self.face

    def place(self, tile: int) -> tuple[int, int]:
        """A tile's column and row from the top left. The path climbs from the bottom left."""
        lap, along = divmod(tile - FIRST_TILE, self.columns)
        return self.columns - 1 - along if lap % 2 else along, self.rows - 1 - lap

    def x(self, tile: int) -> int:
        return self.left + 1 + self.place(tile)[0] * self.width

    def y(self, tile: int) -> int:
        """The line of the tile's lane."""
        return self.place(tile)[1] * self.height

    def tiles_in(self, row: int) -> range:
        """The row's tiles in the order of the path."""
        first = FIRST_TILE + (self.rows - 1 - row) * self.columns
        return range(max(first, FIRST_TILE), min(first + self.columns, LAST_TILE + 1))

    def tile_in(self, column: int, row: int) -> int | None:
        return next((tile for tile in self.tiles_in(row) if self.place(tile)[0] == column), None)

    def tile_at(self, x: int, y: int) -> int | None:
        return self.tile_in((x - self.left - 1) // self.width, y // self.height)

    def heading(self, tile: int, way: int) -> str:
        """The arrow that points from this tile along the path: `way` is 1 forward, -1 back."""
        (x, y), (to_x, to_y) = self.place(tile), self.place(tile + way)
        return {(1, 0): "→", (-1, 0): "←", (0, -1): "↑", (0, 1): "↓"}[to_x - x, to_y - y]


@cache
def _rows_for(columns: int) -> int:
    return -(-LAST_TILE // columns)
