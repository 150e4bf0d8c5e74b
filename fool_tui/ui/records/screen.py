"""The records: who leads, and all about the player under the cursor."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fool_tui.analysis.saved_stats import saved_stats
from fool_tui.analysis.stats import Stats, Way
from fool_tui.analysis.stats_wording import WAYS
from fool_tui.library import OnProgress
from fool_tui.ui.records.collection import CollectionScreen
from fool_tui.ui.records.view import RecordsView
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, HELP, QUIT, KeyBar, Page
from fool_tui.words.phrases import counted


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
