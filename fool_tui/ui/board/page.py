"""What the game screen and the replay both do with the board and the log."""

from textual.binding import Binding

from engine import Setup
from fool_tui.ui.board.table_view import TableView
from fool_tui.ui.widgets.page import Page

SCROLL_KEYS = [
    Binding("pageup", "scroll_log(-1)", "Scroll log", False, "PgUp PgDn", tooltip="Scroll the log"),
    Binding("pagedown", "scroll_log(1)", show=False),
]


class TablePage(Page[None]):
    AUTO_FOCUS = ""
    view: TableView

    @property
    def setup(self) -> Setup:
        return self.view.scene.state.setup

    def action_point(self, right: int, down: int) -> None:
        self.view.board.move_pointer(right, down)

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
