"""A server's table that has not begun. Its seats are kept for the invited, who may be away.

A seat that was accepted stays its person's when they leave, so a game can begin with all away.
"""

import asyncio
import json
import os
import secrets
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Protocol, cast

import msgspec

from engine import Board, FoolError, Refusal
from engine.setup import MIN_PLAYERS
from engine.text import look_alike
from fool_tui.server.limits import DAY, INVITATION_SECONDS
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim, ListedClaim, Seating
from fool_tui.server.store.database import Statement
from fool_tui.server.store.extras import boards
from fool_tui.server.store.ratings import why_unrated
from fool_tui.server.store.store import Store
from fool_tui.storage.records import convert
from fool_tui.table.chat import Person
from fool_tui.table.clock import EVENING_CLOCKS, LONG_CLOCK
from fool_tui.table.commands import CommandType, Share
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster, RosterRecord
from fool_tui.table.tasks import Chores
from fool_tui.table.updates import Notice, Said, Stopped
from fool_tui.words.rules import MOVE_NAMES

PRIVATE = "this table is for the invited only"
_RATED = ("Rated", "no hints, and three days' wait for a player who is away")


class RoomKeeper(Protocol):
    """What a room asks of the server's other tables and its records."""

    presence: Presence
    store: Store
    chores: Chores

    def seats_refusal(self, guest: Guest) -> str | None: ...

    async def launch(self, room: "HostedRoom", seating: Seating) -> None: ...

    def invitee(self, guest: Guest, name: str) -> tuple[str, Claim]: ...


class _Stored(msgspec.Struct):
    """The keys that are stored beside those of the `RosterRecord`."""

    host: str
    opened: int
    after: str | None
    seats: list[ListedClaim]
    address: str = ""
    link: str | None = None
    chat: tuple[Said, ...] = ()


