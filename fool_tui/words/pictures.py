"""The cards' pixel art, for the terminal and the web page to draw."""

from functools import cache
from pathlib import Path

from engine.cards import Card

BLANK = "."

# Each ink in full colour, in 16 colours, and as a character.
INKS = {
    "w": ("#f5f0ff", "bright_white", "#"),
    "e": ("#9a94b0", "white", "="),
    "k": ("#4a4266", "bright_black", ":"),
    "y": ("#ffd45e", "bright_yellow", "*"),
    "o": ("#f08a3c", "yellow", "+"),
    "r": ("#e0475b", "bright_red", "%"),
    "s": ("#f5c9a0", "white", "o"),
    "n": ("#96623a", "yellow", "|"),
    "g": ("#55b86a", "green", '"'),
    "c": ("#7fdcf0", "bright_cyan", "~"),
    "b": ("#4468d8", "bright_blue", "x"),
    "p": ("#9a5fe0", "magenta", "&"),
}


def pixels(card: Card, small: bool = False) -> list[str]:
    """The card's picture, 15 by 12 or a `small` 9 by 6. A character is a key of INKS, or BLANK."""
    return _pictures("icons.txt" if small else "pictures.txt")[card.name]


@cache
def _pictures(file: str) -> dict[str, list[str]]:
    text = Path(__file__).with_name(file).read_text(encoding="ascii")
    blocks = [block.splitlines() for block in text.split("\n\n")]
    return {name: rows for name, *rows in blocks}
