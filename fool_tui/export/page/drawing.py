"""The shapes on the page, as SVG coordinates: the road, its tiles, the pictures and the chart."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine import Board
from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, Card
from fool_tui.words.path import COLUMNS, ROWS, place
from fool_tui.words.pictures import INKS, pixels

_PITCH_X, _PITCH_Y = 102, 114
_MARGIN_X, _MARGIN_Y = 92, 96
_SWAY = 11  # how far a row of the road rises and falls
_BEND = 72  # how far outside the last column a bend's control points lie
BOARD_SIZE = (2 * _MARGIN_X + (COLUMNS - 1) * _PITCH_X, 2 * _MARGIN_Y + (ROWS - 1) * _PITCH_Y - 16)
CHART_SIZE = (1000, 200)
_MOST_POINTS = 250  # on a line of the chart


class Tile(NamedTuple):
    number: int
    x: int
    y: int
    kind: str
    card: Card | None
    leftward: bool  # whether its arrow points left on the page


def centre(tile: int) -> tuple[int, int]:
    column, row = place(tile)
    sway = _SWAY * math.sin(column * 2 * math.pi / 5 + row * 0.5)
    return _MARGIN_X + column * _PITCH_X, round(_MARGIN_Y + row * _PITCH_Y + sway)


def road(first: int = FIRST_TILE, last: int = LAST_TILE) -> str:
    """A path with one curve from each tile to the next, so that the script can cut out a walk."""
    path = "M{} {}".format(*centre(first))
    for tile in range(first, last):
        (x, y), (to_x, to_y) = centre(tile), centre(tile + 1)
        if x == to_x:
            pull = push = _BEND if place(tile)[0] else -_BEND
        else:
            pull, push = (to_x - x) // 2, (x - to_x) // 2
        path += f"C{x + pull} {y} {to_x + push} {to_y} {to_x} {to_y}"
    return path


def tiles(board: Board) -> Iterator[Tile]:
    for number in range(FIRST_TILE, LAST_TILE + 1):
        way = board.arrows.get(number)
        kind = "home" if number > HOME_TILE else way or board.kind(number)
        row_runs_left = (ROWS - 1 - place(number)[1]) % 2 == 1
        leftward = row_runs_left == (way == "forward")
        yield Tile(number, *centre(number), kind, CARD_AT.get(number), leftward)


def strokes(card: Card) -> dict[str, str]:
    """The card's picture as a path for each colour, to be drawn with a pen one pixel wide."""
    paths: defaultdict[str, str] = defaultdict(str)
    for y, row in enumerate(pixels(card)):
        for run in re.finditer(r"(\w)\1*", row):
            paths[INKS[run[1]][0]] += f"M{run.start()} {y}h{len(run[0])}"
    return paths


def chart_top(chances: Sequence[Sequence[float]]) -> int:
    """The percentage at the top of the chart. The win's 100% would flatten all before it."""
    highest = max((max(step) for step in chances if max(step) < 1), default=1)
    return min(20 * math.ceil(highest * 5 + 0.1), 100)


def chart_lines(chances: Sequence[Sequence[float]]) -> list[str]:
    """A path for each seat."""
    (width, height), count, top = CHART_SIZE, len(chances) - 1, chart_top(chances)
    numbers = [*range(0, count, math.ceil(count / _MOST_POINTS) or 1), count]
    places = [(round(width * n / count), n) for n in numbers] if count else [(0, 0), (width, 0)]
    paths = []
    for line in zip(*chances, strict=True):
        points = [(x, round(height * max(1 - 100 * line[n] / top, 0))) for x, n in places]
        moves = (f"{to_x - x} {to_y - y}" for (x, y), (to_x, to_y) in pairwise(points))
        paths.append(f"M0 {points[0][1]}l{' '.join(moves)}".replace(" -", "-"))
    return paths
