"""A long text to scroll through. Textual would lay all of it out several times to show a page."""

from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType

from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.row_list import Scroller

_WIDEST = 96


class Pager(Scroller):
    """`text` gives all the rows for a width."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Scroll", key_display="↑↓"),
        Binding("space", "page(1)", show=False),
    ]
    WHEEL, KEPT = 2, 1

    def __init__(self, text: Callable[[int], list[Row]]) -> None:
        super().__init__()
        self._text = text
        self._all: list[Row] = []
        self._all_for: object = None
        self._top = 0

    def action_move(self, count: int) -> None:
        self._top += count
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= self.size.width - 2:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            height = self.size.height
            self._top = event.y * (len(self._all) - height) // max(height - 1, 1)
            self.redraw()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def paint(self, width: int, height: int) -> list[Row]:
        room = max(min(width - (3 if is_narrow(self.app.size) else 4), _WIDEST), 1)
        if self._all_for != (wanted := (room, self.look)):
            self._all, self._all_for = self._text(room), wanted
        hidden = max(len(self._all) - height, 0)
        top = self._top = max(min(self._top, hidden), 0)
        margin = Segment(" " * ((width - room) // 2))
        rows = [[margin, *row] for row in self._all[top : top + height]]
        if not hidden:
            return rows
        length = max(height * height // len(self._all), 1)
        start = top * (height - length) // hidden
        rail = [self.look.span("│", "road")] * height
        rail[start : start + length] = [self.look.span("┃", "accent")] * length
        return [[*fit(row, width - 1), rail[y]] for y, row in enumerate(rows)]
