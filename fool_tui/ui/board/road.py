"""Drawing the board's tiles, and the road that joins them."""

from functools import lru_cache

from engine import Board
from engine.board import DIRECTIONS, FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.ui.board.grid import Grid, Line
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, from_cells
from fool_tui.words.tiles import numeral, short_name


def tile_role(board: Board, tile: int) -> str:
    if tile >= HOME_TILE:
        return "home" if tile > HOME_TILE else "world"
    return board.arrows.get(tile) or board.kind(tile)


@lru_cache(512)
def stretch(
    board: Board,
    look: Look,
    grid: Grid,
    row: int,
    marked: frozenset[tuple[int, str]],
    lit: frozenset[int],
    held: frozenset[tuple[int, str]],
) -> list[Row]:
    """A row's tiles with the road between them. The road glows where `lit` tiles join.

    A `marked` tile is drawn in the role given. A `held` tile's top takes its pawn's role, so that
    the pawn plainly stands on it and doesn't hang from the tile above.
    """
    lines = [Line(grid) for _ in range(grid.height - 1)]
    middle = (len(lines) - 1) // 2
    tiles = grid.tiles_in(row)
    for tile in tiles[:-1]:
        x = min(grid.x(tile), grid.x(tile + 1)) + grid.face
        if {tile, tile + 1} <= lit:
            lines[middle].put(x, "━" * grid.gap, "accent")
        elif tile >= HOME_TILE:
            lines[middle].put(x, "═" * grid.gap, "accent")
        else:
            lines[middle].put(x, "─" * grid.gap, "road")
    for tile, up in ((tiles[0], False), (tiles[-1], True)):
        if FIRST_TILE < tile < LAST_TILE:
            on_left = grid.place(tile)[0] == 0
            x = grid.left if on_left else grid.right
            role = "accent" if {tile, tile + 1 if up else tile - 1} <= lit else "road"
            lines[middle].put(x, ("╮╭", "╯╰")[up][on_left], role)
            for line in lines[:middle] if up else lines[middle + 1 :]:
                line.put(x, "│", role)
    for tile in tiles:
        mark = dict(marked).get(tile)
        role = mark or tile_role(board, tile)
        top = mark or dict(held).get(tile, role)
        for line, text in zip(lines, _face(board, tile, grid), strict=True):
            line.put(grid.x(tile), text, top if line is lines[0] else role)
    return [from_cells(line.cells, look) for line in lines]


def _face(board: Board, tile: int, grid: Grid) -> list[str]:
    """A tile's lines: its number and mark, then its name where there is room."""
    width, height = grid.face, grid.height - 1
    mark = name = emblem = ""
    if (card := CARD_AT.get(tile)) and grid.names_fit:
        mark, name = ARCANA_MARK, short_name(card)
        emblem = f"{mark} {numeral(card)} {mark}"
    elif card:
        mark, name, emblem = ARCANA_MARK, numeral(card), ARCANA_MARK
    elif steps := board.footsteps.get(tile):
        emblem = f"+{steps}"
        mark = emblem if grid.fits_footstep(steps) else "++"
        name = "steps" if steps > 1 else "step"
    elif way := board.arrows.get(tile):
        mark = grid.heading(tile, DIRECTIONS[way])
        name, emblem = "ahead" if way == "forward" else "back", " ".join(mark * 3)
        # On a winding path an arrow's heading alone doesn't tell on from back.
        mark = mark if way == "forward" else f"!{mark}"
    elif tile in (FIRST_TILE, LAST_TILE):
        name = "Start" if tile == FIRST_TILE else "Turn"
    if height == 1:
        return [f"{tile:>2}{mark or ' '}".rjust(4).center(width)]
    name = name if len(name) <= width else ""
    if height == 2:
        pad = " " * (width > len(mark) + 4)
        top = f"{pad}{tile:<2}{mark:>{width - 2 - 2 * len(pad)}}{pad}"
        return [top, name.center(width)]
    emblem = emblem if len(emblem) <= width else emblem[2:-2]
    lines = [f" {tile}".ljust(width), *[" " * width] * (height - 1)]
    lines[(height - 1) // 2] = emblem.center(width)
    lines[(height + 1) // 2] = name.center(width)
    return lines
