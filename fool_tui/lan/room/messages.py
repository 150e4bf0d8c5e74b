"""The message in which the opener shows a waiting room to someone who has joined it."""

from typing import Annotated

from msgspec import Struct

from engine import Player
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.terms import PER_SEAT, Seat, Seats
from fool_tui.storage.frames import Record
from fool_tui.storage.records import (
    BoardRecord,
    Clock,
    RulesRecord,
    Series,
    convert,
    pack_rules,
    unpack_rules,
)
from fool_tui.table.roster import Roster


class RoomMessage(Struct, tag="room"):
    players: Annotated[tuple[Player | None, ...], PER_SEAT]
    you: Seat | None
    opener: Seat
    board: BoardRecord
    rules: RulesRecord
    hints: bool
    clock: Clock | None
    series: Series | None
    awaited: Seats


def pack_room(roster: Roster, seat: int | None, opener: int) -> RoomMessage:
    board, rules = BoardRecord.of(roster.board), pack_rules(roster.rules)
    terms = roster.hints, roster.clock, roster.series
    return RoomMessage(roster.players, seat, opener, board, rules, *terms, tuple(roster.awaited))


def read_room(message: Record) -> tuple[Roster, int | None, str]:
    """The roster, our seat in it, and the opener's name. Raises FoolError."""
    room = convert(message, RoomMessage)
    names = {at: player.name for at, player in enumerate(room.players) if player}
    if any(player and not player.pawn for player in room.players):
        raise Breach("a player has no pawn")
    if {room.you, room.opener, *room.awaited} - {None, *names}:
        raise Breach("a seat is not at the table")
    roster = Roster(
        room.players,
        room.board.unpack(),
        unpack_rules(room.rules),
        room.hints,
        clock=room.clock,
        series=room.series,
        awaited=frozenset(room.awaited),
    )
    return roster, room.you, names[room.opener]
