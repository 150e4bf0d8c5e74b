"""The lobby's list: your games, ways to start one, the other tables, and finished games."""

from collections.abc import Hashable, Sequence

from engine import State
from engine.standings import FULL_JOURNEY, progress
from fool_tui.server.views import Entry, LobbyView
from fool_tui.ui.lobby.sections import Offer, Sections
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Cell, Row, fit, from_cells, spread

Item = Entry | Offer | str

_OFFERS = [
    Offer("b", "Play a bot", "a game at once", "quick"),
    Offer("d", "Daily journey", "one game, the same for everyone today", "daily"),
    Offer("i", "Invite a friend", "by name, whether they are here or not", "invite"),
    Offer("n", "Open a new table", "for two to six, with any board and rules", "open"),
]
_ROLES = {"your_turn": "accent", "invited": "good", "open": "good", "playing": "mystic"}
_ROOMY = 70  # columns, from which a row has all its parts
_MIDDLE = 22
_SHORT_UNITS = {"day": "d", "hour": "h", "minute": "min"}


class Tables(Sections[Entry]):
    @property
    def entry(self) -> Entry | None:
        return chosen if isinstance(chosen := self.chosen, Entry) else None

    def update(self, lobby: LobbyView, from_the_top: bool = False) -> None:
        """`from_the_top` puts the cursor on the first row, if that waits for the guest."""
        mine, tables, over = lobby.mine, lobby.tables, lobby.finished
        items: list[Item] = []
        sections: dict[str, Sequence[Item]] = {
            "Your games": mine,
            "Start a game": _OFFERS,
            "Other tables": tables,
            "Finished": over,
        }
        for title, rows in sections.items():
            items += ["", title, *rows] if rows else []
        if from_the_top and mine and mine[0].status in ("your_turn", "invited", "result"):
            self.wanted = mine[0].id
        self.show(items[1:])

    def key(self, item: Item) -> Hashable:
        return item.id if isinstance(item, Entry) else item

    def item_row(self, item: Entry, width: int) -> Row:
        span = self.look.span
        role = _ROLES.get(item.status, "dim")
        if item.status == "result":
            role = "good" if item.label == "You won" else "mystic"
        left = [span("  "), *fit([span(item.label, role)], 11), span(item.who)]
        if width < _ROOMY:
            note = f"turn {item.turn}" if item.position else item.note
            return spread(left, [span(f" {note} " if len(note) < width // 3 else "", "dim")], width)
        middle = [span(item.note, "dim")]
        if item.position:
            middle = [
                *self._road(item.position, item.mine, _MIDDLE - 9),
                span(f" turn {item.turn}", "dim"),
            ]
        kind = span(f" {item.game:<11}", "mystic" if item.rated else "dim")
        age = span(f"{_short(item.age):>7} ", "dim")
        return spread(left, [kind, *fit(middle, _MIDDLE), age], width)

    def about(self, item: Item | None) -> Row:
        if not isinstance(item, Entry):
            return []
        if (details := _details(item)) == item.game and self.size.width >= _ROOMY:
            return []  # the row says that already
        return [self.look.span(f"  {details}", "dim")]

    def _road(self, state: State, mine: frozenset[int], width: int) -> Row:
        """The race in small. Where pawns meet, the guest's own is on top."""
        cells: list[Cell] = [("·", "road")] * width
        for seat in sorted(range(len(state.pawns)), key=mine.__contains__):
            at = min(progress(state.pawns[seat]) * width // FULL_JOURNEY, width - 1)
            cells[at] = PAWN_GLYPHS[state.setup.players[seat].pawn], name_role(state.setup, seat)
        return from_cells(cells, self.look)


def _details(item: Entry) -> str:
    game = "Free will, rated" if item.rated else item.game
    return " · ".join(filter(None, (game, item.note, *item.extras)))


def _short(age: tuple[int, str] | None) -> str:
    return f"{age[0]} {_SHORT_UNITS[age[1]]}" if age else "now"
