"""The lobby's list: your games, ways to start one, the other tables, and finished games."""

from collections.abc import Hashable, Sequence

from engine.standings import FULL_JOURNEY, progress
from fool_tui.server.listing import Entry, Facts, facts_of
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.tables.hosted_game import HostedGame
from fool_tui.ui.lobby.sections import Offer, Sections
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import name_role
from fool_tui.ui.theme.rows import Cell, Row, fit, from_cells, spread

Item = Entry | Offer | str

_OFFERS = [
    Offer("b", "Play a bot", "a game at once", "quick"),
    Offer("i", "Invite a friend", "by name, whether they are here or not", "invite"),
    Offer("n", "Open a new table", "for two to six, with any board and rules", "open"),
]
_ROLES = {"your_turn": "accent", "invited": "good", "open": "good", "playing": "mystic"}
_ROOMY = 70  # columns, from which a row has all its parts
_MIDDLE = 22
_SHORT_UNITS = {"day": "d", "hour": "h", "minute": "min"}


class Tables(Sections[Entry]):
    def __init__(self, place: LobbyPlace) -> None:
        super().__init__()
        self._place = place

    @property
    def entry(self) -> Entry | None:
        return chosen if isinstance(chosen := self.chosen, Entry) else None

    def update(self, from_the_top: bool = False) -> None:
        """`from_the_top` puts the cursor on the first row, if that waits for the guest."""
        mine, tables, over = self._place.lists()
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
        span, facts = self.look.span, facts_of(item, self._place.guest)
        role = _ROLES.get(item.status, "dim")
        if item.status == "result":
            role = "good" if facts.label == "You won" else "mystic"
        left = [span("  "), *fit([span(facts.label, role)], 11), span(facts.who)]
        game = item.source if isinstance(item.source, HostedGame) and facts.mine else None
        if width < _ROOMY:
            note = f"turn {facts.turn}" if game else facts.note
            return spread(left, [span(f" {note} " if len(note) < width // 3 else "", "dim")], width)
        middle = [span(facts.note, "dim")]
        if game:
            middle = [*self._road(game, _MIDDLE - 9), span(f" turn {facts.turn}", "dim")]
        kind = span(f" {facts.game:<11}", "mystic" if facts.rated else "dim")
        age = span(f"{_short(facts.age):>7} ", "dim")
        return spread(left, [kind, *fit(middle, _MIDDLE), age], width)

    def about(self, item: Item | None) -> Row:
        if not isinstance(item, Entry):
            return []
        facts = facts_of(item, self._place.guest)
        if (details := _details(facts)) == facts.game and self.size.width >= _ROOMY:
            return []  # the row says that already
        return [self.look.span(f"  {details}", "dim")]

    def _road(self, game: HostedGame, width: int) -> Row:
        """The race in small. Where pawns meet, the guest's own is on top."""
        state, mine = game.table.history.state, game.seats_of(self._place.guest)
        cells: list[Cell] = [("·", "road")] * width
        for seat in sorted(range(len(state.pawns)), key=mine.__contains__):
            at = min(progress(state.pawns[seat]) * width // FULL_JOURNEY, width - 1)
            cells[at] = PAWN_GLYPHS[state.setup.players[seat].pawn], name_role(state.setup, seat)
        return from_cells(cells, self.look)


def _details(facts: Facts) -> str:
    game = "Free will, rated" if facts.rated else facts.game
    return " · ".join(filter(None, (game, facts.note, *facts.extras)))


def _short(age: tuple[int, str] | None) -> str:
    return f"{age[0]} {_SHORT_UNITS[age[1]]}" if age else "now"
