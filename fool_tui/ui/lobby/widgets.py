"""What the lobby shows: its heading, the tables, and who is here."""

from dataclasses import dataclass
from typing import Literal

from rich.segment import Segment
from textual import events
from textual.message import Message

from fool_tui.server.archive import PastGame
from fool_tui.server.gathering import Gathering
from fool_tui.server.guest import Guest
from fool_tui.server.hosted import HostedTable, SeatView
from fool_tui.server.lobby import Lobby
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.rows import Row, fit, scrolled, shorten, spread
from fool_tui.ui.widgets.painted import Painted

Entry = Literal["new"] | Gathering | HostedTable | PastGame


class LobbyWidget(Painted):
    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        super().__init__()
        self.lobby, self.guest = lobby, guest


class Heading(LobbyWidget):
    GROUND = "panel"

    def paint(self, width: int, height: int) -> list[Row]:
        span = self.look.span
        title = [span(f" {ARCANA_MARK} Fool's Journey", "accent"), span("  the lobby", "dim")]
        name = span(shorten(self.guest.name, 20))
        code = [span("  seat code ", "dim"), span(f"{self.guest.code} ", "mystic")]
        return [spread(title, [name, *code], width)]


class People(LobbyWidget):
    def paint(self, width: int, height: int) -> list[Row]:
        guests, span = sorted(self.lobby.guests, key=lambda g: g is not self.guest), self.look.span
        shown = guests if len(guests) <= height else guests[: height - 1]
        rows = [spread([span(g.name)], [span(f" {self._doing(g)}", "dim")], width) for g in shown]
        return [*rows, [span(f"and {len(guests) - len(shown)} more", "dim")]][: len(guests)]

    def _doing(self, guest: Guest) -> str:
        if guest is self.guest:
            return "you"
        match guest.places[-1:]:
            case [SeatView(seats=seats)]:
                return "plays" if seats else "watches"
            case [_]:
                return "waits"
        return ""


class Tables(LobbyWidget):
    """The cursor stays on its table while others come and go around it."""

    @dataclass
    class Picked(Message):
        pass

    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        super().__init__(lobby, guest)
        self._chosen: Entry = "new"
        self._top = 0

    @property
    def entries(self) -> list[Entry]:
        lobby, mine = self.lobby, self.lobby.tables_of(self.guest)
        others = [table for table in reversed(lobby.tables) if table not in mine]
        return ["new", *mine, *lobby.gatherings, *others, *lobby.archive.games]

    @property
    def chosen(self) -> Entry:
        return self._chosen if self._chosen in self.entries else "new"

    def move(self, rows: int) -> None:
        entries = self.entries
        self._choose(entries[max(0, min(entries.index(self.chosen) + rows, len(entries) - 1))])

    def paint(self, width: int, height: int) -> list[Row]:
        entries, chosen, span = self.entries, self.chosen, self.look.span
        room, at = max(height - 2, 1), entries.index(chosen)
        self._top = scrolled(self._top, at, len(entries), room)
        rows = []
        for entry in entries[self._top : self._top + room]:
            row = self._row(entry, width - 2)
            if entry == chosen:
                rows.append([span(f"›{''.join(part.text for part in row)} ", "button")])
            else:
                rows.append([Segment(" "), *row])
        place = f"{at + 1} of {len(entries)} " if len(entries) > room else ""
        foot = spread([span(f" {self._advice(chosen)}", "dim")], [span(place, "dim")], width)
        return [*rows, *[[] for _ in range(room + 1 - len(rows))], foot]

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """One click chooses a table, and one on the chosen table goes to it."""
        offset = event.get_content_offset(self)
        in_view = self.entries[self._top : self._top + self.size.height - 2]
        if offset is not None and offset.y < len(in_view):
            if in_view[offset.y] == self.chosen:
                self.post_message(self.Picked())
            self._choose(in_view[offset.y])

    def on_mouse_scroll_up(self) -> None:
        self.move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.move(1)

    def _choose(self, entry: Entry) -> None:
        self._chosen = entry
        self.redraw()

    def _row(self, entry: Entry, width: int) -> Row:
        span = self.look.span
        match entry:
            case Gathering(players=players):
                free = players.count(None)
                names = tuple(player.name for player in players if player)
                label, note = span("Open", "good"), f"{free} free" if free else "full"
            case HostedTable():
                names = entry.history.setup.names
                mine = entry.seats_of(self.guest)
                away = [names[seat] for seat in sorted(entry.absent - mine)]
                label = span("Your game", "accent") if mine else span("Playing", "mystic")
                note = f"{', '.join(away)} away" if away else ""
            case PastGame(names=names, winner=winner):
                label = span("Over", "dim")
                note = f"{shorten(winner, 12)} won, turn {entry.turns}" if winner else "abandoned"
            case _:
                return fit([span("+ Open a new table", "accent")], width)
        left = [*fit([label], 11), span(", ".join(names))]
        return spread(left, [span(f" {shorten(note, width // 2)}", "dim")], width)

    def _advice(self, entry: Entry) -> str:
        match entry:
            case Gathering():
                return "Enter sits down; w only watches."
            case HostedTable() if entry.seats_of(self.guest):
                return "Enter takes you back to your seat."
            case HostedTable():
                return "Enter watches." + " Your seat? Press s and type the code." * bool(
                    entry.absent
                )
            case PastGame():
                return "Enter replays this game."
        return "Enter opens a table, for friends and bots."
