"""What stands around the lobby's list: the heading, the chat and the people."""

from collections.abc import Iterable

from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.store.ladder import Standing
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

    def __init__(self, place: LobbyPlace) -> None:
        super().__init__()
        self._place = place
        self._standing: Standing | None = None
        self.message: list[str] = []

    def update(self, width: int) -> None:
        self._standing, self.message = self._place.standing(), self._place.lobby.extras.motd()
        self.styles.height = 1 + len(self._message_rows(width))
        self.redraw()

    def is_cut(self, width: int) -> bool:
        """Whether the message is too long to show here."""
        return len(self._wrapped(width)) > _MESSAGE_ROWS

    def paint(self, width: int, height: int) -> list[Row]:
        span, guest, standing = self.look.span, self._place.guest, self._standing
        title = [span(f" {ARCANA_MARK} Fool's Journey", "accent")]
        about: Row = []
        if not guest.account:
            about = [span("  seat code ", "dim"), span(guest.code, "mystic")]
        elif standing and standing.rating is not None:
            about = [span("  rating ", "dim"), span(str(standing.rating), "mystic")]
        name = span(shorten(guest.name, max(width - width_of(about) - 20, 8)))
        if width_of([*title, name, *about]) >= width - 1:
            title = [span(f" {ARCANA_MARK}", "accent")]
        return [spread(title, [name, *about, span(" ")], width), *self._message_rows(width)]

    def _wrapped(self, width: int) -> list[Row]:
        lines = ([self.look.span(line, "mystic")] for line in self.message if line)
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
    def __init__(self, place: LobbyPlace) -> None:
        super().__init__()
        self._place = place

    def paint(self, width: int, height: int) -> list[Row]:
        people, span, height = self._place.people(), self.look.span, height - 1
        shown = people if len(people) <= height else people[: height - 1]
        rows = [spread([span(g.name)], [span(f" {doing}", "dim")], width) for g, doing in shown]
        rows += [[span(f"and {len(people) - len(shown)} more", "dim")]] * (shown is not people)
        return [title_row(self.look, "Here", width), *rows]
