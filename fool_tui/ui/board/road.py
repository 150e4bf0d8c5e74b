"""The board with nobody on it: the road, its tiles and the cards' names."""

from copy import copy
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from engine import Board
from engine.board import DIRECTIONS, FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, DEATH, Card
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.theme.look import NAME_ROLES, Look, card_role
from fool_tui.ui.theme.pictures import picture
from fool_tui.ui.theme.rows import Row
from fool_tui.words.tiles import OMEN_MARKS, omen_of, short_name

Spot = tuple[int, int]  # a column and a line

DOT = "•"  # a plain tile, where there is no room for its number
_SIGN = f"{LAST_TILE} first, then {HOME_TILE}"
_WIDEST_TILE = 7


class Canvas:
    """Styled characters, each one column wide. A `layer` costs only the lines that it changes."""

    def __init__(self, width: int, height: int) -> None:
        self._texts = [" " * width] * height
        self._styles: list[tuple[Style | None, ...]] = [(None,) * width] * height
        self._rows: list[Row | None] = [None] * height

    def layer(self) -> "Canvas":
        layer = copy(self)
        layer._texts, layer._styles = list(self._texts), list(self._styles)
        layer._rows = list(self._rows)
        return layer

    def put(self, x: int, y: int, text: str, style: Style | None) -> None:
        """Whatever falls outside is left out."""
        if not 0 <= y < len(self._texts):
            return
        line, styles, start = self._texts[y], self._styles[y], max(x, 0)
        text = text[start - x : max(len(line) - x, 0)]
        end = start + len(text)
        self._texts[y] = line[:start] + text + line[end:]
        self._styles[y] = styles[:start] + (style,) * len(text) + styles[end:]
        self._rows[y] = None

    def write(self, x: int, y: int, text: str, ink: Style) -> None:
        """As `put`, but where the ink brings no ground, the one that is there stays."""
        if 0 <= y < len(self._texts) and 0 <= x < len(self._texts[y]):
            under = self._styles[y][x]
            self.put(x, y, text, under.background_style + ink if under else ink)

    def read(self, x: int, y: int, width: int) -> str:
        return self._texts[y][x : x + width]

    def rows(self) -> list[Row]:
        return [row or self._row(y) for y, row in enumerate(self._rows)]

    def _row(self, y: int) -> Row:
        row, x = [], 0
        for style, run in groupby(self._styles[y]):
            end = x + len(list(run))
            row.append(Segment(self._texts[y][x:end], style))
            x = end
        self._rows[y] = row
        return row


class Face(NamedTuple):
    """The part of a tile that lights up, and the sign of what the tile does."""

    x: int
    y: int
    width: int
    role: str
    mark: str


