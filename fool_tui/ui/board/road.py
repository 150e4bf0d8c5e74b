"""Drawing the board: a road of tiles, with a lane above each stretch for pawns to stand in."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from engine import Board
from engine.board import DIRECTIONS, FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Cell, Row, from_cells
from fool_tui.words.path import COLUMNS, ROWS, TILE_AT, place
from fool_tui.words.tiles import numeral, short_name

_ARROWS = {(1, 0): "→", (-1, 0): "←", (0, -1): "↑", (0, 1): "↓"}
_LONGEST_NAME = max(len(short_name(card)) for card in CARD_AT.values())


class Grid(NamedTuple):
    """Each tile has a cell of `width` by `height`, whose first line is the lane."""

    width: int
    height: int
    left: int

    @classmethod
    def within(cls, width: int, height: int) -> "Grid":
        cell = max((width - 1) // COLUMNS, 5)
        return cls(cell, max(height // ROWS, 2), max((width - cell * COLUMNS - 1) // 2, 0))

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
        return self.left + self.width * COLUMNS + 1 - self.gap

    def fits_footstep(self, steps: int) -> bool:
        return len(f"00+{steps}") <= self.face

    def x(self, tile: int) -> int:
        return self.left + 1 + place(tile)[0] * self.width

    def tile_at(self, x: int, y: int) -> int | None:
        return TILE_AT.get(((x - self.left - 1) // self.width, y // self.height))


class _Cells:
    """One line of single-width cells, each a character and a role."""

    def __init__(self, grid: Grid) -> None:
        self.cells: list[Cell] = [(" ", None)] * (grid.right + 1)

    def put(self, x: int, text: str, role: str | None) -> None:
        self.cells[x : x + len(text)] = [(char, role) for char in text]

    def is_clear(self, x: int, length: int) -> bool:
        return all(role is None for _, role in self.cells[max(x, 0) : x + length])


@cache
def tiles_in(row: int) -> list[int]:
    """The row's tiles in the order of the path."""
    return sorted(TILE_AT[column, row] for column in range(COLUMNS) if (column, row) in TILE_AT)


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
    pointed: int | None,
    lit: frozenset[int],
    held: frozenset[tuple[int, str]],
) -> list[Row]:
    """A row's tiles with the road between them. The road glows where `lit` tiles join.

    A `held` tile's top takes its pawn's role, so that the pawn plainly stands on it and doesn't
    hang from the tile above.
    """
    lines = [_Cells(grid) for _ in range(grid.height - 1)]
    middle = (len(lines) - 1) // 2
    tiles = tiles_in(row)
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
            on_left = place(tile)[0] == 0
            x = grid.left if on_left else grid.right
            role = "accent" if {tile, tile + 1 if up else tile - 1} <= lit else "road"
            lines[middle].put(x, ("╮╭", "╯╰")[up][on_left], role)
            for line in lines[:middle] if up else lines[middle + 1 :]:
                line.put(x, "│", role)
    for tile in tiles:
        role = "pointed" if tile == pointed else tile_role(board, tile)
        top = role if tile == pointed else dict(held).get(tile, role)
        for line, text in zip(lines, _face(board, tile, grid), strict=True):
            line.put(grid.x(tile), text, top if line is lines[0] else role)
    return [from_cells(line.cells, look) for line in lines]


def lane(
    look: Look,
    grid: Grid,
    row: int,
    pawns: Mapping[int, Sequence[tuple[str, str]]],
    notes: Mapping[int, tuple[str, str]],
) -> Row:
    """The line above a stretch: pawns, then notes, then names, as far as there is room."""
    tiles = tiles_in(row)
    standing = tuple((tile, tuple(pawns[tile])) for tile in tiles if tile in pawns)
    return _lane(look, grid, row, standing, tuple((t, notes[t]) for t in tiles if t in notes))


@lru_cache(1024)
def _lane(
    look: Look,
    grid: Grid,
    row: int,
    pawns: tuple[tuple[int, tuple[tuple[str, str], ...]], ...],
    notes: tuple[tuple[int, tuple[str, str]], ...],
) -> Row:
    line = _Cells(grid)
    tiles = tiles_in(row)
    if tiles[-1] < LAST_TILE:
        line.put(grid.left if place(tiles[-1])[0] == 0 else grid.right, "│", "road")

    def over(tile: int, length: int, nudge: int = 0) -> int:
        x = grid.x(tile) + (grid.face - length + 1) // 2 + nudge
        return max(grid.left + 1, min(x, grid.right - length))

    for tile, crowd in pawns:
        # A crowd wider than its tile leaves too few other pawns to collide with.
        size = min(3, max(grid.face // len(crowd), 1))
        for index, (glyph, role) in enumerate(crowd):
            line.put(over(tile, size * len(crowd)) + index * size, glyph.center(size), role)
    for tile, (text, role) in notes:
        for x in (over(tile, len(text)), grid.x(tile) + grid.face - len(text)):
            if line.is_clear(x, len(text)):
                line.put(x, text, role)
                break
    labels = [(LAST_TILE - 2, "the way home →", "accent")]
    if not grid.names_fit:
        labels += [(tile, short_name(card), "mystic") for tile, card in CARD_AT.items()]
    if grid.height == 2:
        labels += [(FIRST_TILE, "Start", "dim")]
    busy = dict(pawns).keys() | dict(notes).keys()
    for tile, text, role in labels:
        for nudge in (0, 1, -1, 2, -2) if tile in tiles and tile not in busy else ():
            x = over(tile, len(text), nudge)
            # A space on either side, except where the road turns.
            start, end = max(x - 1, grid.left + 1), min(x + len(text) + 1, grid.right)
            if line.is_clear(start, end - start):
                line.put(x, text, role)
                break
    return from_cells(line.cells, look)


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
        (x, y), (to_x, to_y) = place(tile), place(tile + DIRECTIONS[way])
        mark = _ARROWS[to_x - x, to_y - y]
        name, emblem = "ahead" if way == "forward" else "back", " ".join(mark * 3)
        # On a winding path an arrow's heading alone doesn't tell on from back.
        mark = mark if way == "forward" else f"!{mark}"
    elif tile in (FIRST_TILE, LAST_TILE):
        name = "Start" if tile == FIRST_TILE else "Turn"
    elif tile > HOME_TILE:
        name = "→"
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
