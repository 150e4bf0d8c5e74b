"""A list with a cursor, for the library and the lobby.

Textual's own lists lay out every row whenever the rows change. This draws only those in view, so
thousands of games cost what twenty do.
"""

from collections.abc import Hashable
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from fool_tui.ui.theme.rows import Row, fit, scrolled, spread
from fool_tui.ui.widgets.painted import Painted

T = TypeVar("T")
_FAR = 10**9


class Scroller(Painted, can_focus=True):
    """Moved by the keys and the wheel. Subclasses say what a move does."""

    DEFAULT_CSS = "Scroller { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", f"move(-{_FAR})", show=False),
        Binding("end", f"move({_FAR})", show=False),
    ]
    WHEEL = 1  # lines for each notch
    KEPT = 3  # lines of its height that a page doesn't move

    def action_move(self, count: int) -> None:
        raise NotImplementedError

    def action_page(self, way: int) -> None:
        self.action_move(way * max(self.size.height - self.KEPT, 1))

    def wheel(self, way: int) -> None:
        self.action_move(way * self.WHEEL)


class RowList(Scroller, Generic[T]):
    """The cursor stays on its item while others come and go. Subclasses say how an item looks."""

    class Picked(Message):
        """The chosen item was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.items: list[T] = []
        self.wanted: Hashable = None  # the key of the item that the cursor follows
        self._cursor = self._top = 0

    @property
    def chosen(self) -> T | None:
        return self.items[self._cursor] if self.items else None

    def key(self, item: T) -> Hashable:
        return item

    def heading(self, width: int) -> Row:
        return []

    def row(self, item: T, width: int) -> Row:
        raise NotImplementedError

    def about(self, item: T | None) -> Row:
        """The line under the list."""
        raise NotImplementedError

    def show(self, items: list[T]) -> None:
        self.items, keys = items, list(map(self.key, items))
        cursor = keys.index(self.wanted) if self.wanted in keys else self._cursor
        self._cursor = max(0, min(cursor, len(items) - 1))
        self.redraw()

    def action_move(self, count: int) -> None:
        self._cursor = max(0, min(self._cursor + count, len(self.items) - 1))
        self.wanted = self.key(self.items[self._cursor]) if self.items else None
        self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """One click chooses an item, and a click on the chosen item picks it."""
        offset = event.get_content_offset(self)
        if offset and 0 < offset.y < self.size.height - 1:
            index = self._top + offset.y - 1
            if index == self._cursor:
                self.post_message(self.Picked())
            elif index < len(self.items):
                self.action_move(index - self._cursor)

    def paint(self, width: int, height: int) -> list[Row]:
        span, room, count = self.look.span, max(height - 2, 1), len(self.items)
        self._top = scrolled(self._top, self._cursor, count, room)
        rows = [self.heading(width)]
        for index, item in enumerate(self.items[self._top : self._top + room], self._top):
            row = fit(self.row(item, width), width)
            rows.append(
                [span(part.text, "button") for part in row] if index == self._cursor else row
            )
        place = f" {self._cursor + 1}/{count} " if count > room else ""
        foot = spread(self.about(self.chosen), [span(place, "dim")], width)
        return [*rows, *[[]] * (room + 1 - len(rows)), foot]
