"""How to read the board."""

from rich.segment import Segment

from fool_tui.ui.theme.glyphs import ARCANA_MARK, PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.painted import Painted

_SIGNS = [
    (f" 64{ARCANA_MARK}", "arcana", "an Arcana: its card acts"),
    ("31+4", "footstep", "a footstep: 4 more tiles"),
    (" 10→", "forward", "an arrow on: throw one die"),
    ("54!←", "backward", "an arrow back: throw one die"),
    (" 84 ", "home", "the way home, from 86"),
    (f" 82{ARCANA_MARK}", "world", "stop here homeward to win"),
    (" 17%", "good", "chance of landing there"),
    (f"  {SHIELD} ", "good", "a shield against one penalty"),
    (" 12»", "dim", "on tile 12, going out"),
    (" 85«", "accent", "on tile 85, coming home"),
]


class Legend(Painted):
    DEFAULT_CSS = "Legend { height: 6; }"

    def paint(self, width: int, height: int) -> list[Row]:
        look = self.look
        cells = [
            fit([look.span(sign, role), Segment(f" {meaning}")], width // 2)
            for sign, role, meaning in _SIGNS
        ]
        pawns: Row = []
        for seat, (name, glyph) in enumerate(list(PAWN_GLYPHS.items())[:6]):
            pawns += [look.span(f" {glyph} ", f"pawn{seat}"), look.span(f" {name}  ", "dim")]
        return [left + right for left, right in zip(cells[::2], cells[1::2], strict=True)] + [pawns]
