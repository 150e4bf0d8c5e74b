"""The fewest bytes that turn what a terminal shows into what it should show.

Textual resends every region that was touched, and keeps each style's escape codes for the whole
process, at the colour depth of whichever app drew it first. This sends only what differs, at one
terminal's own depth, and any number of frames can be drawn between two sendings.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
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
# bracketed paste, and the mouse. The kitty keyboard protocol, which a program that crashed may
# have left on, is turned off: we need none of it, and terminals handle layouts better without it.
ENTER = "\x1b[?1049h\x1b[=0u\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1003h\x1b[?1006h"
LEAVE = "\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[m\x1b[?1049l\x1b[?25h"
_SHORT_GAP = 2  # so few cells cost less to write again than to jump
_DIFFERENCES = re.compile(rb"[^\0]+(?:\0{1,%d}[^\0]+)*" % _SHORT_GAP)
_SAME_PEN = re.compile(r"((.)\2*)", re.S)
_WIDE = re.compile(f"(.{TAIL}+|{CLUSTER})")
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
        cells = cells_of(segments, pens)
        if cells[0] and x < self._width and y < len(self._wanted):
            self._wanted[y] = laid_over(self._wanted[y], x, cells)

    def changes(self) -> str:
        """What to send, which from now on counts as shown."""
        parts, pen = [], None
        for y, (row, shown) in enumerate(zip(self._wanted, self._shown, strict=True)):
            for wanted, text in _runs(y, row, _stale_spans(row, shown)) if row != shown else ():
                if wanted and wanted != pen:
                    parts.append(_switch(pen, pen := wanted))
                parts.append(text)
        self._shown[:] = self._wanted
        return "".join(parts) + "\x1b[m" if parts else ""


def _runs(y: int, row: Cells, spans: list[tuple[int, int]]) -> Iterator[tuple[Pen, str]]:
    """What to send for these spans: text with its pen, and the cursor's moves, which have none."""
    text, pens, clusters = row
    cursor = None  # known only after text whose width all terminals agree on
    for x, end in spans:
        for piece in filter(None, _WIDE.split(text[x:end])):
            place = f"\x1b[{y + 1};{x + 1}H"
            yield "", place if cursor is None else f"\x1b[{x - cursor}C" if x > cursor else ""
            if not _WIDE.match(piece):
                for same, pen in _SAME_PEN.findall(pens, x, cursor := x + len(piece)):
                    yield pen, text[x : (x := x + len(same))]
                continue
            # Chinese, Japanese and Korean letters are surely wide. Emoji are not, on every
            # terminal, so their second cell is wiped first.
            if TAIL in piece and not piece[0].isalpha():
                yield pens[x], f"  {place}"
            yield pens[x], clusters[text.count(CLUSTER, 0, x)] if CLUSTER in piece else piece[0]
            x, cursor = x + len(piece), None


def _stale_spans(wanted: Cells, shown: Cells | None) -> list[tuple[int, int]]:
    text, pens, clusters = wanted
    if shown is None or clusters != shown[2]:
        return [(0, len(text))]
    old, old_pens, _ = shown
    differ = bytes(map(ne, zip(text, pens, strict=True), zip(old, old_pens, strict=True)))
    spans: list[tuple[int, int]] = []
    end = 0
    for found in _DIFFERENCES.finditer(differ):
        if found.end() <= end:
            continue
        first, last = _whole_words(text, max(found.start(), end), found.end())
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
    return first - (text[first] == TAIL), last + text.startswith(TAIL, last)


@lru_cache(maxsize=4096)
def _switch(old: Pen | None, new: Pen) -> str:
    if old is None or CODES[old][0] not in ("", CODES[new][0]):
        codes, before = ["0"], PLAIN_CODES
    else:
        codes, before = [], CODES[old]
    codes += (code for code, was in zip(CODES[new], before, strict=True) if code != was)
    return f"\x1b[{';'.join(codes)}m"
