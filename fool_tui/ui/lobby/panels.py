"""The parts of the lobby's screen: its heading, its list of games, the chat and the people."""

from collections.abc import Hashable, Iterable, Sequence

from engine import State
from engine.standings import FULL_JOURNEY, progress
from fool_tui.server.views import LobbyRow, LobbyView
from fool_tui.table.updates import Notice, Said
from fool_tui.ui.menu.offers import Offer
from fool_tui.ui.theme.glyphs import ARCANA_MARK, PAWN_GLYPHS
from fool_tui.ui.theme.look import Look, name_role
from fool_tui.ui.theme.rows import Cell, Row, fit, shorten, spread, width_of, wrap
from fool_tui.ui.widgets.chat import ChatView
from fool_tui.ui.widgets.painted import Painted
from fool_tui.ui.widgets.row_list import RowList

Item = LobbyRow | Offer | str  # a string is a heading or a gap, which the cursor passes over

OFFERS = [
    Offer("b", "Play a bot", "a game at once", "do('quick')"),
    Offer("d", "Daily journey", "one game, the same for everyone today", "do('daily')"),
    Offer("i", "Invite a friend", "by name, whether they are here or not", "invite"),
    Offer("n", "Open a new table", "for two to six, with any board and rules", "do('open')"),
]
_ROLES = {"your_turn": "accent", "invited": "good", "open": "good", "playing": "mystic"}
_ROOMY = 70  # columns, from which a row has all its parts
_MIDDLE = 22
_SHORT_UNITS = {"day": "d", "hour": "h", "minute": "min"}
_MESSAGE_ROWS = 2


def title_row(look: Look, title: str, width: int) -> Row:
    return [look.span(f"{title} ", "accent"), look.span("─" * (width - len(title) - 1), "road")]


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

    def _message_rows(self, width: int) -> list[Row]:
        span = self.look.span
        lines = ([span(line, "mystic")] for line in self._lobby.message if line)
        rows = [[span(" "), *row] for line in lines for row in wrap(line, width - 2)]
        if len(rows) > _MESSAGE_ROWS:
            last = _MESSAGE_ROWS - 1
            rows[last:] = [spread(rows[last], [span(" m more ", "dim")], width)]
        return rows


class Tables(RowList[Item]):
    @property
    def entry(self) -> LobbyRow | None:
        return chosen if isinstance(chosen := self.chosen, LobbyRow) else None

    def update(self, lobby: LobbyView, from_the_top: bool = False) -> None:
        """`from_the_top` puts the cursor on the first row, if that waits for the guest."""
        mine = lobby.mine
        items: list[Item] = []
        sections: dict[str, Sequence[Item]] = {
            "Your games": mine,
            "Start a game": OFFERS,
            "Other tables": lobby.tables,
            "Finished": lobby.finished,
        }
        for title, rows in sections.items():
            items += ["", title, *rows] if rows else []
        if from_the_top and mine and mine[0].status in ("your_turn", "invited", "result"):
            self.wanted = mine[0].id
        self.items = items[1:]
        keys = list(map(self.key, self.items))
        self._go_to(keys.index(self.wanted) if self.wanted in keys else self._cursor, 1)

    def action_move(self, count: int) -> None:
        self._go_to(self._cursor + count, -1 if count < 0 else 1)

    def _go_to(self, index: int, way: int) -> None:
        """To the nearest row that isn't a heading, and that way if there is one."""
        rows = [row for row, item in enumerate(self.items) if not isinstance(item, str)]
        if rows:
            self._cursor = min(rows, key=lambda row: ((row - index) * way < 0, abs(row - index)))
            self.wanted = self.key(self.items[self._cursor])
        self._top = max(min(self._top, self._cursor - 1), 0)  # so that a heading stays in view
        self.redraw()
        self.screen.refresh_bindings()

    def key(self, item: Item) -> Hashable:
        return item.id if isinstance(item, LobbyRow) else item

    def paint(self, width: int, height: int) -> list[Row]:
        rows = super().paint(width, height)
        more = " more ↓ " if self._top + height - 2 < len(self.items) else ""
        return [*rows[:-1], spread(self.about(self.chosen), [self.look.span(more, "dim")], width)]

    def row(self, item: Item, width: int) -> Row:
        span = self.look.span
        if isinstance(item, str):
            return [span(" "), *title_row(self.look, item, width - 2)] if item else []
        if isinstance(item, Offer):
            row = [span(f"  {item.key}  ", "accent"), span(f"{item.label:<18}")]
            return [*row, span(item.note, "dim")] if width_of(row) + len(item.note) < width else row
        role = _ROLES.get(item.status, "dim")
        if item.status == "result":
            role = "good" if item.label == "You won" else "mystic"
        left = [span("  "), *fit([span(item.label, role)], 11), span(item.who or "you")]
        if width < _ROOMY:
            note = f"turn {item.turn}" if item.position else item.note
            return spread(left, [span(f" {note} " if len(note) < width // 3 else "", "dim")], width)
        middle = [span(item.note, "dim")]
        if item.position:
            road = self._road(item.position, item.mine, _MIDDLE - 9)
            middle = [*road, span(f" turn {item.turn}", "dim")]
        kind = span(f" {item.game:<11}", "mystic" if item.rated else "dim")
        age = f"{item.age[0]} {_SHORT_UNITS[item.age[1]]}" if item.age else "now"
        return spread(left, [kind, *fit(middle, _MIDDLE), span(f"{age:>7} ", "dim")], width)

    def about(self, item: Item | None) -> Row:
        if not isinstance(item, LobbyRow):
            return []
        game = "Free will, rated" if item.rated else item.game
        details = " · ".join(filter(None, (game, item.note, *item.extras)))
        if details == item.game and self.size.width >= _ROOMY:
            return []  # the row says that already
        return [self.look.span(f"  {details}", "dim")]

    def _road(self, state: State, mine: frozenset[int], width: int) -> Row:
        """The race in small. Where pawns meet, the guest's own is on top."""
        cells: list[Cell] = [("·", "road")] * width
        for seat in sorted(range(len(state.pawns)), key=mine.__contains__):
            at = min(progress(state.pawns[seat]) * width // FULL_JOURNEY, width - 1)
            cells[at] = PAWN_GLYPHS[state.setup.players[seat].pawn], name_role(state.setup, seat)
        return self.look.from_cells(cells)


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
