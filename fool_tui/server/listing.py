"""The rows of the lobby's lists."""

from engine import CLASSIC, Board
from fool_tui.server.commands import Decline, Discard, OfferRematch, Watch
from fool_tui.server.people.guest import Guest
from fool_tui.server.store.results import PastGame
from fool_tui.server.tables.archive import Finished
from fool_tui.server.tables.hosted_game import HostedGame
from fool_tui.server.tables.hosted_room import HostedRoom
from fool_tui.server.views import LobbyRow, Status
from fool_tui.storage.records import Series
from fool_tui.table.clock import in_words
from fool_tui.table.commands import CommandType
from fool_tui.words.phrases import listed


def of_game(game: HostedGame, guest: Guest) -> LobbyRow:
    table, mine = game.table, game.seats_of(guest)
    header, state, my_turn = table.recording.header, table.history.state, game.asked in mine
    status: Status = "your_turn" if my_turn else "waiting" if mine else "playing"
    if not mine:
        away = ", ".join(game.names[seat] for seat in sorted(table.absent))
        note = f"{away} away" if away else ""
    elif mine & (table.recording.standing_in | table.idle):
        note = "a bot plays for you"
    elif my_turn and table.clock.running and table.clock.left is not None:
        note = f"{in_words(table.clock.left)} left"
    else:
        here = [game.names[seat] for seat in sorted(game.at_table - mine)]
        note = f"{listed(here)} {'is' if len(here) == 1 else 'are'} there" if here else ""
    own_commands = (Discard,) if game.is_disposable else ()
    return LobbyRow(
        id=game.id,
        status=status,
        label=status.replace("_", " ").capitalize(),
        players=game.names,
        free_will=header.setup.rules.move == "either",
        since=game.last_played,
        mine=mine,
        rated=game.seating.rated,
        extras=_extras(header.setup.board, header.clock, header.series),
        note=note,
        turn=state.turn_number,
        position=state if mine else None,
        commands=own_commands if mine else (Watch,),
    )


def of_room(room: HostedRoom, guest: Guest) -> LobbyRow:
    roster, kept = room.roster, room.kept_seat(guest)
    status: Status
    commands: tuple[CommandType, ...]
    if kept in roster.awaited:
        status, commands = "invited", (Watch, Decline)
        label, note = "Rematch?" if roster.series else "Invited", f"by {room.host}"
    elif kept is not None:
        status, commands, awaited = "accepted", (Decline,), roster.awaited_names
        label, note = ("Asked", f"waits for {listed(awaited)}") if awaited else ("Ready", "")
    else:
        status, commands, free = "open", (Watch,), roster.players.count(None)
        label, note = "Open", f"{free} free" if free else "full"
        if roster.private:
            label, note = "Private", "invited only"
    return LobbyRow(
        id=room.id,
        status=status,
        label=label,
        players=tuple(player.name for player in roster.seated),
        free_will=roster.rules.move == "either",
        since=room.opened,
        mine=frozenset() if kept is None else frozenset([roster.seat_in_game(kept)]),
        rated=room.why_unrated() is None,
        extras=_extras(roster.board, roster.clock, roster.series),
        note=note,
        commands=commands,
    )


def of_finished(game: Finished, is_own: bool) -> LobbyRow:
    return LobbyRow(
        id=game.id,
        status="over",
        label="Over",
        players=game.players,
        free_will=game.free_will,
        since=game.ended,
        rated=game.seating.rated,
        note=game.ending,
        turn=game.turns,
        winner=game.winner,
        commands=(OfferRematch,) if is_own else (),
    )


def of_result(result: PastGame, account: str, subject: str = "You ") -> LobbyRow:
    mine = frozenset(seat for seat, part in enumerate(result.players) if part.account == account)
    own = [result.players[seat] for seat in mine]
    won, change = any(part.won for part in own), own[0].change if own else None
    lost = any(part.verb for part in own)
    return LobbyRow(
        id=result.id,
        status="result",
        label=f"{subject}{'won' if won else 'lost'}".capitalize() if lost else "Over",
        players=tuple(part.name for part in result.players),
        free_will=result.free_will,
        since=result.ended,
        mine=mine,
        rated=result.rated,
        note=result.ending if change is None else f"rating {own[0].rating} ({change:+})",
        winner=result.winner,
        commands=(Decline, OfferRematch),
    )


def _extras(board: Board, clock: int | None, series: Series | None) -> tuple[str, ...]:
    extras = [f"game {series.number}"] if series else []
    if board.name != CLASSIC.name:
        extras.append(f"{board.name} board")
    if clock:
        extras.append(f"{in_words(clock)} a turn")
    return tuple(extras)
