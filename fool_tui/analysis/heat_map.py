"""Landings, drawn on the board's own winding path."""

from collections.abc import Iterator

from rich.text import Text

from engine import Board
from engine.board import FIRST_TILE, LAST_TILE
from engine.cards import CARD_AT
from fool_tui.analysis.printing import Ink, column, step_of
from fool_tui.analysis.tally import Tally
from fool_tui.words.path import COLUMNS, ROWS, TILE_AT
from fool_tui.words.tiles import short_name

_FACE = 6
_HEATS = ("blue", "cyan", "green", "yellow", "red")


def heat_map(board: Board, tally: Tally, ink: Ink) -> Iterator[Text]:
    """Three lines for each stretch of the path: what is on a tile, its shade, and its figure."""
    most = max(tally.landings.values(), default=1)
    along, up, top_left, top_right, bottom_right, bottom_left = list(ink.road)
    for row in range(ROWS):
        labels, faces, figures = [], [], []
        for tile in (TILE_AT.get((x, row)) for x in range(COLUMNS)):
            if tile is None:
                continue
            heat = step_of(tally.landings[tile] / most, len(_HEATS))
            labels.append(Text(column(_label(board, tile), _FACE)))
            faces.append(Text.assemble(f"{tile:>2}", (ink.shades[heat] * 4, _HEATS[heat])))
            figures.append(Text(_figure(tally.per_game(tally.landings[tile])).rjust(_FACE), "dim"))
        # The path climbs at the right of the bottom row, and then at each side in turn.
        climbs_right = (ROWS - row) % 2 == 1
        climb = (up, bottom_right if climbs_right else bottom_left, " ") if row else "   "
        arrival = (" ", top_left if climbs_right else top_right, up) if row < ROWS - 1 else "   "
        lefts, rights = (arrival, climb) if climbs_right else (climb, arrival)
        indent = "" if climbs_right else " " * (_FACE + 1) * (COLUMNS - len(faces))
        lines = Text(" ").join(labels), Text(along).join(faces), Text(" ").join(figures)
        for left, line, right in zip(lefts, lines, rights, strict=True):
            yield Text.assemble(indent, left, line, right)
    key = Text(" ")
    for heat, (shade, colour) in enumerate(zip(ink.shades, _HEATS, strict=True), 1):
        key.append(shade * 2, colour)
        key.append(f" to {_figure(tally.per_game(most) * heat / len(_HEATS))}   ", "dim")
    yield key


def _figure(landings: float) -> str:
    return f"{landings:.2f}" if landings < 100 else f"{landings:.0f}"


def _label(board: Board, tile: int) -> str:
    if tile in CARD_AT:
        return short_name(CARD_AT[tile]).split()[0]
    if tile in board.footsteps:
        return f"+{board.footsteps[tile]}"
    if tile in board.arrows:
        return "ahead" if board.arrows[tile] == "forward" else "back"
    return {FIRST_TILE: "Start", LAST_TILE: "Turn"}.get(tile, "")
