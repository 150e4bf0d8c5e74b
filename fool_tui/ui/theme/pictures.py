"""The cards' pictures: pixels from `pictures.txt`, two to a cell."""

from functools import cache
from pathlib import Path

from rich.segment import Segment
from rich.style import Style

from engine.cards import Card
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.palettes import INKS
from fool_tui.ui.theme.rows import Row

PICTURE_WIDTH = 15
PICTURE_HEIGHT = 6
_BLANK = "."


@cache
def _pixels() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="ascii")
    pictures = [block.splitlines() for block in text.split("\n\n")]
    return {name: rows for name, *rows in pictures}


@cache
def picture(card: Card, look: Look, scale: int = 1) -> list[Row]:
    pixels = ["".join(ink * scale for ink in row) for row in _pixels()[card.name]]
    pixels = [row for row in pixels for _ in range(scale)]
    return [
        list(Segment.simplify(_cell(*pair, look) for pair in zip(upper, lower, strict=True)))
        for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
    ]


def _cell(upper: str, lower: str, look: Look) -> Segment:
    night = look["night"]
    if upper == lower == _BLANK:
        return Segment(" ", night)

    def colour(ink: str) -> str:
        return INKS[ink][look.depth == "16"]

    ink = lower if upper == _BLANK else upper
    if look.depth == "none":
        return Segment(INKS[ink][2])
    style = night + Style(color=colour(ink))
    if not look.unicode:
        return Segment(INKS[ink][2], style)
    if upper == lower:
        return Segment(" ", Style(bgcolor=colour(ink)))
    if _BLANK in (upper, lower):
        return Segment("▄" if upper == _BLANK else "▀", style)
    return Segment("▀", style + Style(bgcolor=colour(lower)))
