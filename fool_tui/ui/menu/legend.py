"""How to read the board."""

from rich.segment import Segment
from textual.geometry import Size

from fool_tui.ui.theme.glyphs import ARCANA_MARK, PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.painted import Painted

_SIGNS = [
    (f" 64{ARCANA_MARK}", "arcana", "an Arcana: its card acts"),
    ("31+4", "footstep", "a footstep: 4 more tiles"),
    (" 10→", "forward", "an arrow on: throw one die"),
    ("54!←", "backward", "an arrow back: throw one die"),
    (" 86 ", "home", "reach it first, and turn back"),
    (f" 82{ARCANA_MARK}", "world", "then stop here to win"),
    (" 17%", "good", "chance of landing there"),
    (f"  {SHIELD} ", "good", "a shield against one penalty"),
    ("  1 ", "offer", "on offer: press 1, or click it"),
    ("  ●→", "pawn0", "its heading, on the last tiles"),
]
_COLUMN = 37


class Legend(Painted):
    DEFAULT_CSS = "Legend { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.paint(width, 0))

    def paint(self, width: int, height: int) -> list[Row]:
        return legend(self.look, width)


def legend(look: Look, width: int) -> list[Row]:
    across = 2 if width >= 2 * _COLUMN else 1
    cells = [
        fit([look.span(sign, role), Segment(f" {meaning}")], width // across)
        for sign, role, meaning in _SIGNS
    ]
    pawns = [
        [look.span(f" {glyph} ", f"pawn{colour}"), look.span(f" {name:<8}", "dim")]
        for colour, (name, glyph) in enumerate(list(PAWN_GLYPHS.items())[:6])
    ]
    return [*_in_rows(cells, across), *_in_rows(pawns, 3 * across)]


def _in_rows(cells: list[Row], across: int) -> list[Row]:
    starts = range(0, len(cells), across)
    return [[part for cell in cells[start : start + across] for part in cell] for start in starts]
