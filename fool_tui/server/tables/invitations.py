"""Keeping the rooms that have invitations in the database, so that they outlast a restart."""

import json
import logging
from collections.abc import Callable, Iterator

from engine import FoolError, HouseRules, Player
from fool_tui.server.people.seats import pack_claims, unpack_claims
from fool_tui.server.store.database import Database
from fool_tui.server.tables.hosted_room import HostedRoom
from fool_tui.storage.frames import Record
from fool_tui.storage.records import (
    need,
    optional,
    pack_board,
    plain,
    unpack_board,
    unpack_series,
)
from fool_tui.table.roster import Roster

log = logging.getLogger(__name__)


class Invitations:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._saved: dict[str, str] = {}

    def load(self, new_room: Callable[[Roster, str], HostedRoom]) -> Iterator[HostedRoom]:
        for id, text in self._database.read("SELECT id, room FROM invitations"):
            try:
                room = _unpack(json.loads(text), new_room)
            except (FoolError, ValueError, TypeError) as error:
                log.error("the invitation %s is left out: %s", id, error)
                continue
            room.id, self._saved[id] = id, text
            yield room

    def keep(self, room: HostedRoom) -> None:
        if (text := json.dumps(_pack(room))) != self._saved.get(room.id):
            self._saved[room.id] = text
            sql = "INSERT OR REPLACE INTO invitations VALUES (?, ?)"
            self._database.write_soon(lambda db: db.execute(sql, (room.id, text)))

    def drop(self, room: HostedRoom) -> None:
        if self._saved.pop(room.id, None):
            sql = "DELETE FROM invitations WHERE id = ?"
            self._database.write_soon(lambda db: db.execute(sql, (room.id,)))


def _pack(room: HostedRoom) -> Record:
    """A seat that isn't kept lasts only while its person is in the room."""
    roster = room.roster
    players = [
        vars(player) if player and (player.bot or seat in room.kept) else None
        for seat, player in enumerate(roster.players)
    ]
    return {
        "host": room.host,
        "opened": room.opened,
        "after": room.after,
        "seats": pack_claims(room.kept),
        "awaited": sorted(room.kept if room.needs_presence else roster.awaited),
        "players": players,
        "board": pack_board(roster.board),
        "rules": roster.rules.as_mapping(),
        "hints": roster.hints,
        "clock": roster.clock,
        "private": roster.private,
        "series": plain(roster.series),
    }


def _unpack(record: Record, new_room: Callable[[Roster, str], HostedRoom]) -> HostedRoom:
    roster = Roster(
        tuple(player and Player(**player) for player in need(record, "players", list)),
        unpack_board(need(record, "board", dict)),
        HouseRules.from_mapping(need(record, "rules", dict)),
        hints=need(record, "hints", bool),
        clock=optional(record, "clock", int),
        series=unpack_series(optional(record, "series", dict)),
        awaited=frozenset(need(record, "awaited", list)),
        private=need(record, "private", bool),
    )
    room = new_room(roster, need(record, "host", str))
    room.opened, room.after = need(record, "opened", int), optional(record, "after", str)
    room.kept, room.eager = unpack_claims(need(record, "seats", list)), bool(roster.awaited)
    return room
