"""A table that has not begun. Seats are kept in it for the invited, whether they are here or not.

A kept seat is awaited until its person accepts, by sitting down. It then stays theirs when they
leave, so a game can begin with nobody present. An offer of a rematch is such a room too.
"""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol, cast

from engine import Board, Player, Refusal
from engine.setup import MIN_PLAYERS
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim
from fool_tui.server.store.ratings import why_unrated
from fool_tui.table.chat import Person
from fool_tui.table.clock import LONG_CLOCK
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed, Notice, Update
from fool_tui.words.phrases import listed

_RATED = ("Rated", "no hints, and three days' wait for a player who is away")


class HostedRoom(Room):
    def __init__(
        self, roster: Roster, host: str, presence: Presence, launch: Callable[[Room], None]
    ) -> None:
        super().__init__(roster, launch)
        self.id = os.urandom(8).hex()  # the game will have it too
        self.host = host  # the name of whoever opened it
        self.opened = int(time.time())
        self.after: str | None = None  # for a rematch, the id of the game before
        self.kept: dict[int, Claim] = {}
        self.unseated: list[Claim] = []  # those whose seats the opener has freed
        self._presence = presence

    @property
    def needs_presence(self) -> bool:
        """Whether the clock is so short that the game must not begin without its players."""
        return self.roster.clock is not None and self.roster.clock < LONG_CLOCK

    def kept_seat(self, guest: Guest) -> int | None:
        proofs = self._presence.proofs(guest)
        return next((seat for seat, claim in self.kept.items() if claim.fits(proofs)), None)

    def member_in(self, seat: int) -> Member | None:
        return next((member for member in self.members if member.my_seat == seat), None)

    def claims(self) -> dict[int, Claim]:
        """The claim of each seated or invited person, by seat in this room."""
        seated = ((member.my_seat, guest_of(member)) for member in self.members)
        return {seat: Claim.of(guest) for seat, guest in seated if seat is not None} | self.kept

    def why_unrated(self) -> str | None:
        if len(self.roster.seated) < MIN_PLAYERS:
            return "a rating needs Free will between people"
        accounts = [self._presence.owner(claim) for claim in self.claims().values()]
        return why_unrated(self.roster.setup(), accounts)

    def keep_seat(self, name: str, claim: Claim, accepted: bool = False) -> int:
        seat = self.roster.open_seat()
        roster = self.roster.with_newcomer(seat, name)
        self.kept[seat] = claim
        self.change(roster if accepted else replace(roster, awaited=roster.awaited | {seat}))
        return seat

    def tell_elsewhere(self, seat: int, text: str, but: Iterable[Person] = ()) -> None:
        """Tell someone with a kept seat who is logged in, but not in this room."""
        here = {*but, *(member.person for member in self.members)}
        for guest in self._presence.holders(self.kept[seat]) - here:
            guest.tell(text)

    def title(self, seat: int) -> str:
        players = self.roster.without(seat).seated
        what = "rematch" if self.roster.series else "game"
        return f"the {what} with {listed([player.name for player in players])}"

    def ask_again(self) -> None:
        """After a change to the game, ask those who accepted and left to accept again."""
        away = {s for s in self.kept.keys() - self.roster.awaited if not self.member_in(s)}
        for seat in away:
            self.tell_elsewhere(seat, f"Something has changed in {self.title(seat)}; accept again.")
        if away:
            self.change(replace(self.roster, awaited=self.roster.awaited | away))

    def change(self, roster: Roster) -> None:
        claims = list(self.kept.values())
        for seat in [s for s in self.kept if not (p := roster.players[s]) or p.bot]:
            self.tell_elsewhere(seat, f"Your seat in {self.title(seat)} is no longer kept.")
            del self.kept[seat]
        super().change(roster)
        for claim in claims:
            self._presence.tell(claim, Changed())

    def vacated(self, seat: int) -> Roster:
        if seat not in self.kept:
            return self.roster.without(seat)
        if self.needs_presence:
            return replace(self.roster, awaited=self.roster.awaited | {seat})
        return self.roster


