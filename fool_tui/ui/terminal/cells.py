"""Styled text as a terminal holds it: a character and a pen for each cell.

Both are kept in strings, which are quick to cut and compare, and which the garbage collector never
looks through. A server has a screenful for every guest.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import count
from operator import mul

from rich.cells import split_graphemes
from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

from engine.text import is_control

Pen = str  # one character, which stands for its CODES
Pens = Callable[[Style | None], Pen]
Cells = tuple[str, str, tuple[str, ...]]  # the text, the pens, and each CLUSTER's characters

# No text has control characters, so they can mark the cells that hold something else.
TAIL = "\0"  # the second cell of a wide character
CLUSTER = "\1"  # more than 16 bits, such as a letter with a separate accent, or an emoji
PLAIN_CODES = ("", "39", "49")
CODES: dict[Pen, tuple[str, str, str]] = {}  # SGR, for the attributes, the ink and the paper

_NO_STYLE = Style.null()
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}
_NUMBERS = count()
_MOST_STYLES = 2048

# Latin letters, and the signs that we draw with. Other text is measured the slow way.
fills_a_cell_each = re.compile(
    r"[ -~\xa1-\xac\xae-\u024f\u2010-\u2027\u2190-\u22ff\u2500-\u25fa★✦]*"
).fullmatch


@lru_cache(64)
def pens_for(depth: ColorSystem | None, ground: Style = _NO_STYLE) -> Pens:
    """Each style's pen at one colour depth, when it is laid over the ground."""
    return lru_cache(_MOST_STYLES)(lambda style: _pen_for(ground + style, depth))


def cells_of(segments: Iterable[Segment], pens: Pens) -> Cells:
    texts, styles, _ = tuple(zip(*segments, strict=True)) or ((), (), ())
    text, clusters = "".join(texts), ()
    if not fills_a_cell_each(text):
        texts, found = zip(*map(_split, texts), strict=True)
        text, clusters = "".join(texts), sum(found, ())
    return text, "".join(map(mul, map(pens, styles), map(len, texts))), clusters


def blank(width: int) -> Cells:
    return " " * width, _pen(PLAIN_CODES) * width, ()


def laid_over(row: Cells, x: int, cells: Cells) -> Cells:
    """The row with these cells from `x` on, as far as it has room."""
    text, pens, clusters = row
    room = len(text) - x
    new = cells[0][:room]
    end = x + len(new)
    before, after = text[:x], text[end:]
    # Half of a wide character can't stay.
    if text[x] == TAIL:
        before = f"{before[:-1]} "
    if after[:1] == TAIL:
        after = f" {after[1:]}"
    if clusters or cells[2]:
        last = clusters[len(clusters) - after.count(CLUSTER) :]
        clusters = clusters[: before.count(CLUSTER)] + cells[2][: new.count(CLUSTER)] + last
    return f"{before}{new}{after}", f"{pens[:x]}{cells[1][:room]}{pens[end:]}", clusters


def _pen_for(style: Style, depth: ColorSystem | None) -> Pen:
    attributes = ";".join(code for name, code in _ATTRIBUTES.items() if getattr(style, name))
    return _pen((attributes, _codes(style.color, depth, True), _codes(style.bgcolor, depth, False)))


@cache  # styles come from the themes alone, so they are few
def _pen(codes: tuple[str, str, str]) -> Pen:
    CODES[pen := chr(next(_NUMBERS))] = codes
    return pen


def _codes(colour: Color | None, depth: ColorSystem | None, ink: bool) -> str:
    if colour is None or depth is None:
        return PLAIN_CODES[1 if ink else 2]
    return ";".join(colour.downgrade(depth).get_ansi_codes(ink))


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[str, tuple[str, ...]]:
    cells, clusters = "", []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            cell = "".join(char for char in text[start:end] if not is_control(char)) or " "
            if len(cell) > 1 or cell > "\uffff":
                clusters.append(cell)
                cell = CLUSTER
            cells += cell + TAIL * (width - 1)
    return cells, tuple(clusters)
