"""Where each tile is drawn. A narrow screen winds the path into fewer columns and more rows."""

from typing import NamedTuple

from engine.board import FIRST_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.ui.theme.pictures import ICON_HEIGHT, PICTURE_HEIGHT, PICTURE_WIDTH
from fool_tui.words.path import COLUMNS, place

_NARROWEST_CELL = 5
_FEWEST_COLUMNS = 5
_NARROWEST_PICTURE = 7


class Grid(NamedTuple):
    """Each tile has a cell of `width` by `height`, with the road along its lower part."""

    width: int
    height: int
    left: int
    columns: int

    @classmethod
    def within(cls, width: int, height: int) -> "Grid":
        columns = max(min((width - 1) // _NARROWEST_CELL, COLUMNS), _FEWEST_COLUMNS)
        cell = max((width - 1) // columns, _NARROWEST_CELL)
        left = max((width - cell * columns - 1) // 2, 0)
        grid = cls(cell, 2, left, columns)
        return grid._replace(height=max(height // grid.rows, 2))

    @property
    def rows(self) -> int:
        return -(-LAST_TILE // self.columns)

    @property
    def lines(self) -> int:
        return self.rows * self.height

    @property
    def gap(self) -> int:
        return 2 if self.width in (11, 13) or self.width > 14 else 1

    @property
    def face(self) -> int:
        """A tile's own width."""
        return self.width - self.gap

    @property
    def pictured(self) -> bool:
        return self.height > ICON_HEIGHT and self.face >= _NARROWEST_PICTURE

    @property
    def picture_height(self) -> int:
        """A whole picture may lose a little at its edges; with less room, there is the icon."""
        whole = self.height >= PICTURE_HEIGHT and self.face >= PICTURE_WIDTH - 2
        return min(self.height - 1, PICTURE_HEIGHT) if whole else ICON_HEIGHT

    @property
    def right(self) -> int:
        return self.left + self.width * self.columns + 1 - self.gap

    def place(self, tile: int) -> tuple[int, int]:
        return place(tile, self.columns)

    def x(self, tile: int) -> int:
        return self.left + 1 + self.place(tile)[0] * self.width

    def y(self, tile: int) -> int:
        return self.place(tile)[1] * self.height

    def name_line(self, tile: int) -> int:
        return self.y(tile) + self.height - 1 - (self.picture_height if self.pictured else 1)

    def middle(self, tile: int) -> tuple[int, int]:
        """Where the road runs through the tile."""
        below_name = self.picture_height // 2 + 1 if self.pictured else 1
        return self.x(tile) + self.face // 2, self.name_line(tile) + below_name

    def stand(self, tile: int) -> tuple[int, int]:
        """Where pawns stand: on a small tile, above a large one, and at the foot of a picture."""
        x, y = self.middle(tile)
        if not self.pictured:
            return x, y
        return x, self.y(tile) + self.height - 1 if tile in CARD_AT else y - 1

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
