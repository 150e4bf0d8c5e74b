"""The rows of the lobby's lists, and what the app, prose and JSON all say of each."""

import time
from typing import Literal, NamedTuple

from engine import CLASSIC
from fool_tui.library.summary import Summary, modified
from fool_tui.server.people.guest import Guest
from fool_tui.server.store.results import PastGame
from fool_tui.server.tables.hosted_game import HostedGame
from fool_tui.server.tables.hosted_room import HostedRoom
from fool_tui.table.clock import UNITS, in_words
from fool_tui.words.phrases import listed

# In the order of the lobby. The first five are a guest's own.
Status = Literal["your_turn", "invited", "result", "waiting", "accepted", "open", "playing", "over"]


class Entry(NamedTuple):
    id: str
    status: Status
    source: HostedGame | HostedRoom | PastGame | Summary


class Facts(NamedTuple):
    label: str
    players: tuple[str, ...]
    mine: frozenset[int]  # the guest's own, among `players`
    free_will: bool
    since: float
    rated: bool = False
    extras: tuple[str, ...] = ()  # what else sets it apart, such as a board or a clock
    note: str = ""
    turn: int | None = None
    winner: str | None = None

    @property
    def who(self) -> str:
        others = [name for seat, name in enumerate(self.players) if seat not in self.mine]
        return ", ".join(others)

    @property
    def game(self) -> str:
        return "Rated" if self.rated else "Free will" if self.free_will else "Classic"

    @property
    def age(self) -> tuple[int, str] | None:
        """How many whole days, hours or minutes, unless it is under a minute."""
        seconds = int(time.time() - self.since)
        return next(((seconds // size, unit) for unit, size in UNITS[:-1] if seconds >= size), None)


def facts_of(entry: Entry, guest: Guest) -> Facts:
    """What a row says to this guest. Call it only for the rows that are shown."""
    match entry.source:
        case HostedGame() as game:
            return _of_game(game, entry.status, guest)
        case HostedRoom() as room:
            return _of_room(room, entry.status, guest)
        case PastGame() as result:
            return of_result(result, guest.account.id if guest.account else "")
        case past:
            free_will = bool(past.result and past.result.free_will)
            note = past.ending if past.over else "closed"
            winner = past.winner if past.result and past.result.credited else None
            ended = modified(past.path) or past.started
            facts = Facts("Over", past.players, frozenset(), free_will, ended, note=note)
            return facts._replace(turn=past.turns, winner=winner)


def of_result(result: PastGame, account: str, subject: str = "You ") -> Facts:
    mine = frozenset(seat for seat, part in enumerate(result.players) if part.account == account)
    own = [result.players[seat] for seat in mine]
    won, change = any(part.won for part in own), own[0].change if own else None
    note = result.ending
    if change is not None:
        note = f"rating {own[0].rating} ({change:+})"
    lost = any(part.verb for part in own)
    label = f"{subject}{'won' if won else 'lost'}".capitalize() if lost else "Over"
    names = tuple(part.name for part in result.players)
    facts = Facts(label, names, mine, result.free_will, result.ended, result.rated, note=note)
    return facts._replace(winner=result.winner)


def _of_game(game: HostedGame, status: Status, guest: Guest) -> Facts:
    table, mine = game.table, game.seats_of(guest)
    header, names = table.recording.header, table.history.setup.names
    if status == "playing":
        away = [names[seat] for seat in sorted(table.absent)]
        label, note = "Playing", f"{', '.join(away)} away" if away else ""
    else:
        label = "Your turn" if status == "your_turn" else "Waiting"
        here = [names[seat] for seat in sorted(game.at_table - mine)]
        note = f"{listed(here)} {'is' if len(here) == 1 else 'are'} there" if here else ""
        if mine & (table.recording.standing_in | table.idle):
            note = "a bot plays for you"
        elif status == "your_turn" and table.clock.running and table.clock.left is not None:
            note = f"{in_words(table.clock.left)} left"
    number = header.series.number if header.series else None
    return Facts(
        label,
        names,
        mine,
        header.setup.rules.move == "either",
        game.last_played,
        game.seating.rated,
        _extras(header.setup.board.name, header.clock, number),
        note,
        table.history.state.turn_number,
    )


def _of_room(room: HostedRoom, status: Status, guest: Guest) -> Facts:
    roster, kept = room.roster, room.kept_seat(guest)
    free = roster.players.count(None)
    if status == "invited":
        label, note = "Rematch?" if roster.series else "Invited", f"by {room.host}"
    elif status == "accepted":
        awaited = roster.awaited_names
        label, note = ("Asked", f"waits for {listed(awaited)}") if awaited else ("Ready", "")
    elif roster.private:
        label, note = "Private", "invited only"
    else:
        label, note = "Open", f"{free} free" if free else "full"
    number = roster.series.number if roster.series else None
    return Facts(
        label,
        tuple(player.name for player in roster.seated),
        frozenset() if kept is None else frozenset([roster.seat_in_game(kept)]),
        roster.rules.move == "either",
        room.opened,
        room.why_unrated() is None,
        _extras(roster.board.name, roster.clock, number),
        note,
    )


def _extras(board: str, clock: int | None, number: int | None) -> tuple[str, ...]:
    extras = (
        number and f"game {number}",
        board != CLASSIC.name and f"{board} board",
        clock and f"{in_words(clock)} a turn",
    )
    return tuple(extra for extra in extras if isinstance(extra, str))
