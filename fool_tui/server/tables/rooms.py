"""Getting a game: open tables, invitations, rematches, and a game against a bot."""

import asyncio
import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import reduce
from typing import cast

from engine import Board, FoolError, HouseRules, Refusal
from engine.setup import MAX_NAME
from engine.text import clean_text, look_alike
from fool_tui.budget import Budget
from fool_tui.server.limits import (
    INVITATION_SECONDS,
    INVITING_RATE,
    MAX_INVITATIONS,
    MAX_SEATS,
    network_of,
)
from fool_tui.server.people.guest import MUTED, Guest, account_identity, new_code
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.extras import Extras
from fool_tui.server.store.store import Store
from fool_tui.server.tables.chores import Chores
from fool_tui.server.tables.games import Games
from fool_tui.server.tables.hosted_room import HostedMember, HostedRoom, guest_of
from fool_tui.server.tables.invitations import Invitations
from fool_tui.storage.boards import shipped_boards
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Header
from fool_tui.table.chat import Person
from fool_tui.table.place import Place
from fool_tui.table.room import Room
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import listen
from fool_tui.table.updates import Changed, Notice, Publisher, Stopped
from fool_tui.words.phrases import sentence
from fool_tui.words.rules import MOVE_NAMES

_DESERTED = "Everybody has left this table."


