"""A list in sections, whose rows may be things to do."""

from typing import NamedTuple, TypeVar

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit, spread
from fool_tui.ui.widgets.row_list import RowList

T = TypeVar("T")


class Offer(NamedTuple):
    """A row that runs one of the screen's actions."""

    key: str
    label: str
    note: str
    action: str


def title_row(look: Look, title: str, width: int) -> Row:
    return [look.span(f"{title} ", "accent"), look.span("─" * (width - len(title) - 1), "road")]


class Sections(RowList[T | Offer | str]):
    """An item that is a string is a heading or a gap, and the cursor passes over it."""

    LABEL_WIDTH = 18

    def show(self, items: list[T | Offer | str]) -> None:
        self.items = items
        keys = [None if isinstance(item, str) else self.key(item) for item in items]
        known = self.wanted is not None and self.wanted in keys
        self._go_to(keys.index(self.wanted) if known else self._cursor, 1)

    def action_move(self, count: int) -> None:
        self._go_to(self._cursor + count, -1 if count < 0 else 1)

    def row(self, item: T | Offer | str, width: int) -> Row:
        span = self.look.span
        if isinstance(item, str):
            return [span(" "), *title_row(self.look, item, width - 2)] if item else []
        if isinstance(item, Offer):
            label = [span(f"  {item.key}  " if item.key else "  ", "accent")]
            label += fit([span(item.label)], max(self.LABEL_WIDTH, len(item.label)))
            return [*label, span(item.note if self.shows_note(item, width) else "", "dim")]
        return self.item_row(item, width)

    def shows_note(self, offer: Offer, width: int) -> bool:
        return self.LABEL_WIDTH + len(offer.note) + 6 <= width

    def item_row(self, item: T, width: int) -> Row:
        raise NotImplementedError

    def paint(self, width: int, height: int) -> list[Row]:
        rows = super().paint(width, height)
        more = " more ↓ " if self._top + height - 2 < len(self.items) else ""
        foot = spread(self.about(self.chosen), [self.look.span(more, "dim")], width)
        return [*rows[:-1], foot]

    def _go_to(self, index: int, way: int) -> None:
        count, index = len(self.items), max(0, min(index, len(self.items) - 1))
        onward = range(index, count if way > 0 else -1, way)
        back = range(index, -1 if way > 0 else count, -way)
        for each in (each for part in (onward, back) for each in part):
            if not isinstance(self.items[each], str):
                self._cursor, self.wanted = each, self.key(self.items[each])
                break
        self._top = max(min(self._top, self._cursor - 1), 0)  # so that a heading stays in view
        self.redraw()
        self.screen.refresh_bindings()