class Road:
    """It is drawn once, and each frame is a layer over it."""

    def __init__(self, look: Look, grid: Grid) -> None:
        self._look, self._grid = look, grid
        self.canvas = Canvas(grid.right + 1, grid.lines)
        self.faces: dict[int, Face] = {}
        self.named: set[Spot] = set()  # nothing else may be drawn there
        self.covered: set[Spot] = set()  # where the road doesn't show
        self.links = {tile: self._link(tile) for tile in range(FIRST_TILE, LAST_TILE)}
        for tile in self.links:
            self._pave(tile)
        for card in sorted(CARD_AT.values(), key=lambda card: -len(short_name(card))):
            name, role = card.name.upper() if card == DEATH else short_name(card), card_role(card)
            if grid.pictured:
                self._draw_card(card)
                self.faces[card.tile] = self._label(card.tile, name.center(grid.face), role)
            else:
                self._label(card.tile, name, NAME_ROLES[role])
        self._label(FIRST_TILE, "Start →", "dim")
        self._label(HOME_TILE + 2, _SIGN, "accent", apart=2)
        self.canvas.rows()

    def with_tiles(self, board: Board) -> "Road":
        """All boards share the road and the pictures, so that the editor's keys stay quick."""
        road = copy(self)
        road.canvas, road.faces, road.covered = self.canvas.layer(), {**self.faces}, {*self.covered}
        for tile in range(FIRST_TILE, LAST_TILE + 1):
            if tile not in self.faces:
                road._draw_tile(board, tile)
        road.canvas.rows()
        return road

    def _link(self, tile: int) -> dict[Spot, str]:
        """The middle of the road, as a line from this tile to the next."""
        grid = self._grid
        (x, y), (to_x, to_y) = grid.middle(tile), grid.middle(tile + 1)
        if y == to_y:
            beyond = grid.face // 2 if to_x > x else -(grid.face // 2)  # at the road's two ends
            x -= beyond if tile == FIRST_TILE else 0
            to_x += beyond if tile + 1 == LAST_TILE else 0
            return {(each, y): "─" for each in range(min(x, to_x), max(x, to_x) + 1)}
        edge, corners = (grid.left, "╰╭") if grid.place(tile)[0] == 0 else (grid.right, "╯╮")
        across = range(min(x, edge), max(x, edge) + 1)
        link = {(each, line): "─" for line in (y, to_y) for each in across}
        link |= {(edge, line): "│" for line in range(to_y, y)}
        return link | {(edge, y): corners[0], (edge, to_y): corners[1]}

    def _pave(self, tile: int) -> None:
        """A broad band between pictures, if there are quiet colours for one; otherwise a line."""
        look, grid, put, last = self._look, self._grid, self.canvas.put, tile >= HOME_TILE
        for (y, line), run in groupby(self.links[tile].items(), lambda at: (at[0][1], at[1])):
            columns = [x for (x, _), _ in run]
            x, length = columns[0], len(columns)
            if not (look.has_shades and grid.pictured):
                drawn = "═" if last and line == "─" else line
                put(x, y, drawn * length, look["accent" if last else "road"])
                continue
            band = look["home" if last else "plain"]
            if line == "│":
                x, length = x if x == grid.left else x - 3, 4
            put(x, y, " " * length, band)
            if line == "─":
                put(x, y - 1, "▄" * length, band.from_color(band.bgcolor))
                put(x, y + 1, "▀" * length, band.from_color(band.bgcolor))

    def _draw_tile(self, board: Board, tile: int) -> None:
        grid = self._grid
        mark, role = "", "accent" if tile > HOME_TILE else "dim"
        if card := CARD_AT.get(tile):
            mark, role = OMEN_MARKS[omen_of(card)], card_role(card)
        elif steps := board.footsteps.get(tile):
            mark, role = f"+{steps}", "good"
        elif way := board.arrows.get(tile):
            mark = grid.heading(tile, DIRECTIONS[way])
            # On a winding path an arrow's heading alone doesn't tell on from back.
            mark, role = (mark * 2, "good") if way == "forward" else (f"!{mark}", "bad")
        width = min(grid.face, _WIDEST_TILE)
        # Where numbers would crowd each other, the cards and the road's ends are the milestones.
        numbered = width > 5 or card or tile == FIRST_TILE or tile > HOME_TILE
        parts = [str(tile), mark] if numbered else [mark or DOT]
        if card == DEATH:
            parts.insert(0, mark)
        text = (" " if width > 5 else "").join(parts).strip()
        middle, y = grid.middle(tile)
        x = middle - width // 2
        self.faces[tile] = Face(x, y, width, role, mark)
        if card:
            self._cover(x, y, text.rjust((width + len(text) + 1) // 2).ljust(width), role)
        else:
            text = f" {text} " if mark and len(text) + 2 <= width else text
            self._cover(x + (width - len(text) + 1) // 2, y, text, role)

    def _draw_card(self, card: Card) -> None:
        """Its picture, with its number and its mark in the corners."""
        grid, look = self._grid, self._look
        left, top = grid.x(card.tile), grid.name_line(card.tile) + 1
        for y, row in enumerate(picture(card, look, grid.face, grid.picture_height), top):
            self._cover(x := left, y, " " * grid.face, "night")
            for text, style, _ in row:
                self.canvas.put(x, y, text, style)
                x += len(text)
        self._cover(left, top, str(card.tile), "night")
        self._cover(left + grid.face - 1, top, OMEN_MARKS[omen_of(card)], "night")

    def _label(self, tile: int, text: str, role: str, apart: int = 1) -> Face:
        """As near over the tile as other names, and the road where it climbs, leave room for."""
        grid, width = self._grid, len(text)
        y, wanted = grid.name_line(tile), grid.middle(tile)[0] - width // 2
        climbs_left = grid.place(grid.tiles_in(grid.place(tile)[1])[-1])[0] == 0
        first = grid.left + 1 if climbs_left else grid.left
        places = range(first, first + grid.right - grid.left - width + 1)
        for x in sorted(places, key=lambda x: abs(x - wanted)):
            if self.named.isdisjoint((each, y) for each in range(x - apart, x + width + apart)):
                self._cover(x, y, text, role)
                self.named |= {(x + n, y) for n in range(width)}
                return Face(x, y, width, role, "")
        return Face(wanted, y, 0, role, "")

    def _cover(self, x: int, y: int, text: str, role: str) -> None:
        self.canvas.write(x, y, text, self._look[role])
        self.covered |= {(x + n, y) for n in range(len(text))}


_bare_road = lru_cache(16)(Road)


@lru_cache(32)
def road_for(board: Board, look: Look, grid: Grid) -> Road:
    return _bare_road(look, grid).with_tiles(board)
