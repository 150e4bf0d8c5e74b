"""The records: the standings, and the figures and cards of the player under the cursor."""

from functools import partial
from itertools import zip_longest
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.geometry import clamp

from engine.cards import ARCANA
from fool_tui.analysis import stats_wording as wording
from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.analysis.stats import Figures, Stats, Way
from fool_tui.ui.records.collection import CollectionScreen
from fool_tui.ui.records.player import fact_row, fact_rows, rival_rows
from fool_tui.ui.theme.look import card_role
from fool_tui.ui.theme.rows import Row, centre, clickable, fit, scrolled, spread, wrap
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import PAGE_KEYS, DrawnPage
from fool_tui.words.phrases import counted
from fool_tui.words.tiles import numeral

_SIDE_BY_SIDE = 72
_LIST = 30
_IN_A_ROW, _CARD_WIDTH = 11, 7


class RecordsScreen(DrawnPage):
    DEFAULT_CSS = """
    RecordsScreen { align: center middle; }
    RecordsScreen Drawing { max-width: 100; max-height: 32; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,c", "cards", "Cards", tooltip="See the cards that this player has met"),
        Binding("up", "move(-1)", "Player", key_display="↑↓", tooltip="Another player"),
        Binding("down", "move(1)", show=False),
        Binding("left,right,tab", "switch", "Mode", key_display="←→", tooltip="The other mode"),
        Binding("h", "rivals", "Rivals", tooltip="Give all the room to the head-to-head scores"),
        *PAGE_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._stats: Stats | None = None
        self._way: Way = "classic"
        self._status = self._name_picked = ""
        self._rivals_only = False
        self._top = 0

    def on_mount(self) -> None:
        work = partial(saved_stats, early=partial(self.call_later, self._show))
        in_background(self, work, self._say, self._done, self._say)

    def wheel(self, way: int) -> None:
        self.action_move(way)

    def action_move(self, count: int) -> None:
        if players := self._players:
            self._name_picked = players[clamp(self._cursor + count, 0, len(players) - 1)][0]
            self.drawing.redraw()

    def action_switch(self, way: Way | None = None) -> None:
        self._way = way or next(other for other in wording.WAYS if other != self._way)
        self.drawing.redraw()

    def action_rivals(self) -> None:
        self._rivals_only = not self._rivals_only
        self.drawing.redraw()

    def action_cards(self, number: int = 0) -> None:
        if self._stats and self._players and self.app.screen is self:
            name = self._players[self._cursor][0]
            self.app.push_screen(CollectionScreen(name, self._stats["players"][name], number))

    @property
    def _players(self) -> list[tuple[str, Figures]]:
        return wording.ranked_players(self._stats, self._way) if self._stats else []

    @property
    def _cursor(self) -> int:
        """It stays on the same person as the list changes."""
        names = [name for name, _ in self._players]
        return names.index(self._name_picked) if self._name_picked in names else 0

    def _show(self, stats: Stats) -> None:
        if self._stats is None:
            self._way = stats["latest"]
        self._stats = stats
        self.drawing.redraw()

    def _say(self, line: str) -> None:
        self._status = line
        self.drawing.redraw()

    def _done(self, found: tuple[Stats, list[str]]) -> None:
        stats, problems = found
        self._status = f"{counted(len(problems), 'damaged file')} left out" if problems else ""
        self._show(stats)

    def paint(self, width: int, height: int) -> list[Row]:
        span, head = self.app.look.span, self._head(width)
        if self._stats is None or not self._players:
            return [head, *self._nothing(width, height)]
        name, tally = self._players[self._cursor]
        overall = self._stats["players"][name]
        if width < _SIDE_BY_SIDE:
            people = self._people(width, min(len(self._players), max(height - 20, 3)) + 1)
            met = fact_row(self.app.look, "Cards met", [span(wording.cards_met(overall))])
            figures = self._figures(name, tally, width - 1, height - len(people) - 4)
            body = [*people, [], *([Segment(" "), *row] for row in (*figures, met))]
            foot = self._status
        else:
            room = height - 10
            people = self._people(_LIST, room)
            figures = self._figures(name, tally, width - _LIST - 4, room - 1)
            figures = [[span(name, "accent")], *figures, *[[]] * room][:room]
            rule, pairs = span(" │ ", "road"), zip_longest(people, figures, fillvalue=Row())
            body = [[], *([*fit(left, _LIST), rule, *right] for left, right in pairs)]
            body += self._cards(overall, width)
            foot = self._status or wording.LUCK
        body += [[]] * (height - 2 - len(body))
        return [head, *body, centre([span(foot, "dim")], width)]

    def _head(self, width: int) -> Row:
        span = self.app.look.span
        row = [span(" Records   ", "accent")]
        for way, title in wording.WAYS.items():
            tab = span(f" {title} ", "button" if way == self._way else "dim")
            row += [*clickable([tab], f"switch('{way}')"), Segment(" ")]
        if self._stats and self._stats["games"] and width >= _SIDE_BY_SIDE:
            return spread(row, [span(f"{wording.left_out(self._stats)} ", "dim")], width)
        return row

    def _nothing(self, width: int, height: int) -> list[Row]:
        lines: list[tuple[str, str | None]] = [(self._status or "Counting", None)]
        if self._stats:
            none = f"No {wording.WAYS[self._way]} game is finished yet."
            first = none if self._stats["players"] else wording.NO_RECORDS
            lines = [(first, None), ("", None), (wording.PRACTICE, "dim"), (self._status, "dim")]
        span = self.app.look.span
        rows = [row for line in lines for row in wrap([span(*line)], min(width - 4, 56))]
        return [[]] * ((height - len(rows)) // 2 - 1) + [centre(row, width) for row in rows]

    def _people(self, width: int, height: int) -> list[Row]:
        span, players, cursor = self.app.look.span, self._players, self._cursor
        self._top = scrolled(self._top, cursor, len(players), height - 1)
        place = f" {cursor + 1}/{len(players)}" if len(players) >= height else ""
        rows = [spread([span(f" Player{place}", "mystic")], [span("Wins Games ", "mystic")], width)]
        for number, (name, tally) in enumerate(players[self._top :][: height - 1], self._top):
            figures = Segment(f"{tally['wins']:>5}{tally['games']:>6} ")
            text = "".join(part.text for part in spread([Segment(f" {name}")], [figures], width))
            row = [span(text, "button" if number == cursor else None)]
            rows.append(clickable(row, f"move({number - cursor})"))
        return rows

    def _figures(self, name: str, tally: Figures, width: int, height: int) -> list[Row]:
        look, page = self.app.look, wording.page_of(name, tally)
        rows = [] if self._rivals_only else fact_rows(look, page)
        rows += rival_rows(look, page, width)
        if page.rivals and len(rows) > height:
            hidden = min(len(rows) - height + 1, len(page.rivals))
            more = "'fool stats NAME'" if self._rivals_only else "press h"
            rows[len(rows) - hidden :] = [[look.span(f" and {hidden} more: {more}", "dim")]]
        return rows

    def _cards(self, tally: Figures, width: int) -> list[Row]:
        span, left = self.app.look.span, (width - _IN_A_ROW * _CARD_WIDTH) // 2
        rows: list[Row] = [[Segment(" " * left)] for _ in range(6)]
        for card in ARCANA:
            met = card.name in tally["cards"]
            frame = "accent" if met else "road"
            face = span(f"{numeral(card):^5}", card_role(card)) if met else span("░" * 5, "road")
            middle = [span("│", frame), face, span("│", frame)]
            lines = [span("╭─────╮", frame)], middle, [span("╰─────╯", frame)]
            for y, line in enumerate(lines, card.number // _IN_A_ROW * 3):
                rows[y] += clickable(line, f"cards({card.number})")
        title = [span(" " * left + "Cards met  ", "mystic"), span(wording.cards_met(tally))]
        return [title, *rows]
