"""A server's table that has not begun. Its seats are kept for the invited, who may be away.

A seat that was accepted stays its person's when they leave, so a game can begin with all away.
"""

import os
import secrets
import time
from collections.abc import Iterable
from typing import Protocol, cast

from engine import Board, FoolError
from engine.setup import MIN_PLAYERS
from fool_tui.server.limits import DAY
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.ratings import why_unrated
from fool_tui.table.chat import Person
from fool_tui.table.clock import EVENING_CLOCKS, LONG_CLOCK
from fool_tui.table.commands import CommandType, Share
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed, Stopped

PRIVATE = "this table is for the invited only"
_RATED = ("Rated", "no hints, and three days' wait for a player who is away")


class Venue(Protocol):
    """What a room asks of the server's other tables and its records."""

    presence: Presence

    def boards(self) -> list[Board]: ...

    def check_name(self, guest: Guest, name: str) -> None: ...

    def seats_refusal(self, guest: Guest) -> str | None: ...

    def launch(self, room: "HostedRoom") -> None: ...

    async def invite(self, room: "HostedRoom", guest: Guest, name: str) -> None: ...

    async def save(self, room: "HostedRoom", roster: Roster, kept: dict[int, Claim]) -> None: ...


class HostedRoom(Room[Claim]):
    clocks = (*EVENING_CLOCKS, LONG_CLOCK, DAY, 3 * DAY)
    switches = ("hints", "private", "watchers")

    def __init__(self, venue: Venue, roster: Roster, host: str, address: str) -> None:
        super().__init__(roster)
        self.id = os.urandom(8).hex()  # the game will have it too
        self.host, self.address = host, address  # of whoever opened it
        self.opened = int(time.time())
        self.after: str | None = None  # for a rematch, the id of the game before
        self.link: str | None = None
        self._venue, self._presence = venue, venue.presence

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
            self.kept |= {
                s: claim for s, claim in self.claims().items() if self.holds(person, claim)
            }
            try:
                await self.save(self.roster)
            except FoolError:
                self.link, self.kept = before
                raise
            if before[0]:
                self._presence.revoke(before[0], self.kept.values())
            self.change(self.roster)
        return self.links()

    def is_invited(self, person: Person) -> bool:
        return self.link is not None and as_guest(person).link == self.link

    def launch(self) -> None:
        self._venue.launch(self)

    def claim_of(self, person: Person) -> Claim:
        return Claim.of(as_guest(person))

    def holds(self, person: Person, claim: Claim) -> bool:
        return claim.fits(self._presence.proofs(as_guest(person)))

    def about(self) -> list[tuple[str, str]]:
        return [("Unrated", reason) if (reason := self.why_unrated()) else _RATED]

    def boards(self) -> list[Board]:
        return self._venue.boards()

    def refusal(self, kind: CommandType) -> str | None:
        return super().refusal(kind) if kind is Share and not self._presence.links else None

    async def invite(self, person: Person, name: str) -> None:
        await self._venue.invite(self, as_guest(person), name)

    async def save(self, roster: Roster) -> None:
        await self._venue.save(self, roster, self.kept)

    def check_name(self, person: Person, name: str) -> None:
        self._venue.check_name(as_guest(person), name)

    def owns(self, person: Person, name: str) -> bool:
        return as_guest(person).account is not None

    def tell_elsewhere(self, seat: int, text: str, but: Iterable[Person] = ()) -> None:
        here = {*but, *(member.person for member in self.members)}
        for guest in self._presence.holders(self.kept[seat]) - here:
            guest.tell(text)

    def seat_refusal(self, person: Person) -> str | None:
        guest, kept = as_guest(person), self.kept_seat(person)
        if kept is not None and kept not in self.roster.awaited:
            return None
        if kept is None:
            proofs, seated = (
                self._presence.proofs(guest),
                (as_guest(m.person) for m in self.seats()),
            )
            if any(guest.is_same(other) or other.code in proofs for other in seated):
                return "you sit at this table on another connection"
        return super().seat_refusal(person) or self._venue.seats_refusal(guest)

    def admits(self, person: Person) -> bool:
        """Whether the person may be here, if only to watch."""
        return (
            self.roster.is_public or self.is_invited(person) or self.kept_seat(person) is not None
        )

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
        for claim in claims:
            self._presence.tell(claim, Changed())


def as_guest(person: Person) -> Guest:
    return cast(Guest, person)
