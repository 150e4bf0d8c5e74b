"""What the lobby shows: its heading, the tables, and who is here."""

from typing import Literal

from fool_tui.server.games import HostedGame
from fool_tui.server.guest import Guest
from fool_tui.server.lobby import Lobby
from fool_tui.storage.library import Summary
from fool_tui.table.place import Place
from fool_tui.table.room import Room
from fool_tui.ui.theme.glyphs import ARCANA_MARK
from fool_tui.ui.theme.rows import Row, fit, shorten, spread
from fool_tui.ui.widgets.painted import Painted
from fool_tui.ui.widgets.row_list import RowList

Entry = Literal["new"] | Room | HostedGame | Summary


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
        match self.lobby.places_of(guest)[-1:]:
            case [Place(seats=seats)]:
                return "plays" if seats else "watches"
            case [_]:
                return "waits"
        return ""


class Tables(RowList[Entry]):
    def __init__(self, lobby: Lobby, guest: Guest) -> None:
        super().__init__()
        self.lobby, self.guest = lobby, guest

    def update(self) -> None:
        lobby, mine = self.lobby, self.lobby.games_of(self.guest)
        others = [game for game in reversed(lobby.games) if game not in mine]
        self.show(["new", *mine, *lobby.rooms, *others, *lobby.archive.games])

    def about(self, item: Entry | None) -> Row:
        return [self.look.span(f" {self._advice(item)}", "dim")]

    def row(self, item: Entry, width: int) -> Row:
        span = self.look.span
        match item:
            case Room(roster=roster):
                free = roster.players.count(None)
                names = tuple(player.name for player in roster.seated)
                label, note = span("Open", "good"), f"{free} free" if free else "full"
            case HostedGame():
                names = item.table.history.setup.names
                mine = item.seats_of(self.guest)
                away = [names[seat] for seat in sorted(item.table.absent - mine)]
                label = span("Your game", "accent") if mine else span("Playing", "mystic")
                note = f"{', '.join(away)} away" if away else ""
            case Summary(players=names, winner=winner):
                label = span("Over", "dim")
                note = f"{shorten(winner, 12)} won, turn {item.turns}" if winner else "abandoned"
            case _:
                return fit([span(" + Open a new table", "accent")], width)
        left = [span(" "), *fit([label], 11), span(", ".join(names))]
        return spread(left, [span(f" {shorten(note, width // 2)} ", "dim")], width)

    def _advice(self, item: Entry | None) -> str:
        match item:
            case Room():
                return "Enter sits down; w only watches."
            case HostedGame() if item.seats_of(self.guest):
                return "Enter takes you back to your seat."
            case HostedGame():
                return "Enter watches." + " Your seat? Press s and type the code." * bool(
                    item.table.absent
                )
            case Summary():
                return "Enter replays this game."
        return "Enter opens a table, for friends and bots."
