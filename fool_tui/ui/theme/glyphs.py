"""The characters that we draw with, and what becomes of them on an ASCII terminal."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

PAWN_GLYPHS = {
    "coin": "●",
    "thimble": "▲",
    "gem": "◆",
    "stamp": "■",
    "star": "★",
    "ring": "○",
    "top": "▼",
    "clasp": "§",
}
ARCANA_MARK = "✦"
SHIELD = "◈"
BRAILLE = 0x2800

_ASCII = str.maketrans(
    "●▲◆■★○▼§✦◈←→↑↓‹›«»►◄·•…–×≈†━═│┃║▌▏▕░▒▖▝",
    "@AX#&OV$*S<>^v<><>><.o~-x~+==||||||.:.'",
)


class AsciiFilter(LineFilter):
    """Applied to all that is drawn, so widgets, Textual's own too, need only one set of glyphs.

    People's text is left alone unless the terminal is `ascii_only`.
    """

    def __init__(self, ascii_only: bool) -> None:
        super().__init__()
        self._ascii_only = ascii_only

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment
            if segment.text.isascii()
            else Segment("".join(_plain(c, self._ascii_only) for c in segment.text), segment.style)
            for segment in segments
        ]


@lru_cache(4096)
def _plain(char: str, ascii_only: bool) -> str:
    """The character's stand-in, of the same width."""
    if (char := char.translate(_ASCII)).isascii():
        return char
    name = unicodedata.name(char, "")
    if name.startswith("BOX DRAWINGS"):
        return "+" if " AND " in name else "|" if "VERTICAL" in name else "-"
    if "▀" <= char <= "▟":
        return "#" if char == "█" else " "
    if name.startswith("BRAILLE"):
        dots = ord(char) - BRAILLE
        return "'" if dots & 0x09 else "-" if dots & 0x36 else "_" if dots else " "
    if not ascii_only:
        return char
    base = unicodedata.normalize("NFD", char)[0]
    return (base if base.isascii() else "?") * cell_len(char)
