"""The fewest bytes that turn what a terminal shows into what it should show.

Textual resends every region that was touched, and keeps each style's escape codes for the whole
process, at the colour depth of whichever app drew it first. This sends only what differs, at one
terminal's own depth, and any number of frames can be drawn between two sendings.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import ne, or_

from rich.cells import split_graphemes
from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

from engine.text import is_control

Pen = tuple[str, str, str]  # SGR codes for the attributes, the ink and the paper
Pens = Callable[[Style | None], Pen]

_NO_STYLE = Style.null()
_PLAIN: Pen = ("", "39", "49")
_ATTRIBUTES = {
    "bold": "1",
    "dim": "2",
    "italic": "3",
    "underline": "4",
    "reverse": "7",
    "strike": "9",
}
_TAIL = ""  # the second cell of a wide character
_SHORT_GAP = 2  # so few cells cost less to write again than to jump
_DIFFERENCES = re.compile(rb"\x01+(?:\x00{1,%d}\x01+)*" % _SHORT_GAP)


class CellRow:
    __slots__ = ("cells", "pens")

    def __init__(self, cells: list[str], pens: list[Pen]) -> None:
        self.cells, self.pens = cells, pens


class Painter:
    def __init__(self) -> None:
        self._width = 0
        self._wanted: list[CellRow] = []
        self._shown: dict[int, CellRow] = {}
        self._touched: set[int] = set()

    def resize(self, width: int, height: int) -> None:
        if (width, height) != (self._width, len(self._wanted)):
            self._width = width
            self._wanted = [CellRow([" "] * width, [_PLAIN] * width) for _ in range(height)]
            self.forget()

    def forget(self) -> None:
        """The terminal may show anything now, so all of it is to be sent."""
        self._shown.clear()
        self._touched = set(range(len(self._wanted)))

    def draw(self, x: int, y: int, segments: Iterable[Segment], pen_of: Pens) -> None:
        cells: list[str] = []
        pens: list[Pen] = []
        for text, style, _ in segments:
            more = text if text.isascii() and text.isprintable() else _cells_of(text)
            cells += more
            pens += [pen_of(style)] * len(more)
        end = min(x + len(cells), self._width)
        if y >= len(self._wanted) or x >= end:
            return
        row = self._wanted[y]
        # Half of a wide character can't stay.
        if row.cells[x] == _TAIL:
            row.cells[x - 1] = " "
        if end < self._width and row.cells[end] == _TAIL:
            row.cells[end] = " "
        row.cells[x:end], row.pens[x:end] = cells[: end - x], pens[: end - x]
        self._touched.add(y)

    def changes(self) -> str:
        """What to send, which from now on counts as shown."""
        parts: list[str] = []
        pen: Pen | None = None
        for y in sorted(self._touched):
            row, cursor = self._wanted[y], None
            for x, text, wanted, width in _runs(row, _stale_spans(row, self._shown.get(y))):
                if cursor != x:
                    jump = f"{y + 1};{x + 1}H" if cursor is None else f"{x - cursor}C"
                    parts.append(f"\x1b[{jump}")
                if wanted != pen and (text.strip(" ") or not _same_blank(pen, wanted)):
                    parts.append(_switch(pen, wanted))
                    pen = wanted
                if width is None and _is_doubtful(row, x):  # it may not cover its second cell
                    parts.append(f"  \x1b[{y + 1};{x + 1}H")
                parts.append(text)
                cursor = width and x + width
            # In place, since the garbage collector would look through each new list twice.
            shown = self._shown.get(y) or self._shown.setdefault(y, CellRow([], []))
            shown.cells[:], shown.pens[:] = row.cells, row.pens
        self._touched.clear()
        return "".join(parts) + "\x1b[m" if parts else ""


def _runs(
    row: CellRow, spans: Iterable[tuple[int, int]]
) -> Iterator[tuple[int, str, Pen, int | None]]:
    """Text in one pen: its place, and its width unless terminals disagree on that."""
    cells, pens = row.cells, row.pens
    for x, end in spans:
        if _is_simple(cells[x : end + 1]):
            for pen, same in groupby(pens[x:end]):
                width = len(list(same))
                yield x, "".join(cells[x : x + width]), pen, width
                x += width
            continue
        for at in range(x, end):
            if cells[at] != _TAIL:
                yield at, cells[at], pens[at], 1 if _is_simple(cells[at : at + 2]) else None


def _is_simple(cells: list[str]) -> bool:
    """Whether each is one character that is one column wide."""
    return _TAIL not in cells and len("".join(cells)) == len(cells)


def _is_doubtful(row: CellRow, x: int) -> bool:
    """Chinese, Japanese and Korean letters are surely wide. Emoji are not, on every terminal."""
    cell = row.cells[x]
    return row.cells[x + 1 : x + 2] == [_TAIL] and not (len(cell) == 1 and cell.isalpha())


def _stale_spans(wanted: CellRow, shown: CellRow | None) -> Iterator[tuple[int, int]]:
    cells, pens = wanted.cells, wanted.pens
    if shown is None:
        yield 0, len(cells)
        return
    if cells == shown.cells and pens == shown.pens:
        return
    start = end = -1
    differ = bytes(map(or_, map(ne, cells, shown.cells), map(ne, pens, shown.pens)))

    def looks_same(x: int) -> bool:
        blank = cells[x] == shown.cells[x] == " "
        return not differ[x] or (blank and _same_blank(pens[x], shown.pens[x]))

    for found in _DIFFERENCES.finditer(differ):
        first, last = max(found.start(), end), found.end()
        while first < last and looks_same(first):
            first += 1
        while first < last and looks_same(last - 1):
            last -= 1
        if first >= last:
            continue
        first, last = _phrase_at(cells, first)[0], _phrase_at(cells, last - 1)[1]
        if max(map(len, cells[first:last] + shown.cells[first:last])) > 1:
            last = len(cells)  # a terminal may draw a joined emoji's parts over the next cells
        if end < 0:
            start = first
        elif first > end + _SHORT_GAP:
            yield start, end
            start = first
        end = last
    if end >= 0:
        yield start, end


def _phrase_at(cells: list[str], x: int) -> tuple[int, int]:
    """Words go out whole and with their neighbours, for whatever reads the stream as text."""
    first, last = x - (cells[x] == _TAIL), x + 1
    if cells[x].isalpha():
        while first and _joins(cells, first - 1, -1):
            first -= 1
        while last < len(cells) and _joins(cells, last, 1):
            last += 1
    return first, last


def _joins(cells: list[str], x: int, way: int) -> bool:
    if cells[x] == " " and 0 <= x + way < len(cells):
        x += way
    return cells[x].isalpha()


def _same_blank(one: Pen | None, other: Pen) -> bool:
    """A space has no ink, unless it is underlined, reversed or struck out."""
    return one is not None and one[2] == other[2] and one[0] in ("", "1") and other[0] in ("", "1")


@lru_cache(maxsize=4096)
def _switch(old: Pen | None, new: Pen) -> str:
    if old is None or (old[0] and old[0] != new[0]):
        return _sgr(
            ["0", *(code for code, plain in zip(new, _PLAIN, strict=True) if code != plain)]
        )
    return _sgr([code for code, was in zip(new, old, strict=True) if code != was])


def _sgr(codes: list[str]) -> str:
    return f"\x1b[{';'.join(codes)}m"


@lru_cache(maxsize=64)
def pens_for(depth: ColorSystem | None, ground: Style = _NO_STYLE) -> Pens:
    """What gives each style's pen, when it is laid over the ground."""

    @lru_cache(maxsize=2048)
    def pen_of(own: Style | None) -> Pen:
        style = ground + own
        attributes = ";".join(code for name, code in _ATTRIBUTES.items() if getattr(style, name))
        return attributes, _codes(style.color, depth, True), _codes(style.bgcolor, depth, False)

    return pen_of


@lru_cache(maxsize=2048)
def _codes(colour: Color | None, depth: ColorSystem | None, ink: bool) -> str:
    if colour is None or depth is None:
        return _PLAIN[1 if ink else 2]
    return ";".join(colour.downgrade(depth).get_ansi_codes(ink))


@lru_cache(maxsize=4096)
def _cells_of(text: str) -> tuple[str, ...]:
    cells: list[str] = []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            cells.append("".join(char for char in text[start:end] if not is_control(char)) or " ")
            cells += [_TAIL] * (width - 1)
    return tuple(cells)
