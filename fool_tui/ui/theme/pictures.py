"""The cards' pictures in the terminal, two pixels to a cell."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style

from engine.cards import Card
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.pictures import BLANK, INKS, pixels
from fool_tui.words.tiles import numeral

PICTURE_WIDTH, PICTURE_HEIGHT = 15, 6
ICON_WIDTH, ICON_HEIGHT = 9, 3


@lru_cache(256)
def picture(
    card: Card, look: Look, width: int = PICTURE_WIDTH, height: int = PICTURE_HEIGHT
) -> list[Row]:
    """The card's icon, its picture, or that at twice the size, cut or padded to fit."""
    if height <= ICON_HEIGHT and (look.depth == "none" or not look.unicode):
        # So few letters make no picture, so the card shows its numeral.
        rule = "─" * (width - 2)
        frame = f"╭{rule}╮", f"│{numeral(card):^{width - 2}}│", f"╰{rule}╯"
        return [[look.span(line, "night")] for line in frame]
    scale, drawn = max(height // PICTURE_HEIGHT, 1), pixels(card, small=height <= ICON_HEIGHT)
    rows = ["".join(ink * scale for ink in row) for row in drawn for _ in range(scale)]
    top, left = len(rows) // 2 - height, max(len(rows[0]) - width, 0) // 2
    cut = [row[left : left + width].center(width, BLANK) for row in rows[top : top + 2 * height]]
    return [
        list(Segment.simplify(_cell(*pair, look) for pair in zip(upper, lower, strict=True)))
        for upper, lower in zip(cut[::2], cut[1::2], strict=True)
    ]


def _cell(upper: str, lower: str, look: Look) -> Segment:
    night = look["night"]
    if upper == lower == BLANK:
        return Segment(" ", night)

    def colour(ink: str) -> str:
        return INKS[ink][look.depth == "16"]

    ink = lower if upper == BLANK else upper
    if look.depth == "none":
        return Segment(INKS[ink][2])
    style = night + Style(color=colour(ink))
    if not look.unicode:
        return Segment(INKS[ink][2], style)
    if upper == lower:
        return Segment(" ", Style(bgcolor=colour(ink)))
    if BLANK in (upper, lower):
        return Segment("▄" if upper == BLANK else "▀", style)
    return Segment("▀", style + Style(bgcolor=colour(lower)))