class Rooms(Publisher):
    """Publishes Changed. Methods raise FoolError, in words that are fit for a guest."""

    def __init__(
        self, games: Games, store: Store, presence: Presence, extras: Extras, max_tables: int
    ) -> None:
        super().__init__()
        self._games, self._store, self._presence = games, store, presence
        self._extras, self._max_tables = extras, max_tables
        self._shipped = list(shipped_boards().values())
        self._rooms: list[HostedRoom] = []
        self._invitations = Invitations(store.database)
        self._inviting: dict[str, Budget] = {}
        self._launches: dict[HostedRoom, asyncio.Task[None]] = {}
        self._chores = Chores()

    def __iter__(self) -> Iterator[HostedRoom]:
        return iter(self._rooms)

    def __len__(self) -> int:
        return len(self._rooms)

    def of(self, guest: Guest) -> list[HostedRoom]:
        """The rooms in which a seat is kept for the guest."""
        return [room for room in self._rooms if room.kept and room.kept_seat(guest) is not None]

    def restore(self) -> None:
        for room in self._invitations.load(self._new_room):
            # The server may have died just after the game began.
            if self._games.find(room.id) or self._store.results.find(room.id):
                self._invitations.drop(room)
            else:
                self._add(room)
        self.review()

    async def close(self) -> None:
        await self._chores.finish()

    def open(self, guest: Guest) -> HostedMember:
        self._check_new_table(guest)
        room = self._new_room(Roster(), guest.name)
        member = HostedMember(self, room, guest, sit=True)
        self._add(room)
        return member

    def enter(self, room: HostedRoom, guest: Guest, sit: bool = True) -> HostedMember:
        """To sit in a kept seat is to accept it, which may begin the game."""
        if room not in self._rooms:
            raise Refusal("that table is no longer open")
        member = HostedMember(self, room, guest, sit)
        room.begin_if_ready()
        return member

    async def quick(self, guest: Guest, level: str) -> Place:
        roster = Roster().with_newcomer(0, guest.name).with_bot(1, level)
        self._check_new_table(guest)
        game = await self._games.create(roster.header(), Seating({0: Claim.of(guest)}, hints=True))
        self._games.host(game)
        return game.place_for(guest)

    def challenge(self, guest: Guest, name: str, rules: HouseRules) -> HostedRoom:
        """Invite one person to a private game. They throw first, since accepting begins it."""
        name, claim = self._invitee(guest, name)
        if any(r.host == guest.name and name in r.roster.awaited_names for r in self.of(guest)):
            raise Refusal(f"{name} has an invitation from you already")
        self._check_new_table(guest)
        room = self._new_room(Roster(rules=rules, private=True), guest.name)
        seat = room.keep_seat(name, claim)
        room.keep_seat(guest.name, Claim.of(guest), accepted=True)
        room.eager = True
        self._add(room)
        self._tell_invited(room, seat, guest)
        return room

    def invite(self, room: HostedRoom, guest: Guest, name: str) -> None:
        name, claim = self._invitee(guest, name)
        if any(look_alike(name, player.name) for player in room.roster.seated if not player.bot):
            raise Refusal(f"{name} has a seat here already")
        room.roster.open_seat()
        proofs = self._presence.proofs(guest)
        room.kept |= {seat: claim for seat, claim in room.claims().items() if claim.fits(proofs)}
        self._tell_invited(room, room.keep_seat(name, claim), guest)
        room.ask_again()
        room.tell(Notice(f"{name} is invited. The seat is kept, even if you leave."))

    def decline(self, room: HostedRoom, guest: Guest) -> None:
        """Give up a kept seat. The table closes if nobody else had accepted."""
        if room not in self._rooms or room.beginning or (seat := room.kept_seat(guest)) is None:
            raise Refusal("no seat is kept for you at that table")
        if member := room.member_in(seat):
            member.my_seat = None
        verb = "withdrawn" if guest.name == room.host else "declined"
        news = f"{guest.name} has {verb} the {'rematch' if room.roster.series else 'invitation'}."
        for other in room.kept.keys() - {seat}:
            room.tell_elsewhere(other, news)
        room.tell(Notice(news))
        self._presence.tell(room.kept.pop(seat), Changed())
        room.eager = False
        room.change(room.roster.without(seat))
        if not room.opener and room.kept.keys() <= room.roster.awaited:
            self.shut(room, _DESERTED)

    async def rematch(
        self,
        guest: Guest,
        before: Recording,
        seating: Seating,
        change: bool = False,
        told: Collection[Person] = (),
    ) -> HostedMember | Place:
        """Whoever asks first opens the room, and the rest join it or the game that it became.

        The people in `told` know of the offer already, and get no notice.
        """
        id, proofs = before.header.id, self._presence.proofs(guest)
        played = any(claim.fits(proofs) for claim in seating.claims.values())
        room = next((room for room in self._rooms if room.after == id), None)
        if room and room.beginning:
            await asyncio.shield(self._launches[room])
        if game := next((game for game in self._games if game.seating.after == id), None):
            return game.place_for(guest)
        if room in self._rooms:
            room.eager &= not (change and played)
            return self.enter(room, guest, sit=played)
        if not played:
            raise Refusal("only the players can ask for a rematch")
        self._check_new_table(guest)
        if len(seating.claims) > 1 and not told:  # an offer from the lobby
            self._count_invitation(guest)
        roster = replace(Roster.rematch(before).awaiting_people(), hints=seating.hints)
        # In a rematch the first seat moves to the end.
        kept = {(seat - 1) % len(roster.seated): c for seat, c in seating.claims.items()}
        # Nobody could accept a seat that has no claim, so it is open, and the opener starts.
        unclaimed = roster.awaited - kept.keys()
        room = self._new_room(reduce(Roster.without, unclaimed, roster), guest.name)
        room.kept, room.after, room.eager = kept, id, not change and not unclaimed
        member = HostedMember(self, room, guest, sit=True)
        self._add(room)
        for seat in room.roster.awaited:
            room.tell_elsewhere(seat, f"{guest.name} would like a rematch.", but=told)
        room.begin_if_ready()
        return member

    def shut(self, room: HostedRoom, reason: str) -> None:
        if room in self._rooms:
            self._remove(room)
            room.tell(Stopped(reason))

    def review(self) -> None:
        """Close the tables that nobody will come to."""
        for room in list(self._rooms):
            self._review(room)

    def boards(self) -> list[Board]:
        return [*self._shipped, *self._extras.boards()]

    def seat_refusal(self, room: HostedRoom, guest: Guest) -> str | None:
        proofs = self._presence.proofs(guest)
        if (kept := room.kept_seat(guest)) is not None and kept not in room.roster.awaited:
            return None
        if kept is None:
            if any(guest.is_same(guest_of(m)) or guest_of(m).code in proofs for m in room.seats()):
                return "you sit at this table on another connection"
            if room.roster.private:
                return "this table is for the invited only"
            if any(claim.fits(proofs) for claim in room.unseated):
                return "the opener has freed your seat"
            if room.roster.is_full:
                return "every seat is taken"
        return self._seats_refusal(guest)

    def check_name(self, guest: Guest, name: str) -> None:
        self._store.accounts.check_free(name, guest)

    def _seats_refusal(self, guest: Guest) -> str | None:
        accepted = (r for r in self.of(guest) if r.kept_seat(guest) not in r.roster.awaited)
        if len(self._games.of(guest)) + len(list(accepted)) >= MAX_SEATS:
            return f"you have seats at {MAX_SEATS} tables; finish one of them first"
        return None

    def _check_new_table(self, guest: Guest) -> None:
        if reason := self._seats_refusal(guest):
            raise Refusal(reason)
        if len(self._games) + len(self._rooms) >= self._max_tables:
            self._games.make_room()

    def _invitee(self, guest: Guest, name: str) -> tuple[str, Claim]:
        """The owner of a name, or else whoever is here under it."""
        name = clean_text(name, "a player's name", MAX_NAME)
        if account := self._store.accounts.find(name):
            name, claim = account.name, Claim(new_code(), [account_identity(account)])
        elif other := next((g for g in self._presence.guests if look_alike(g.name, name)), None):
            name, claim = other.name, Claim.of(other)
        else:
            raise Refusal(f"nobody is named {name} on this server; they must log in once first")
        if claim.fits(self._presence.proofs(guest)):
            raise Refusal("that is you; name someone else")
        if sum(room.host == guest.name for room in self.of(guest)) >= MAX_INVITATIONS:
            raise Refusal(f"you have {MAX_INVITATIONS} invitations out; withdraw one first")
        if sum(name in room.roster.awaited_names for room in self._rooms) >= MAX_INVITATIONS:
            raise Refusal(f"{name} has {MAX_INVITATIONS} invitations to answer already")
        self._count_invitation(guest)
        return name, claim

    def _count_invitation(self, guest: Guest) -> None:
        """Each sends a notice to somebody, so it is limited as chat is."""
        if guest.muted:
            raise Refusal(MUTED)
        who = guest.account.id if guest.account else network_of(guest.address)
        if not self._inviting.setdefault(who, Budget(*INVITING_RATE)).spend():
            raise Refusal("that is too many invitations at once; wait a minute")

    def _tell_invited(self, room: HostedRoom, seat: int, guest: Guest) -> None:
        game = MOVE_NAMES[room.roster.rules.move]
        room.tell_elsewhere(seat, f"{guest.name} invites you to a game of {game}.")

    def _new_room(self, roster: Roster, host: str) -> HostedRoom:
        return HostedRoom(roster, host, self._presence, self._begin)

    def _add(self, room: HostedRoom) -> None:
        self._rooms.append(room)
        listen(room.subscribe, lambda _: self._review(room))
        room.change(room.roster)

    def _remove(self, room: HostedRoom) -> None:
        self._rooms.remove(room)
        self._invitations.drop(room)
        for claim in room.kept.values():
            self._presence.tell(claim, Changed())
        self.publish(Changed())

    def _review(self, room: HostedRoom) -> None:
        if room not in self._rooms:
            return
        claims = room.kept.values()
        lasts = len(claims) > 1 and any(c.account or self._presence.holders(c) for c in claims)
        lasts &= time.time() < room.opened + INVITATION_SECONDS
        if room.opener or room.beginning or lasts:
            (self._invitations.keep if lasts else self._invitations.drop)(room)
            self.publish(Changed())
        else:
            self.shut(room, _DESERTED)

    def _begin(self, begun: Room) -> None:
        room = cast(HostedRoom, begun)
        claims = {room.roster.seat_in_game(seat): claim for seat, claim in room.claims().items()}
        seating = Seating(claims, room.roster.hints, after=room.after)
        header = replace(room.roster.header(), id=room.id)
        self._launches[room] = self._chores.start(self._launch(room, header, seating))

    async def _launch(self, room: HostedRoom, header: Header, seating: Seating) -> None:
        try:
            game = await self._games.create(header, seating)
        except FoolError as error:
            room.failed(f"{sentence(error)}.")
        else:
            game.table.chat += room.chat
            if room in self._rooms:
                self._remove(room)
            room.began(lambda member: game.place_for(guest_of(member)))
            self._games.host(game)
            game.tell_begun()
        finally:
            del self._launches[room]
