"""The records: the standings, and the figures and cards of the player under the cursor."""

from itertools import zip_longest
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine.cards import ARCANA
from fool_tui.analysis import stats_wording as wording
from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.analysis.stats import Figures, Stats, Way
from fool_tui.analysis.stats_wording import WAYS
from fool_tui.library import OnProgress
from fool_tui.ui.records.collection import CollectionScreen
from fool_tui.ui.records.player import fact_row, fact_rows, rival_rows
from fool_tui.ui.theme.look import card_role
from fool_tui.ui.theme.rows import Row, centre, clickable, fit, scrolled, spread, wrap
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, HELP, QUIT, KeyBar, Page
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.phrases import counted
from fool_tui.words.tiles import numeral

_WIDEST, _TALLEST = 100, 32
_SIDE_BY_SIDE = 72
_LIST = 30
_IN_A_ROW, _CARD_WIDTH = 11, 7


class RecordsView(Painted):
    DEFAULT_CSS = f"""
    RecordsView {{ height: 1fr; max-width: {_WIDEST}; max-height: {_TALLEST}; }}
    """

    def __init__(self) -> None:
        super().__init__()
        self.stats: Stats | None = None
        self.way: Way = "classic"
        self.status = ""
        self.rivals_only = False
        self._name_picked = ""
        self._top = 0

    @property
    def players(self) -> list[tuple[str, Figures]]:
        return wording.ranked_players(self.stats, self.way) if self.stats else []

    @property
    def cursor(self) -> int:
        """It stays on the same person as the list changes."""
        names = [name for name, _ in self.players]
        return names.index(self._name_picked) if self._name_picked in names else 0

    def move(self, count: int) -> None:
        if players := self.players:
            self._name_picked = players[max(0, min(self.cursor + count, len(players) - 1))][0]
            self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.move(1)

    def paint(self, width: int, height: int) -> list[Row]:
        span, head = self.look.span, self._head(width)
        if self.stats is None or not self.players:
            return [head, *self._nothing(width, height)]
        name, tally = self.players[self.cursor]
        overall = self.stats["players"][name]
        if width < _SIDE_BY_SIDE:
            people = self._people(width, min(len(self.players), max(height - 20, 3)) + 1)
            met = fact_row(self.look, "Cards met", [span(wording.cards_met(overall))])
            figures = self._figures(name, tally, width - 1, height - len(people) - 4)
            body = [*people, [], *([Segment(" "), *row] for row in (*figures, met))]
            foot = self.status
        else:
            room = height - 10
            people = self._people(_LIST, room)
            figures = self._figures(name, tally, width - _LIST - 4, room - 1)
            body = [[]] + [
                [*fit(left or [], _LIST), span(" │ ", "road"), *(right or [])]
                for left, right, _ in zip_longest(
                    people, [[span(name, "accent")], *figures], range(room)
                )
            ]
            body += self._cards(overall, width)
            foot = self.status or wording.LUCK
        body += [[]] * (height - 2 - len(body))
        return [head, *body, centre([span(foot, "dim")], width)]

    def _head(self, width: int) -> Row:
        row = [self.look.span(" Records   ", "accent")]
        for way, title in wording.WAYS.items():
            tab = self.look.span(f" {title} ", "button" if way == self.way else "dim")
            row += [*clickable([tab], f"switch('{way}')"), Segment(" ")]
        if self.stats and self.stats["games"] and width >= _SIDE_BY_SIDE:
            games = self.look.span(f"{wording.left_out(self.stats)} ", "dim")
            return spread(row, [games], width)
        return row

    def _nothing(self, width: int, height: int) -> list[Row]:
        lines: list[tuple[str, str | None]]
        if self.stats is None:
            lines = [(self.status or "Counting", None)]
        else:
            title = wording.WAYS[self.way]
            first = (
                f"No {title} game is finished yet." if self.stats["players"] else wording.NO_RECORDS
            )
            lines = [(first, None), ("", None), (wording.PRACTICE, "dim"), (self.status, "dim")]
        rows = [row for line in lines for row in wrap([self.look.span(*line)], min(width - 4, 56))]
        return [[]] * ((height - len(rows)) // 2 - 1) + [centre(row, width) for row in rows]

    def _people(self, width: int, height: int) -> list[Row]:
        span, players, cursor = self.look.span, self.players, self.cursor
        self._top = scrolled(self._top, cursor, len(players), height - 1)
        place = f" {cursor + 1}/{len(players)}" if len(players) >= height else ""
        rows = [spread([span(f" Player{place}", "mystic")], [span("Wins Games ", "mystic")], width)]
        for number, (name, tally) in enumerate(players[self._top :][: height - 1], self._top):
            figures = Segment(f"{tally['wins']:>5}{tally['games']:>6} ")
            text = "".join(part.text for part in spread([Segment(f" {name}")], [figures], width))
            row = [span(text, "button" if number == cursor else None)]
            rows.append(clickable(row, f"pick({number})"))
        return rows

    def _figures(self, name: str, tally: Figures, width: int, height: int) -> list[Row]:
        page = wording.page_of(name, tally)
        if self.rivals_only:
            return rival_rows(self.look, page, width, height, "'fool stats NAME'")
        rows = fact_rows(self.look, page)
        return rows + rival_rows(self.look, page, width, height - len(rows), "press h")

    def _cards(self, tally: Figures, width: int) -> list[Row]:
        span, left = self.look.span, (width - _IN_A_ROW * _CARD_WIDTH) // 2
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


class RecordsScreen(Page[None]):
    DEFAULT_CSS = "RecordsScreen { align: center middle; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,c", "cards", "Cards", tooltip="See the cards that this player has met"),
        Binding("up", "move(-1)", "Player", key_display="↑↓", tooltip="Another player"),
        Binding("down", "move(1)", show=False),
        Binding(
            "left,right,tab",
            "switch",
            "Mode",
            key_display="←→",
            tooltip="Classic or Free will",
            priority=True,
        ),
        Binding("h", "rivals", "Rivals", tooltip="Give all the room to the head-to-head scores"),
        QUIT,
        BACK,
        HELP,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._view = RecordsView()

    def compose(self) -> ComposeResult:
        yield self._view
        yield KeyBar()

    def on_mount(self) -> None:
        def work(progress: OnProgress) -> tuple[Stats, list[str]]:
            return saved_stats(progress, lambda stats: self.call_later(self._show, stats))

        in_background(self, work, self._say, self._done, self._say)

    def action_move(self, count: int) -> None:
        self._view.move(count)

    def action_switch(self, way: Way | None = None) -> None:
        view = self._view
        view.way = way or next(other for other in WAYS if other != view.way)
        view.redraw()

    def action_rivals(self) -> None:
        self._view.rivals_only = not self._view.rivals_only
        self._view.redraw()

    def action_pick(self, place: int) -> None:
        self._view.move(place - self._view.cursor)

    def action_cards(self, number: int = 0) -> None:
        view = self._view
        if view.stats and view.players and self.app.screen is self:
            name = view.players[view.cursor][0]
            self.app.push_screen(CollectionScreen(name, view.stats["players"][name], number))

    def _show(self, stats: Stats) -> None:
        view = self._view
        if view.stats is None:
            view.way = stats["latest"]
        view.stats = stats
        view.redraw()

    def _say(self, line: str) -> None:
        self._view.status = line
        self._view.redraw()

    def _done(self, found: tuple[Stats, list[str]]) -> None:
        stats, problems = found
        damaged = counted(len(problems), "damaged file")
        self._view.status = f"{damaged} left out" if problems else ""
        self._show(stats)
