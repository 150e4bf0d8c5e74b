"""What the game screen and the replay both do with the board and the log."""

import asyncio

from textual import work
from textual.binding import Binding

from engine import Setup, State
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.widgets.page import Page

SCROLL_KEYS = [
    Binding("pageup", "scroll_log(-1)", "Scroll log", False, "PgUp PgDn", tooltip="Scroll the log"),
    Binding("pagedown", "scroll_log(1)", show=False),
]


def _chances_in(state: State) -> tuple[float, ...]:
    from engine.odds import estimate  # too slow to load for the first frame

    return estimate(state)


class TablePage(Page[None]):
    AUTO_FOCUS = ""
    view: TableView
    _estimated: State | None = None

    @property
    def setup(self) -> Setup:
        return self.view.scene.state.setup

    @property
    def hints_allowed(self) -> bool:
        return True

    @property
    def chances_shown(self) -> bool:
        return self.hints_allowed and self.app.settings.chances

    def update_chances(self) -> None:
        if not self.chances_shown:
            self._estimated = None
            self.view.show_chances(None)
        elif self.view.scene.told is None and self.view.scene.state is not self._estimated:
            self._estimated = self.view.scene.state
            self._estimate()

    @work(group="chances", exclusive=True)
    async def _estimate(self) -> None:
        state = self.view.scene.state
        chances = await asyncio.to_thread(_chances_in, state)
        if state is self.view.scene.state and self.chances_shown:
            self.view.show_chances(chances)

    def action_chances(self) -> None:
        self.app.change_settings(chances=not self.app.settings.chances)
        self.update_chances()

    def action_point(self, right: int, down: int) -> None:
        self.view.move_pointer(right, down)

    def action_scroll_log(self, way: int) -> None:
        story = self.view.story
        story.scroll_lines(way * max(story.size.height - 1, 1))

    def action_back(self) -> None:
        """Esc first puts away whatever was called up, and only then leaves."""
        if self.view.board.pointed or self.view.story.bottom:
            self.view.board.point(None)
            self.view.story.bottom = None
            self.view.story.redraw()
        else:
            self.leave()

    def leave(self) -> None:
        self.app.leave()
