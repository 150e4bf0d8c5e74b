"""The fewest bytes that turn what a terminal shows into what it should show.

Textual resends every region that was touched, and keeps each style's escape codes for the whole
process, at the colour depth of whichever app drew it first. This sends only what differs, at one
terminal's own depth, and any number of frames can be drawn between two sendings.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from operator import ne

from rich.segment import Segment

from fool_tui.ui.terminal.cells import (
    CLUSTER,
    CODES,
    PLAIN_CODES,
    TAIL,
    Cells,
    Pen,
    Pens,
    blank,
    cells_of,
    laid_over,
)

# These give a terminal to the app, and give it back: the alternate screen, no cursor, no wrapping,
# bracketed paste, and the mouse. The kitty keyboard protocol is left off: we need none of it, and
# terminals handle layouts better without it.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1003h\x1b[?1006h"
LEAVE = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[m\x1b[?1049l\x1b[?25h"
_SHORT_GAP = 2  # so few cells cost less to write again than to jump
_DIFFERENCES = re.compile(rb"[^\0]+(?:\0{1,%d}[^\0]+)*" % _SHORT_GAP)
_SAME_PEN = re.compile(r"((.)\2*)", re.S)
_MORE_WORDS = re.compile(r"(?: ?[^\W\d_]+)*")


class Painter:
    def __init__(self) -> None:
        self._width = 0
        self._wanted: list[Cells] = []
        self._shown: list[Cells | None] = []

    def resize(self, width: int, height: int) -> None:
        if (width, height) != (self._width, len(self._wanted)):
            self._width, self._wanted = width, [blank(width)] * height
            self.forget()

    def forget(self) -> None:
        """The terminal may show anything now, so all of it is to be sent."""
        self._shown = [None] * len(self._wanted)

    def draw(self, x: int, y: int, segments: Iterable[Segment], pens: Pens) -> None:
        self.put(x, y, cells_of(segments, pens))

    def put(self, x: int, y: int, cells: Cells) -> None:
        if cells[0] and x < self._width and y < len(self._wanted):
            self._wanted[y] = laid_over(self._wanted[y], x, cells)

    def changes(self) -> str:
        """What to send, which from now on counts as shown."""
        if self._wanted == self._shown:
            return ""
        frame = _Frame()
        for y, (row, shown) in enumerate(zip(self._wanted, self._shown, strict=True)):
            if row != shown:
                frame.write(y, row, _stale_spans(row, shown))
        self._shown[:] = self._wanted
        return "".join(frame.parts) + "\x1b[m" if frame.parts else ""


class _Frame:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self._pen: Pen | None = None

    def write(self, y: int, row: Cells, spans: list[tuple[int, int]]) -> None:
        cursor = None  # known only after text whose width all terminals agree on
        for x, end in spans:
            if CLUSTER in (near := row[0][x : end + 1]) or TAIL in near:
                self._write_each(y, row, x, end)
                cursor = None
            else:
                jump = f"{y + 1};{x + 1}H" if cursor is None else f"{x - cursor}C"
                self.parts.append(f"\x1b[{jump}")
                self._write_runs(row, x, cursor := end)

    def _write_runs(self, row: Cells, x: int, end: int) -> None:
        (text, pens, _), parts, pen = row, self.parts, self._pen
        for same, wanted in _SAME_PEN.findall(pens, x, end):
            run = text[x : (x := x + len(same))]
            if wanted != pen and (run.strip(" ") or _as_blank(pen) != _as_blank(wanted)):
                parts.append(_switch(pen, pen := wanted))
            parts.append(run)
        self._pen = pen

    def _write_each(self, y: int, row: Cells, start: int, end: int) -> None:
        """Put the cursor in place again after every character that may be wide."""
        (text, pens, clusters), is_placed = row, False
        for x, cell in enumerate(text[start:end], start):
            if cell == TAIL:
                continue
            place = f"\x1b[{y + 1};{x + 1}H"
            if not is_placed:
                self.parts.append(place)
            if pens[x] != self._pen:
                self.parts.append(_switch(self._pen, pens[x]))
                self._pen = pens[x]
            if _is_doubtful(text, x):  # it may not cover its second cell
                self.parts.append(f"  {place}")
            self.parts.append(clusters[text.count(CLUSTER, 0, x)] if cell == CLUSTER else cell)
            is_placed = cell != CLUSTER and text[x + 1 : x + 2] != TAIL


def _is_doubtful(text: str, x: int) -> bool:
    """Chinese, Japanese and Korean letters are surely wide. Emoji are not, on every terminal."""
    return text[x + 1 : x + 2] == TAIL and not text[x].isalpha()


def _stale_spans(wanted: Cells, shown: Cells | None) -> list[tuple[int, int]]:
    text, pens, clusters = wanted
    if shown is None or clusters != shown[2]:
        return [(0, len(text))]
    old, old_pens, _ = shown
    differ = bytes(map(ne, zip(text, pens, strict=True), zip(old, old_pens, strict=True)))

    def looks_same(x: int) -> bool:
        if not differ[x]:
            return True
        return text[x] == old[x] == " " and _as_blank(pens[x]) == _as_blank(old_pens[x])

    spans: list[tuple[int, int]] = []
    end = 0
    for found in _DIFFERENCES.finditer(differ):
        first, last = max(found.start(), end), found.end()
        while first < last and looks_same(first):
            first += 1
        while first < last and looks_same(last - 1):
            last -= 1
        if first >= last:
            continue
        first, last = _whole_words(text, first, last)
        if clusters and CLUSTER in text[first:last] + old[first:last]:
            last = len(text)  # a terminal may draw a joined emoji's parts over the next cells
        if spans and first <= end + _SHORT_GAP:
            first = spans.pop()[0]
        spans.append((first, end := last))
    return spans


def _whole_words(text: str, first: int, last: int) -> tuple[int, int]:
    """Words go out whole and with their neighbours, for whatever reads the stream as text."""
    if text[last - 1].isalpha() and (more := _MORE_WORDS.match(text, last)):
        last = more.end()
    if text[first].isalpha() and (more := _MORE_WORDS.match(text[:first][::-1])):
        first -= more.end()
    return first - (text[first] == TAIL), last


@cache
def _as_blank(pen: Pen | None) -> object:
    """What shows of a space, which has no ink unless it is underlined, reversed or struck out."""
    return pen and (CODES[pen][2] if CODES[pen][0] in ("", "1") else CODES[pen])


@lru_cache(maxsize=4096)
def _switch(old: Pen | None, new: Pen) -> str:
    if old is None or CODES[old][0] not in ("", CODES[new][0]):
        codes, before = ["0"], PLAIN_CODES
    else:
        codes, before = [], CODES[old]
    codes += (code for code, was in zip(CODES[new], before, strict=True) if code != was)
    return f"\x1b[{';'.join(codes)}m"
