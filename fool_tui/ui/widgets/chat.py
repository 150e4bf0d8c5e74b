"""Talk and news, in a waiting room or a lobby."""

from collections import deque
from collections.abc import Iterable

from fool_tui.table.updates import Notice, Said
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, wrap
from fool_tui.ui.widgets.painted import Painted

_KEPT = 200


def chat_row(look: Look, update: Said | Notice) -> Row:
    if isinstance(update, Notice):
        return [look.span(update.text, "dim")]
    return [look.span(f"{update.name}: ", "accent"), look.span(update.text)]


class ChatView(Painted):
    def __init__(self, earlier: Iterable[Said | Notice] = ()) -> None:
        super().__init__()
        self._lines = deque(earlier, maxlen=_KEPT)

    def add(self, update: Said | Notice) -> None:
        self._lines.append(update)
        self.redraw()

    def paint(self, width: int, height: int) -> list[Row]:
        recent = list(self._lines)[-height:]
        return [row for line in recent for row in wrap(chat_row(self.look, line), width)][-height:]
