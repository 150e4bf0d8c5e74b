"""The cards' pictures in the terminal, two pixels to a cell."""

from functools import cache, lru_cache

from rich.segment import Segment
from rich.style import Style

from engine.cards import Card
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row
from fool_tui.words.pictures import BLANK, INKS, pixels
from fool_tui.words.tiles import numeral

PICTURE_WIDTH = 15
PICTURE_HEIGHT = 6
ICON_HEIGHT = 3


@cache
def picture(card: Card, look: Look, scale: int = 1) -> list[Row]:
    rows = ["".join(ink * scale for ink in row) for row in pixels(card)]
    return _drawn([row for row in rows for _ in range(scale)], look)


@lru_cache(256)
def miniature(card: Card, look: Look, width: int, height: int) -> list[Row]:
    """The middle of the picture, or of its icon, cut or padded to this size."""
    if height <= ICON_HEIGHT and (look.depth == "none" or not look.unicode):
        # So few letters make no picture, so the card shows its numeral.
        rule = "─" * (width - 2)
        frame = f"╭{rule}╮", f"│{numeral(card):^{width - 2}}│", f"╰{rule}╯"
        return [[look.span(line, "night")] for line in frame]
    rows = pixels(card, small=height <= ICON_HEIGHT)
    top, left = len(rows) // 2 - height, max(len(rows[0]) - width, 0) // 2
    cut = [row[left : left + width].center(width, BLANK) for row in rows[top : top + 2 * height]]
    return _drawn(cut, look)


def _drawn(rows: list[str], look: Look) -> list[Row]:
    return [
        list(Segment.simplify(_cell(*pair, look) for pair in zip(upper, lower, strict=True)))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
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
