"""Keeping the rooms that have invitations in the database, so that they outlast a restart."""

import json
import logging
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from engine import FoolError
from fool_tui.server.people.seats import Claim, ListedClaim
from fool_tui.server.store.database import Database
from fool_tui.server.tables.hosted_room import HostedRoom, Venue
from fool_tui.storage.records import convert
from fool_tui.table.roster import Roster, RosterRecord

log = logging.getLogger(__name__)


class _RoomRecord(msgspec.Struct):
    """The keys that are stored beside those of the `RosterRecord`."""

    host: str
    opened: int
    after: str | None
    seats: list[ListedClaim]
    address: str = ""
    link: str | None = None


class Invitations:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._stored: dict[str, str] = {}

    def load(self, venue: Venue) -> Iterator[HostedRoom]:
        for id, text in self._database.read("SELECT id, room FROM invitations"):
            try:
                values = json.loads(text)
                stored, roster = (
                    convert(values, _RoomRecord),
                    convert(values, RosterRecord).unpack(),
                )
            except (FoolError, ValueError) as error:
                log.error("the invitation %s is left out: %s", id, error)
                continue
            room = HostedRoom(venue, roster, stored.host, stored.address)
            room.id, room.opened, room.after = id, stored.opened, stored.after
            room.link = stored.link
            room.kept = {each.seat: Claim(each.code, each.identities) for each in stored.seats}
            room.eager, self._stored[id] = bool(roster.awaited), text
            yield room

    async def store(self, id: str, text: str | None) -> None:
        """Keep a room's `packed` text, or with None drop it. Raises FoolError."""
        if text or id in self._stored:
            try:
                await self._database.write(self._change(id, text))
            except FoolError:
                self._stored[id] = ""  # unknown, so that whatever comes next is written
                raise

    def follow(self, id: str, text: str | None) -> None:
        """Store a change that nobody asked for, such as a lapse. A failure is only logged."""
        if text != self._stored.get(id):
            self._database.write_soon(self._change(id, text))

    def _change(self, id: str, text: str | None) -> Callable[[sqlite3.Connection], object]:
        if text is None:
            self._stored.pop(id, None)
            return lambda db: db.execute("DELETE FROM invitations WHERE id = ?", (id,))
        self._stored[id] = text
        return lambda db: db.execute("INSERT OR REPLACE INTO invitations VALUES (?, ?)", (id, text))


def packed(room: HostedRoom, roster: Roster, kept: dict[int, Claim]) -> str:
    """A seat that isn't kept lasts only while its person is in the room."""
    players = [
        None if s in roster.people - kept.keys() else p for s, p in enumerate(roster.players)
    ]
    awaited = frozenset(kept) if room.needs_presence else roster.awaited
    record = RosterRecord.of(replace(roster, players=tuple(players), awaited=awaited))
    seats = [
        ListedClaim(seat, claim.code, claim.identities) for seat, claim in sorted(kept.items())
    ]
    rest = _RoomRecord(room.host, room.opened, room.after, seats, room.address, room.link)
    return json.dumps(msgspec.to_builtins(record) | msgspec.to_builtins(rest))
