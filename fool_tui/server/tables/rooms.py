"""Getting a game: open tables, invitations, rematches, and a game against a bot."""

import asyncio
import logging
from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from engine import FoolError, HouseRules, Refusal
from engine.setup import clean_name
from engine.text import look_alike
from fool_tui.budget import Budget
from fool_tui.server.limits import INVITING_RATE, MAX_INVITATIONS, MAX_SEATS, network_of
from fool_tui.server.people.guest import Guest, account_identity, new_code
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.tables.games import Games
from fool_tui.server.tables.hosted_room import PRIVATE, HostedRoom, as_guest
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import Header
from fool_tui.table.daily import daily_header, daily_number
from fool_tui.table.file_log import FileLog
from fool_tui.table.game_place import GamePlace
from fool_tui.table.room import Member
from fool_tui.table.roster import Roster
from fool_tui.table.table import Table
from fool_tui.table.updates import Changed, Notice, Stopped
from fool_tui.words.phrases import sentence

log = logging.getLogger(__name__)

_DESERTED = "Everybody has left this table."


class Rooms:
    """Methods raise FoolError, in words that are fit for a guest."""

    def __init__(self, games: Games, max_tables: int) -> None:
        self._games, self._max_tables = games, max_tables
        self.store, self.presence, self._publish = games.store, games.presence, games.publish
        self._rooms: list[HostedRoom] = []
        self._inviting: dict[str, Budget] = {}
        self.chores = games.chores
        self._beginning_daily = asyncio.Lock()

    def __iter__(self) -> Iterator[HostedRoom]:
        return iter(self._rooms)

    def find(self, id: str) -> HostedRoom | None:
        return next((room for room in self._rooms if room.id == id), None)

    def of(self, guest: Guest) -> list[HostedRoom]:
        """The rooms in which a seat is kept for the guest."""
        return [room for room in self._rooms if room.kept and room.kept_seat(guest) is not None]

    def restore(self) -> None:
        for id, text in self.store.database.read("SELECT id, room FROM invitations"):
            try:
                room = HostedRoom.load(self, id, text)
            except (FoolError, ValueError) as error:
                log.error("the invitation %s is left out: %s", id, error)
                continue
            # The server may have died just after the game began.
            if self._games.find(room.id) or self.store.results.find(room.id):
                room.follow(None)
            else:
                self._add(room)

    def open(self, guest: Guest) -> Member:
        member = Member(room := self._new_room(Roster(), guest), guest, sit=True)
        self._add(room)
        return member

    async def enter(self, room: HostedRoom, guest: Guest, sit: bool = True) -> Member | GamePlace:
        """Go to the room, or to the game that it has become. To sit in a kept seat accepts it."""
        kept = room.kept_seat(guest) if sit and not room.seat_refusal(guest) else None
        begins = room.eager and room.roster.awaited == {kept}  # then its file is the record
        if kept is not None and kept in room.roster.awaited and not begins:
            await room.save(room.roster.accepted(kept))
        if room.launching:
            await asyncio.shield(room.launching)
        if game := self._games.find(room.id):
            return game.place_for(guest)
        if room not in self._rooms:
            raise Refusal("that table is no longer open")
        if not room.admits(guest):
            raise Refusal(PRIVATE)
        member = Member(room, guest, sit)
        for seat in room.kept if guest.link and sit and kept is None else ():
            room.tell_elsewhere(seat, f"{member.name} has come to your table by its link.")
        room.begin_if_ready()
        return member

    async def quick(self, guest: Guest, level: str) -> GamePlace:
        roster = Roster().with_newcomer(0, guest.name).with_bot(1, level)
        return await self._play_alone(guest, roster.header())

    async def daily(self, guest: Guest) -> GamePlace:
        """The guest's one try at today's journey, whether it is new, in play or over."""
        await (archive := self._games.archive).loaded.wait()
        async with self._beginning_daily:
            number, proofs = daily_number(), self.presence.proofs(guest)
            for game in self._games.of(guest):
                if (daily := game.table.recording.header.daily) and daily.number == number:
                    return game.place_for(guest)
            tries = {g.daily.number: g for g in archive.games if g.daily and proofs & g.proofs}
            if done := tries.get(number):
                table = Table(FileLog(await archive.open(done)), shared=False)
                return GamePlace(table, guest, [0], is_owner=False)
            before = tries.get(number - 1)
            played_out = before.daily if before and before.winner else None
            return await self._play_alone(guest, daily_header(guest.name, number, played_out))

    async def _play_alone(self, guest: Guest, header: Header) -> GamePlace:
        self._make_way(guest)
        seating = Seating({0: Claim.of(guest)}, hints=True, address=network_of(guest.address))
        seating.private = header.daily is not None  # a watcher would learn the day's dice
        self._games.host(game := await self._games.create(header, seating))
        return game.place_for(guest)

    async def challenge(self, guest: Guest, name: str, rules: HouseRules) -> str:
        """Invite one person to a private game, and return their name as it is spelt.

        They throw first, since accepting begins it.
        """
        name, claim = self.invitee(guest, name)
        if any(r.host == guest.name and name in r.roster.awaited_names for r in self.of(guest)):
            raise Refusal(f"{name} has an invitation from you already")
        roster = Roster(rules=rules, private=True).with_newcomer(0, name).awaiting([0])
        room = self._new_room(roster.with_newcomer(1, guest.name), guest)
        room.kept, room.eager = {0: claim, 1: Claim.of(guest)}, True
        await room.save(room.roster)
        self._add(room)
        room.tell_invited(0, guest.name)
        return name

    async def decline(self, room: HostedRoom, guest: Guest) -> None:
        """Give up a kept seat. The table closes if nobody else had accepted."""

        def kept_seat() -> int:
            if room not in self._rooms or room.beginning or (seat := room.kept_seat(guest)) is None:
                raise Refusal("no seat is kept for you at that table")
            return seat

        def is_deserted(seat: int) -> bool:
            seated = {member.seat for member in room.seats()}
            return (seated | room.kept.keys()) - room.roster.awaited <= {seat}

        seat = kept_seat()
        await room.save(room.roster.without(seat), {} if is_deserted(seat) else room.kept)
        seat = kept_seat()
        closes, verb = is_deserted(seat), "withdrawn" if guest.name == room.host else "declined"
        news = f"{guest.name} has {verb} the {'rematch' if room.roster.series else 'invitation'}."
        if member := room.member_in(seat):
            member.seat = None
        for other in room.kept.keys() - {seat}:
            room.tell_elsewhere(other, news)
        room.tell(Notice(news))
        self.presence.touch([room.kept.pop(seat)])
        room.eager = False
        room.change(room.roster.without(seat))
        if closes:
            self._remove(room, _DESERTED)

    async def rematch(
        self,
        guest: Guest,
        before: Recording,
        seating: Seating,
        change: bool = False,
        table: Table | None = None,
    ) -> Member | GamePlace:
        """Whoever asks first opens the room, and the rest join it or the game that it became.

        Those who are still at the `table` know of the offer already, and get no notice.
        """
        id, played = before.header.id, bool(self.presence.proofs(guest) & seating.proofs())
        if game := next((game for game in self._games if game.seating.after == id), None):
            return game.place_for(guest)
        if room := next((room for room in self._rooms if room.after == id), None):
            room.eager &= not (change and played)
            return await self.enter(room, guest, sit=played)
        if not played:
            raise Refusal("only the players can ask for a rematch")
        at_table = [place.person for place in table.places] if table else []
        if len(seating.claims) > 1 and not at_table:
            self._count_invitation(guest)
        roster = replace(Roster.rematch(before), hints=seating.hints)
        roster = replace(roster, private=seating.private, watchers=seating.watchers)
        room = self._new_room(roster, guest)
        room.chat += table.chat if table else ()
        claims = seating.claims.items()  # copied, since each table saves its own when they change
        room.keep_for_rematch({s: copy(one) for s, one in claims if self.presence.can_come(one)})
        room.after, room.link, room.eager = id, seating.link, room.eager and not change
        member = Member(room, guest, sit=True)
        self._add(room)  # before it is stored, so that those who ask at once find it
        try:
            await room.save(room.roster)
        except FoolError as error:
            self._remove(room, str(error))
            raise
        for seat in room.roster.awaited:
            room.tell_invited(seat, guest.name, but=at_table)
        room.begin_if_ready()
        return member

    def review(self) -> None:
        """Close the tables that nobody will come to."""
        for room in list(self._rooms):
            self._review(room)

    def seats_refusal(self, guest: Guest) -> str | None:
        accepted = [r for r in self.of(guest) if r.kept_seat(guest) not in r.roster.awaited]
        if len(self._games.of(guest)) + len(accepted) >= MAX_SEATS:
            return f"you have seats at {MAX_SEATS} tables; finish one of them first"
        return None

    async def launch(self, room: HostedRoom, seating: Seating) -> None:
        try:
            game = await self._games.create(replace(room.roster.header(), id=room.id), seating)
        except FoolError as error:
            room.failed(f"{sentence(error)}.")
        else:
            game.table.chat += room.chat
            self._remove(room)
            room.began(lambda member: game.place_for(as_guest(member.person)))
            self._games.host(game)
            game.tell_begun()

    def _new_room(self, roster: Roster, guest: Guest) -> HostedRoom:
        self._make_way(guest)
        return HostedRoom(self, roster, guest.name, network_of(guest.address))

    def _make_way(self, guest: Guest) -> None:
        """Find room for one more table, or raise Refusal.

        Tables that are left behind are charged to the address that opened them. Its guests with no
        account share a smaller limit, at which their oldest game against bots makes way.
        """
        if reason := self.seats_refusal(guest):
            raise Refusal(reason)
        address = network_of(guest.address)
        left = [g for g in self._games if g.seating.address == address and not g.table.places]
        offers = sum(room.address == address and not room.members for room in self._rooms)
        unowned = [g for g in left if not any(c.account for c in g.seating.claims.values())]
        if not guest.account and len(unowned) >= min(MAX_SEATS, max(self._max_tables // 4, 1)):
            if not (spare := [game for game in unowned if game.against_bots]):
                raise Refusal("too many games wait for guests at your address; finish one first")
            self._games.end(max(spare, key=lambda game: game.waited))
        elif len(self._games) + len(self._rooms) >= self._max_tables:
            if not self._games.end_abandoned():
                raise Refusal("every table of this server is in use; join one, or try later")
        elif 2 * (len(left) + offers) >= self._max_tables:
            raise Refusal("half of this server's tables wait for your address; finish one first")

    def invitee(self, guest: Guest, name: str) -> tuple[str, Claim]:
        """The owner of a name, or else whoever is here under it."""
        name = clean_name(name, "a player's name")
        in_lobby = (other for other in self.presence.guests if not other.link)
        if account := self.store.accounts.find(name):
            name, claim = account.name, Claim(new_code(), [account_identity(account)])
        elif other := next((g for g in in_lobby if look_alike(g.name, name)), None):
            name, claim = other.name, Claim.of(other)
        else:
            raise Refusal(f"nobody is named {name} on this server; they must log in once first")
        if claim.fits(self.presence.proofs(guest)):
            raise Refusal("that is you; name someone else")
        if sum(room.host == guest.name for room in self.of(guest)) >= MAX_INVITATIONS:
            raise Refusal(f"you have {MAX_INVITATIONS} invitations out; withdraw one first")
        if sum(name in room.roster.awaited_names for room in self._rooms) >= MAX_INVITATIONS:
            raise Refusal(f"{name} has {MAX_INVITATIONS} invitations to answer already")
        self._count_invitation(guest)
        return name, claim

    def _count_invitation(self, guest: Guest) -> None:
        """Each sends a notice to somebody, so it is limited as chat is."""
        guest.check_voice()
        who = guest.account.id if guest.account else network_of(guest.address)
        if not self._inviting.setdefault(who, Budget(*INVITING_RATE)).spend():
            raise Refusal("that is too many invitations at once; wait a minute")

    def _add(self, room: HostedRoom) -> None:
        self._rooms.append(room)
        room.listen(lambda _: self._review(room))
        room.change(room.roster)

    def _remove(self, room: HostedRoom, reason: str | None = None) -> None:
        """With a `reason`, those who are in it are told, and go."""
        if room not in self._rooms:
            return
        self._rooms.remove(room)
        room.follow(None)
        self.presence.touch(room.kept.values())
        self._publish(Changed())
        if reason:
            room.tell(Stopped(reason))

    def _review(self, room: HostedRoom) -> None:
        if room not in self._rooms:
            return
        text = room.packed(room.roster, room.kept)
        if room.opener or room.beginning or text:
            room.follow(text)
            self._publish(Changed())
        else:
            self._remove(room, _DESERTED)
