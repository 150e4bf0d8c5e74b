"""What stands around the lobby's list: the heading, the chat and the people."""

from collections.abc import Iterable, Sequence

from fool_tui.server.views import LobbyView
from fool_tui.table.updates import Notice, Said
from fool_tui.ui.lobby.sections import title_row
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.rows import Row, shorten, spread, width_of, wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.painted import Painted

_MESSAGE_ROWS = 2


class Heading(Painted):
    """The title, who you are, and the start of the message of the day."""

    DEFAULT_CSS = "Heading { height: 1; }"
    GROUND = "panel"

    def __init__(self, lobby: LobbyView) -> None:
        super().__init__()
        self._lobby = lobby

    def update(self, lobby: LobbyView, width: int) -> None:
        self._lobby = lobby
        self.styles.height = 1 + len(self._message_rows(width))
        self.redraw()

    def is_cut(self, width: int) -> bool:
        """Whether the message is too long to show here."""
        return len(self._wrapped(width)) > _MESSAGE_ROWS

    def paint(self, width: int, height: int) -> list[Row]:
        span, lobby = self.look.span, self._lobby
        title = [span(f" {ARCANA_MARK} Fool's Journey", "accent")]
        about: Row = []
        if lobby.seat_code:
            about = [span("  seat code ", "dim"), span(lobby.seat_code, "mystic")]
        elif lobby.rating is not None:
            about = [span("  rating ", "dim"), span(str(lobby.rating), "mystic")]
        name = span(shorten(lobby.you, max(width - width_of(about) - 20, 8)))
        if width_of([*title, name, *about]) >= width - 1:
            title = [span(f" {ARCANA_MARK}", "accent")]
        return [spread(title, [name, *about, span(" ")], width), *self._message_rows(width)]

    def _wrapped(self, width: int) -> list[Row]:
        lines = ([self.look.span(line, "mystic")] for line in self._lobby.message if line)
        return [[self.look.span(" "), *row] for line in lines for row in wrap(line, width - 2)]

    def _message_rows(self, width: int) -> list[Row]:
        *rows, last = self._wrapped(width)[:_MESSAGE_ROWS] or [[]]
        if self.is_cut(width):
            last = spread(last, [self.look.span(" m more ", "dim")], width)
        return [*rows, last] if last else []


class Talk(ChatView):
    """Lines are taken in without drawing, so that a burst of them costs one redraw."""

    def note(self, update: Said | Notice) -> None:
        self._lines.append(update)

    def paint(self, width: int, height: int) -> list[Row]:
        return [title_row(self.look, "Chat", width), *super().paint(width, max(height - 1, 1))]

    def catch_up(self, chat: Iterable[Said]) -> None:
        """Take in what was said while the lobby was hidden."""
        known = set(map(id, self._lines))
        self._lines.extend(said for said in list(chat)[-20:] if id(said) not in known)


class People(Painted):
    people: Sequence[tuple[str, str]] = ()

    def paint(self, width: int, height: int) -> list[Row]:
        people, span, height = self.people, self.look.span, height - 1
        shown = people if len(people) <= height else people[: height - 1]
        rows = [spread([span(name)], [span(f" {doing}", "dim")], width) for name, doing in shown]
        if shown is not people:
            rows.append([span(f"and {len(people) - len(shown)} more", "dim")])
        return [title_row(self.look, "Here", width), *rows]
