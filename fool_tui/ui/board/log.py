"""The story so far. Only the lines in view are ever worded, so length costs nothing."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from textual.geometry import Offset

from engine import History, Setup
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit, hang, wrap
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.narrator import Sentence, is_retold, log_lines
from fool_tui.words.tiles import OMEN_MARKS, OMEN_WORDS

_TONES = {"card": "mystic", "duel": "bad", "win": "accent"}
_MARGIN = 4
_MOST_ASIDES = 200  # between two events


class Entry(NamedTuple):
    number: int  # of its event
    order: int  # within that event
    line: Sentence | Row  # a row is an aside, such as chat
    turn: int | None = None  # the number of the turn that it opens


class LogView(Painted):
    """A click on a line runs the screen's `look_back`, with the number of its event."""

    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self.number = history.count
        self.told: int | None = None
        self.asides: dict[int, list[Row]] = {}
        self.keep: Callable[[Sentence | Row], bool] | None = None
        self.unread: Row | None = None  # an aside that stays in view however the game runs on
        # Given a width and a height, the rows to show under the log.
        self.caption: Callable[[int, int], list[Row]] = lambda width, height: []
        self.cursor: Entry | None = None
        self.bottom: Entry | None = None  # the last line in view; None follows the game
        self.in_view: list[Entry] = []  # by row

    def show(self, number: int, told: int | None = None) -> None:
        """Tell the story up to this event, or up to so many of its happenings."""
        self.number, self.told = number, told
        if self.bottom and self.bottom.number > number:
            self.bottom = None
        self.redraw()

    def add_aside(self, row: Row) -> None:
        asides = self.asides.setdefault(self.number, [])
        asides.append(row)
        del asides[:-_MOST_ASIDES]
        self.unread = row
        self.redraw()

    def rewind(self, number: int) -> None:
        """Keep the asides of events that were taken back, after the last one that is left."""
        for later in sorted(each for each in self.asides if each > number):
            self.asides.setdefault(number, []).extend(self.asides.pop(later))

    def mark_read(self) -> None:
        if self.unread:
            self.unread = None
            self.redraw()

    def walk(self, start: Entry | None, way: int) -> Iterator[Entry]:
        """The lines after `start` in either direction; from None, back from the end."""
        last = min(self.number, self.history.count)  # a take-back may not have reached us yet
        first = min(start.number, last) if start else last
        for number in range(first, -1 if way < 0 else last + 1, way):
            for entry in self._entries(number)[::way]:
                if start is None or number != start.number or (entry.order - start.order) * way > 0:
                    yield entry

    def nearest(self, number: int) -> Entry | None:
        """The first line of this event or a later one, or else the last line."""
        return next(self.walk(Entry(number, -1, []), 1), None) or next(self.walk(None, -1), None)

    def reveal_cursor(self) -> None:
        """Scroll so that the cursor is in view, in the middle if it was not."""
        self.redraw()
        if self.cursor and all(entry[:2] != self.cursor[:2] for entry in self.in_view):
            half = self.size.height // 2
            above = len(list(islice(self.walk(self.cursor, -1), half)))
            self.bottom = self.cursor
            self.scroll_lines(self.size.height - above - 1)

    def scroll_lines(self, count: int) -> None:
        if count > 0 and self.bottom:
            later = list(islice(self.walk(self.bottom, 1), count + 1))
            self.bottom = later[count - 1] if len(later) > count else None
        elif count < 0 and self.in_view:
            hidden = len(list(islice(self.walk(self.in_view[0], -1), -count)))
            for entry in islice(self.walk(self.in_view[-1], -1), hidden):
                self.bottom = entry
        self.redraw()

    def paint(self, width: int, height: int) -> list[Row]:
        caption = self.caption(width, height)
        room = height - len(caption)
        if room <= 0 and self.unread:
            return self._story(width, height)
        if room <= 0:
            self.in_view = []
            return caption
        rows = self._story(width, room)
        return [*rows, *[[]] * (room - len(rows)), *caption]

    def _story(self, width: int, height: int) -> list[Row]:
        start = self.bottom and self.bottom._replace(order=self.bottom.order + 1)
        shown: list[tuple[Entry, Row]] = []
        for entry in self.walk(start, -1):
            shown[:0] = [(entry, row) for row in self._rows_of(entry, width - 1)]
            if len(shown) >= height:
                break
        if self.unread and all(entry.line is not self.unread for entry, _ in shown[-height:]):
            entry = Entry(self.number, 0, self.unread)
            shown += [(entry, row) for row in self._rows_of(entry, width - 1)]
        self.in_view = [entry for entry, _ in shown[-height:]]
        rows = [row for _, row in shown[-height:]]
        if not rows:
            nothing = [self.look.span(" No line matches.", "dim")] if self.keep else _key(self.look)
            return wrap(nothing, width)[:height]
        if self.bottom:
            thumb = (len(rows) - 1) * self.bottom.number // max(self.number, 1)
            rail = [self.look.span("│", "road"), self.look.span("┃", "accent")]
            return [[*fit(row, width - 1), rail[y == thumb]] for y, row in enumerate(rows)]
        return rows

    def wheel(self, way: int) -> None:
        self.scroll_lines(way)

    def effect_at(self, offset: Offset) -> str:
        is_line = 0 <= offset.y < len(self.in_view)
        return f"look_back({self.in_view[offset.y].number})" if is_line else ""

    def _entries(self, number: int) -> list[Entry]:
        steps, told = self.history.steps, self.told if number == self.number else None
        # A throw with a note or chat under it keeps its line, so that they stay in their turn.
        retold = number < self.number and number not in self.asides and is_retold(steps, number)
        lines = [] if retold else log_lines(steps, number, told)
        asides = enumerate(self.asides.get(number, ()), len(steps[number].happenings))
        entries = [Entry(number, order, line, turn) for order, turn, line in lines]
        entries += [Entry(number, order, row) for order, row in asides]
        return [entry for entry in entries if not self.keep or self.keep(entry.line)]

    def _rows_of(self, entry: Entry, width: int) -> list[Row]:
        look, line = self.look, entry.line
        if isinstance(line, Sentence):
            rows = _told(look, line, entry.turn, self.history.setup, width)
        else:
            rows = hang([look.span("› ".rjust(_MARGIN), "accent")], line, width)
        if self.cursor and entry[:2] == self.cursor[:2]:
            return [[look.span(part.text, "button") for part in fit(row, width)] for row in rows]
        return rows


@lru_cache(1024)
def _told(look: Look, line: Sentence, turn: int | None, setup: Setup, width: int) -> list[Row]:
    margin = look.span(f"{turn or ''} ".rjust(_MARGIN), "dim")
    return hang([margin], look.sentence(line, setup, _TONES.get(line.tone)), width)


def _key(look: Look) -> Row:
    """What the cards' marks mean, for as long as there is no story."""
    row = []
    for omen, mark in OMEN_MARKS.items():
        row += [look.span(f" {mark} ", omen), look.span(f" {OMEN_WORDS[omen]} ", "dim")]
    return row
