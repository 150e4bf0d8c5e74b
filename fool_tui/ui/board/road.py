"""Drawing the board's tiles, and the road that joins them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment

from engine import Board
from engine.board import DIRECTIONS, FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.board.lane import lane
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.tiles import numeral, short_name

Spot = tuple[int, int]  # a line of the board, and a segment of that line

_GLOWING = {road * gap: "━" * gap for road in "─═" for gap in (1, 2)}


class Piece(NamedTuple):
    """One line of a tile's face, or a part of the road from that tile to the next."""

    x: int
    text: str
    role: str
    tile: int
    is_face: bool = False


def tile_role(board: Board, tile: int) -> str:
    if tile >= HOME_TILE:
        return "home" if tile > HOME_TILE else "world"
    return board.arrows.get(tile) or board.kind(tile)


class Road:
    """The board with nobody on it. It is drawn once, and a frame changes only a few pieces."""

    def __init__(self, board: Board, look: Look, grid: Grid) -> None:
        self._look = look
        self._faces: dict[int, list[Spot]] = defaultdict(list)  # each tile's, from the top down
        self._links: dict[int, list[Spot]] = defaultdict(list)  # the road from each to the next
        self._lines: list[Row] = []
        for row in range(grid.rows):
            self._lines.append(lane(look, grid, row, ()))
            for pieces in _pieces(board, grid, row):
                self._add_line(sorted(pieces), grid.right + 1)

    def lines(self, marked: Mapping[int, str], held: Mapping[int, str], lit: Set[int]) -> list[Row]:
        """Every line, lanes too. The road glows where `lit` tiles join.

        A `marked` tile is drawn in the role given. A `held` tile's top takes its pawn's role, so
        that the pawn plainly stands on it and doesn't hang from the tile above.
        """
        lines = list(self._lines)

        def change(spots: Iterable[Spot], role: str) -> None:
            for y, index in spots:
                lines[y] = line = list(lines[y])
                text = line[index].text
                line[index] = self._look.span(_GLOWING.get(text, text), role)

        for tile in lit:
            if tile + 1 in lit:
                change(self._links[tile], "accent")
        for tile, role in held.items():
            change(self._faces[tile][:1], role)
        for tile, role in marked.items():
            change(self._faces[tile], role)
        return lines

    def _add_line(self, pieces: list[Piece], width: int) -> None:
        line: Row = []
        end = 0
        for x, text, role, tile, is_face in pieces:
            line += [Segment(" " * (x - end))] * (x > end)
            (self._faces if is_face else self._links)[tile].append((len(self._lines), len(line)))
            line.append(self._look.span(text, role))
            end = x + len(text)
        self._lines.append(line + [Segment(" " * (width - end))] * (width > end))


road_for = lru_cache(64)(Road)


def _pieces(board: Board, grid: Grid, row: int) -> list[list[Piece]]:
    """For each line under the row's lane: its tiles, and the road between them."""
    lines: list[list[Piece]] = [[] for _ in range(grid.height - 1)]
    middle = (len(lines) - 1) // 2
    tiles = grid.tiles_in(row)
    for tile in tiles[:-1]:
        x = min(grid.x(tile), grid.x(tile + 1)) + grid.face
        text, role = ("═", "accent") if tile >= HOME_TILE else ("─", "road")
        lines[middle].append(Piece(x, text * grid.gap, role, tile))
    for tile, up in ((tiles[0], False), (tiles[-1], True)):
        if FIRST_TILE < tile < LAST_TILE:
            on_left, start = grid.place(tile)[0] == 0, tile if up else tile - 1
            x = grid.left if on_left else grid.right
            lines[middle].append(Piece(x, ("╮╭", "╯╰")[up][on_left], "road", start))
            for line in lines[:middle] if up else lines[middle + 1 :]:
                line.append(Piece(x, "│", "road", start))
    for tile in tiles:
        for line, text in zip(lines, _face(board, tile, grid), strict=True):
            line.append(Piece(grid.x(tile), text, tile_role(board, tile), tile, is_face=True))
    return lines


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
