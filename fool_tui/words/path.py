"""Where each tile lies on the winding path, for everything that draws the board."""

from engine.board import FIRST_TILE, LAST_TILE

COLUMNS = 11
ROWS = 8


def place(tile: int, columns: int = COLUMNS) -> tuple[int, int]:
    """A tile's column and row from the top left. The path climbs from the bottom left."""
    lap, along = divmod(tile - FIRST_TILE, columns)
    top = (LAST_TILE - FIRST_TILE) // columns
    return columns - 1 - along if lap % 2 else along, top - lap


TILE_AT = {place(tile): tile for tile in range(FIRST_TILE, LAST_TILE + 1)}
