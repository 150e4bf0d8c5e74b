"""How to read the board."""

from rich.segment import Segment
from textual.geometry import Size

from fool_tui.ui.theme.glyphs import PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.omens import OMEN_MARKS

_SIGNS = [
    (f" 29{OMEN_MARKS['help']}", "help", "a card that helps you"),
    (f" 64{OMEN_MARKS['harm']}", "harm", "a card that harms you"),
    (f" 43{OMEN_MARKS['twist']}", "twist", "a twist: it may do either"),
    (f" 49{OMEN_MARKS['death']}", "death", "Death: back to tile 1"),
    (" →→ ", "good", "an arrow on: throw one die"),
    (" !← ", "bad", "an arrow back: throw one die"),
    (" 86 ", "accent", "reach it first, and turn back"),
    (f" 82{OMEN_MARKS['help']}", "world", "then stop here to win"),
    (" +4 ", "good", "a footstep: 4 more tiles"),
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