def guest_of(member: Member) -> Guest:
    return cast(Guest, member.person)


class Server(Protocol):
    """What a member asks of the server's other rooms and records."""

    def boards(self) -> list[Board]: ...

    def invite(self, room: HostedRoom, guest: Guest, name: str) -> None: ...

    def seat_refusal(self, room: HostedRoom, guest: Guest) -> str | None: ...

    def check_name(self, guest: Guest, name: str) -> None: ...


class HostedMember(Member):
    """A guest's place in a room. One who asks to `sit` and can't is told why, and watches."""

    room: HostedRoom

    def __init__(self, server: Server, room: HostedRoom, guest: Guest, sit: bool) -> None:
        self._server, self._guest, self.room = server, guest, room
        if room.beginning:
            raise Refusal("that game is beginning")
        kept = room.kept_seat(guest) if sit else None
        reason = server.seat_refusal(room, guest) if sit else None
        if kept is not None and reason:
            raise Refusal(reason)
        if kept is not None:
            self._take_over(kept)
            room.roster = replace(room.roster, awaited=room.roster.awaited | {kept})
        super().__init__(room, guest, sit and not reason, kept)
        self.boards = server.boards()
        if reason:
            self.publish(Notice(f"You can't sit down: {reason}."))

    @property
    def keeps_seat(self) -> bool:
        return self.my_seat in self.room.kept and len(self.room.kept) > 1

    def refusal(self, action: str) -> str | None:
        if action == "invite":
            return super().refusal("add_bot")
        is_invited = action == "sit" and self.my_seat is None and self._kept_seat is not None
        refusal = super().refusal("say" if is_invited else action)  # a full room has their seat
        if action == "sit" and not refusal:
            return self._server.seat_refusal(self.room, self._guest)
        return refusal

    def publish(self, update: Update) -> None:
        if isinstance(update, Changed):
            reason = self.room.why_unrated()
            self.invitation = [("Unrated", reason) if reason else _RATED]
        super().publish(update)

    def sit(self) -> None:
        if (seat := self._kept_seat) is None:
            return super().sit()
        self.require("sit")
        self._take_over(seat)
        self.my_seat = seat
        self.room.change(replace(self.roster, awaited=self.roster.awaited - {seat}))
        self.room.tell(Notice(f"{self.name} has sat down."), but=self)
        return self.room.begin_if_ready()

    def set_me(self, name: str, pawn: str) -> None:
        if name != self.name:
            self._server.check_name(self._guest, Player(name).name)
        super().set_me(name, pawn)

    def invite(self, name: str) -> None:
        self.require("invite")
        self._server.invite(self.room, self._guest, name)

    def arrange(self, roster: Roster) -> None:
        before = self.roster
        super().arrange(roster)
        if self.roster != before:
            self.room.ask_again()

    def may_free(self, seat: int) -> bool:
        return self.can("free") and seat != self.my_seat and self.roster.players[seat] is not None

    def free(self, seat: int) -> None:
        self.require("free")
        if not self.may_free(seat):
            raise Refusal("to give up your own seat, leave the table")
        room, player = self.room, self.roster.players[seat]
        if member := room.member_in(seat):
            member.my_seat = None
            room.unseated.append(Claim.of(guest_of(member)))
            member.publish(Notice(f"{self.name} has freed your seat, so you are watching."))
        if player and not player.bot:
            room.tell(Notice(f"{self.name} has freed {player.name}'s seat."), but=member)
        room.eager = False
        room.change(self.roster.without(seat))

    def leave(self) -> None:
        room = self.room
        was_seated = self in room.members and self.my_seat is not None
        super().leave()
        if was_seated and not room.opener and room.roster.awaited:
            room.eager = True  # nobody is left to start it

    @property
    def _kept_seat(self) -> int | None:
        return self.room.kept_seat(self._guest)

    def _take_over(self, seat: int) -> None:
        """Unseat this person's earlier connection, which may have dropped unnoticed."""
        if earlier := self.room.member_in(seat):
            earlier.my_seat = None
            earlier.publish(Notice("You have sat down on another connection."))