class HostedRoom(Room[Claim]):
    clocks = (*EVENING_CLOCKS, LONG_CLOCK, DAY, 3 * DAY)
    switches = ("hints", "private", "watchers")

    def __init__(self, venue: RoomKeeper, roster: Roster, host: str, address: str) -> None:
        super().__init__(roster)
        self.id = os.urandom(8).hex()  # the game will have it too
        self.host, self.address = host, address  # of whoever opened it
        self.opened = int(time.time())
        self.after: str | None = None  # for a rematch, the id of the game before
        self.link: str | None = None
        self.launching: asyncio.Task[None] | None = None
        self._venue, self._presence = venue, venue.presence
        self._stored: str | None = None  # its row in the database

    @classmethod
    def load(cls, venue: RoomKeeper, id: str, text: str) -> "HostedRoom":
        """Raises FoolError or ValueError."""
        values = json.loads(text)
        stored, roster = convert(values, _Stored), convert(values, RosterRecord).unpack()
        room = cls(venue, roster, stored.host, stored.address)
        room.id, room.opened, room.after, room.link = id, stored.opened, stored.after, stored.link
        room.kept = {each.seat: Claim(each.code, each.identities) for each in stored.seats}
        room.chat += stored.chat
        room.eager, room._stored = bool(roster.awaited), text
        return room

    @property
    def needs_presence(self) -> bool:
        return self.roster.clock is not None and self.roster.clock < LONG_CLOCK

    @property
    def outlasts_leaving(self) -> bool:
        return len(self.kept) > 1 or self.link is not None

    @property
    def opener(self) -> Member | None:
        """A browser is the opener only while nobody else sits here."""
        seated = (member for member in self.members if member.seat is not None)
        return min(seated, key=lambda member: bool(as_guest(member.person).link), default=None)

    def seating(self) -> Seating:
        roster = self.roster
        return Seating(
            {roster.seat_in_game(seat): claim for seat, claim in self.claims().items()},
            roster.hints,
            after=self.after,
            private=roster.private,
            watchers=roster.watchers,
            link=self.link,
            address=self.address,
        )

    def keeps_seat_of(self, person: Person) -> bool:
        return super().keeps_seat_of(person) or as_guest(person).link is not None

    def links(self) -> tuple[str, ...]:
        return self._presence.links(self.link) if self.link and self._presence.links else ()

    async def share(self, person: Person, renew: bool) -> tuple[str, ...]:
        """The table then waits for the link's friends, even if its opener leaves."""
        if renew or not self.link:
            before, self.link = (self.link, dict(self.kept)), secrets.token_urlsafe(16)
            self.kept |= self.claims_of(person)
            try:
                await self.save(self.roster)
            except FoolError:
                self.link, self.kept = before
                raise
            if before[0]:
                self._presence.revoke(before[0], self.kept.values())
            self.change(self.roster)
        return self.links()

    def claims_of(self, person: Person) -> dict[int, Claim]:
        return {seat: claim for seat, claim in self.claims().items() if self.holds(person, claim)}

    def launch(self) -> None:
        self.launching = self._venue.chores.start(self._venue.launch(self, self.seating()))

    def claim_of(self, person: Person) -> Claim:
        return Claim.of(as_guest(person))

    def holds(self, person: Person, claim: Claim) -> bool:
        return claim.fits(self._presence.proofs(as_guest(person)))

    def about(self) -> list[tuple[str, str]]:
        return [("Unrated", reason) if (reason := self.why_unrated()) else _RATED]

    def boards(self) -> list[Board]:
        return boards(self._venue.store.folder)

    def refusal(self, kind: CommandType) -> str | None:
        return super().refusal(kind) if kind is Share and not self._presence.links else None

    async def invite(self, person: Person, name: str) -> None:
        name, claim = self._venue.invitee(as_guest(person), name)

        def invited() -> tuple[int, Roster, dict[int, Claim]]:
            if any(look_alike(name, one.name) for one in self.roster.seated if not one.bot):
                raise Refusal(f"{name} has a seat here already")
            if self.beginning:
                raise Refusal("that game is beginning")
            seat = self.roster.open_seat()
            roster = self.roster.with_newcomer(seat, name, returns=claim.account is not None)
            return (
                seat,
                roster.awaiting([seat]),
                self.kept | self.claims_of(person) | {seat: claim},
            )

        await self.save(*invited()[1:])
        seat, roster, self.kept = invited()  # afresh, since people may have come meanwhile
        self.change(roster)
        self.tell_invited(seat, person.name)
        self.ask_again()
        self.tell(Notice(f"{name} is invited. The seat is kept, even if you leave."))

    async def save(self, roster: Roster, kept: dict[int, Claim] | None = None) -> None:
        text = self.packed(roster, self.kept if kept is None else kept)
        if text or self._stored is not None:
            self._stored = text
            try:
                await self._venue.store.database.write(self._storing(text))
            except FoolError:
                self._stored = ""  # unknown, so that whatever comes next is written
                raise

    def follow(self, text: str | None) -> None:
        """Store a change that nobody asked for, such as a lapse. A failure is only logged."""
        if text != self._stored:
            self._stored = text
            self._venue.store.database.write_soon(self._storing(text))

    def packed(self, roster: Roster, kept: dict[int, Claim]) -> str | None:
        """A room outlasts its members while it has a link or two kept seats, and one can come."""
        kept = {seat: claim for seat, claim in sorted(kept.items()) if seat in roster.people}
        lasts = (len(kept) > 1 or self.link) and any(map(self._presence.can_come, kept.values()))
        if not lasts or time.time() >= self.opened + INVITATION_SECONDS:
            return None
        passing = roster.people - kept.keys()  # such a seat lasts only while its person is here
        players = tuple(None if s in passing else one for s, one in enumerate(roster.players))
        awaited = frozenset(kept) if self.needs_presence else roster.awaited
        record = RosterRecord.of(replace(roster, players=players, awaited=awaited))
        seats = [ListedClaim(seat, claim.code, claim.identities) for seat, claim in kept.items()]
        chat = tuple(self.chat)
        rest = _Stored(self.host, self.opened, self.after, seats, self.address, self.link, chat)
        return json.dumps(msgspec.to_builtins(record) | msgspec.to_builtins(rest))

    def _storing(self, text: str | None) -> Statement:
        if text:
            return "REPLACE INTO invitations VALUES (?, ?)", self.id, text
        return "DELETE FROM invitations WHERE id = ?", self.id

    def check_name(self, person: Person, name: str) -> None:
        as_guest(person).check_voice()
        self._venue.store.accounts.check_free(name, as_guest(person).account)

    def owns(self, person: Person, name: str) -> bool:
        return as_guest(person).account is not None

    def tell_elsewhere(self, seat: int, text: str) -> None:
        self._presence.tell(self.kept[seat], Notice(text), but=(m.person for m in self.members))

    def tell_invited(self, seat: int, by: str, but: Iterable[Person] = ()) -> None:
        game = f"a game of {MOVE_NAMES[self.roster.rules.move]}"
        text = f"{by} would like a rematch." if self.after else f"{by} invites you to {game}."
        claim, here = self.kept[seat], (*but, *(member.person for member in self.members))
        self._presence.tell(claim, Notice(text, invitation=self.id), but=here)
        awaits = partial(self._awaits, seat, claim)
        self._presence.tell_absent(claim, text, awaits, self.roster.is_public)

    def _awaits(self, seat: int, claim: Claim) -> bool:
        return bool(self._stored) and seat in self.roster.awaited and self.kept.get(seat) is claim

    def seat_refusal(self, person: Person) -> str | None:
        guest, kept = as_guest(person), self.kept_seat(person)
        if kept is not None and kept not in self.roster.awaited:
            return None
        if kept is None:
            proofs = self._presence.proofs(guest)
            seated = (as_guest(member.person) for member in self.seats())
            if any(guest.is_same(other) or other.code in proofs for other in seated):
                return "you sit at this table on another connection"
            if self.roster.private and self.link not in proofs:
                return PRIVATE
        return super().seat_refusal(person) or self._venue.seats_refusal(guest)

    def admits(self, person: Person) -> bool:
        """Whether the person may be here, if only to watch."""
        has_link = self.link in self._presence.proofs(as_guest(person))
        return has_link or self.kept_seat(person) is not None or self.roster.is_public

    def why_unrated(self) -> str | None:
        if len(self.roster.seated) < MIN_PLAYERS:
            return "a rating needs Free will between people"
        accounts = [self._presence.owner(claim) for claim in self.claims().values()]
        return why_unrated(self.roster.setup(), accounts)

    def change(self, roster: Roster) -> None:
        claims = list(self.kept.values())
        super().change(roster)
        for member in [m for m in self.members if m.seat is None and not self.admits(m.person)]:
            member.publish(Stopped(PRIVATE))
            member.leave()
        self._presence.touch(claims)


def as_guest(person: Person) -> Guest:
    return cast(Guest, person)
