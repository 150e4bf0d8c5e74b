"""A server's table that has not begun. Its seats are kept for the invited, who may be away.

A seat that was accepted stays its person's when they leave, so a game can begin with all away.
"""

import os
import time
from collections.abc import Iterable
from typing import Protocol, cast

from engine import Board
from engine.setup import MIN_PLAYERS
from fool_tui.server.limits import DAY
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim
from fool_tui.server.store.ratings import why_unrated
from fool_tui.table.chat import Person
from fool_tui.table.clock import EVENING_CLOCKS, LONG_CLOCK
from fool_tui.table.commands import CommandType
from fool_tui.table.room import Room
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
    outlasts_leaving = True

    def __init__(self, venue: Venue, roster: Roster, host: str, address: str) -> None:
        super().__init__(roster)
        self.id = os.urandom(8).hex()  # the game will have it too
        self.host, self.address = host, address  # of whoever opened it
        self.opened = int(time.time())
        self.after: str | None = None  # for a rematch, the id of the game before
        self._venue, self._presence = venue, venue.presence

    @property
    def needs_presence(self) -> bool:
        return self.roster.clock is not None and self.roster.clock < LONG_CLOCK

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
        return None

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
        return self.roster.is_public or self.kept_seat(person) is not None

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
