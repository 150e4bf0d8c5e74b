"""A party: a game at home, at which phones take seats.

A seat is kept for its phone's secret whether the phone is awake or not, so nothing waits for one
but its own turn. The link and the seats are written beside the game before they count.
"""

import contextlib
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from engine import Refusal
from engine.text import fold_name
from fool_tui.lan.addresses import WEB_PORT, Address
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, show_path, too_new
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.home import party_path
from fool_tui.storage.titles import rematch_path
from fool_tui.table import commands as c
from fool_tui.table.chat import Person
from fool_tui.table.file_log import FileLog
from fool_tui.table.game_place import GamePlace
from fool_tui.table.place import Place, Response
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster, seat_named
from fool_tui.table.table import Table
from fool_tui.table.updates import Changed, Done, Notice, Said
from fool_tui.web.session import WRONG_LINK, Browser, Hello, check_room
from fool_tui.web.site import Site

MAX_CONNECTIONS = 256
PARTY_VERSION = 1
_FREE = ""  # in place of a phone's code: the seat is for the next phone that comes


class PartyRecord(msgspec.Struct):
    link: str
    listen: Address
    public_url: str | None
    seats: dict[int, str]  # the phones' seats, each with its code
    version: int = PARTY_VERSION


class Phone(Person):
    def __init__(self, name: str, code: str) -> None:
        super().__init__(name)
        self.code = code


class Party:
    def __init__(self, host: str, public_url: str | None, save: Path | None) -> None:
        self.site = Site(self, public_url, MAX_CONNECTIONS)
        self._host, self._first_save, self._save = Person(host), save, save
        self._starts: Mapping[str, int] = {}
        self._link = secrets.token_urlsafe(16)
        self._links: tuple[str, ...] = ()
        self._room: PartyRoom | None = None
        self._table: Table | None = None
        self._seats: dict[int, str] = {}
        self._phones: dict[Browser, Phone] = {}
        self._host_place: Place[Any] | None = None  # the latest; the party ends when it closes

    @classmethod
    async def open(
        cls,
        host: str,
        roster: Roster,
        listen: Address | None = None,
        public_url: str | None = None,
        save: Path | None = None,
        starts: Mapping[str, int] | None = None,
    ) -> Place[Any]:
        """The host's place in the waiting room. `starts` are tiles, by folded name."""
        party = cls(host, public_url, save)
        await party._listen([listen] if listen else [Address("", WEB_PORT), Address("", 0)])
        party._room, party._starts = PartyRoom(party, roster), starts or {}
        return party._place_for(party._host)

    @classmethod
    async def resume(cls, file: GameFile, listen: Address | None) -> Place[Any]:
        """Open the same link again, or close the file and raise FoolError."""
        with contextlib.ExitStack() as undo:
            undo.callback(file.close)
            path = party_path(file.recording.header.id)
            try:
                stored = msgspec.json.decode(read_bytes(path, 2**16), type=dict)
                if (version := stored.get("version", PARTY_VERSION)) != PARTY_VERSION:
                    raise too_new("the party is in format", version, PARTY_VERSION)
                record = msgspec.convert(stored, PartyRecord, str_keys=True)
            except msgspec.DecodeError as error:
                advice = "delete it to go on at this keyboard"
                raise FileError(f"{show_path(path)} is damaged ({error}); {advice}") from error
            party = cls("", record.public_url, None)
            party._link, party._seats = record.link, record.seats
            await party._listen([listen or record.listen])
            undo.pop_all()
        party._table = Table(FileLog(file), shared=True)
        return party._place_for(party._host)

    async def admit(self, hello: Hello, browser: Browser) -> Place[Any] | None:
        is_seated = hello.code in self._claims().values()
        if not is_seated and not secrets.compare_digest(hello.link.encode(), self._link.encode()):
            raise Refusal(WRONG_LINK)
        if not is_seated and not hello.name:
            return None
        check_room(hello, is_seated, [phone.code for phone in self._phones.values()])
        self._phones[browser] = phone = Phone(hello.name or "Guest", hello.code)
        if self._table and not (is_seated or hello.watch or self._room):
            self._take_free_seat(self._table, phone)
        return self._place_for(phone, sit=is_seated or not hello.watch)

    async def release(self, browser: Browser) -> None:
        self._phones.pop(browser, None)

    def links(self, renew: bool = False) -> tuple[str, ...]:
        """A new link sends away those who have no seat."""
        if renew:
            link = secrets.token_urlsafe(16)
            if self._table and not self._room:
                self._write(self._table.recording.header.id, link, self._seats)
            self._link, self._links = link, self.site.links(link)
            for browser, phone in self._phones.items():
                if phone.code not in self._claims().values():
                    browser.disconnect(WRONG_LINK)
        return self._links

    def launch(self, room: "PartyRoom") -> None:
        roster = room.roster
        players = (
            p and replace(p, start=self._starts.get(fold_name(p.name), p.start))
            for p in roster.players
        )
        header = replace(roster, players=tuple(players)).header()
        seats = {roster.seat_in_game(seat): code for seat, code in room.kept.items()}
        self._write(header.id, self._link, seats)
        table = Table(FileLog(GameFile.create(header, self._save)), shared=True, chat=room.chat)
        self._forget()
        self._room, self._table, self._seats = None, table, seats
        self._save = rematch_path(self._first_save)
        places = {member: self._game_place(table, member.person) for member in room.members}
        for place in places.values():
            place.sit_down()  # all first, so that nobody seems absent as the game begins
        table.start()
        room.began(places.get)

    def free(self, table: Table, name: str) -> Done:
        """Take a seat from its phone, and keep it for the next that joins."""
        seat = seat_named(names := table.history.setup.names, name)
        if seat not in self._seats:
            raise Refusal(f"{names[seat]} doesn't play from a phone")
        old = self._seats[seat]
        self._give(table, seat, _FREE)
        for browser, phone in self._phones.items():
            if phone.code == old:
                browser.disconnect("the host has freed your seat")
        return Done(f"The next phone to join takes {names[seat]}'s seat.")

    async def leave(self, place: Place[Any]) -> None:
        if place is self._host_place:
            self._host_place = None
            await self.site.close()
            if table := self._table:
                await table.close()
                if not table.question:
                    self._forget()

    async def _listen(self, choices: list[Address]) -> None:
        await self.site.open(*choices)
        self._links = self.site.links(self._link)

    def _claims(self) -> dict[int, str]:
        return self._room.kept if self._room else self._seats

    def _place_for(self, person: Person, sit: bool = False) -> Place[Any]:
        if not self._room:
            assert self._table
            return self._game_place(self._table, person)
        if person is not self._host:
            return Member(self._room, person, sit)
        self._host_place = HostMember(self._room, person, sit=False)
        return self._host_place

    def _game_place(self, table: Table, person: Person) -> GamePlace:
        players = table.history.setup.players
        if isinstance(person, Phone):
            seats = {seat for seat, code in self._seats.items() if code == person.code}
            return GamePlace(table, person, seats, is_owner=False, rematch=self._rematch)
        seats = {seat for seat, one in enumerate(players) if not one.bot} - self._seats.keys()
        self._host_place = place = HostPlace(table, person, seats, rematch=self._rematch)
        place.party, place.share = self, self.links
        return place

    async def _rematch(self, place: GamePlace, change: bool) -> Place[Any]:
        """The first to ask begins it for all, so that no sleeping phone holds it up."""
        table = place.table
        if table is self._table and not self._room:
            if not place.claimed and not place.is_owner:
                raise Refusal("only the players can ask for a rematch")
            room = PartyRoom(self, Roster.rematch(table.recording), table.chat)
            room.kept = {(s - 1) % len(room.roster.seated): code for s, code in self._seats.items()}
            if change:
                self._room = room
            else:
                room.begin()
            table.is_followed = True
            table.publish(Changed())
        return self._place_for(place.person, sit=True)

    def _take_free_seat(self, table: Table, phone: Phone) -> None:
        """The one of that name, if there are several."""
        names = table.history.setup.names
        if free := [seat for seat, code in self._seats.items() if code == _FREE]:
            seat = max(free, key=lambda seat: fold_name(names[seat]) == fold_name(phone.name))
            self._give(table, seat, phone.code)
            table.publish(Notice(f"A new phone has {names[seat]}'s seat."))

    def _give(self, table: Table, seat: int, code: str) -> None:
        self._write(table.recording.header.id, self._link, self._seats | {seat: code})
        self._seats[seat] = code

    def _write(self, game: str, link: str, seats: dict[int, str]) -> None:
        record = PartyRecord(link, self.site.address, self.site.public_url, seats)
        write_whole(party_path(game), msgspec.json.encode(record))

    def _forget(self) -> None:
        if self._table:
            with contextlib.suppress(OSError):
                party_path(self._table.recording.header.id).unlink()


class PartyRoom(Room[str]):
    """Its opener is the host, whether or not they play. Others at the keyboard are no members."""

    switches = ()

    def __init__(self, party: Party, roster: Roster, chat: Iterable[Said] = ()) -> None:
        super().__init__(roster, chat)
        self.party = party

    @property
    def needs_presence(self) -> bool:
        return False

    @property
    def opener(self) -> Member | None:
        return next((member for member in self.members if isinstance(member, HostMember)), None)

    def launch(self) -> None:
        self.party.launch(self)

    def claim_of(self, person: Person) -> str:
        return person.code if isinstance(person, Phone) else _FREE

    def holds(self, person: Person, claim: str) -> bool:
        return isinstance(person, Phone) and person.code == claim

    def keeps_seat_of(self, person: Person) -> bool:
        return isinstance(person, Phone)

    def refusal(self, kind: c.CommandType) -> str | None:
        return None if kind is c.Share else super().refusal(kind)

    def links(self) -> tuple[str, ...]:
        return self.party.links()

    async def share(self, person: Person, renew: bool) -> tuple[str, ...]:
        return self.party.links(renew)


class HostMember(Member):
    room: PartyRoom

    async def close(self) -> None:
        await self.room.party.leave(self)


class HostPlace(GamePlace):
    """The big board. Whoever has it decides about a phone that has gone, with no vote."""

    kinds = (*c.GAME_COMMANDS, c.Free)
    party: Party

    async def close(self) -> None:
        await self.party.leave(self)  # first, so that the phones are sent the end
        await super().close()

    def _refusal(self, kind: c.CommandType) -> str | None:
        if kind is c.HandOver and self.table.absent:
            return None
        return super()._refusal(kind)

    async def _carry_out(self, command: c.Command) -> Response:
        if isinstance(command, c.Free):
            return self.party.free(self.table, command.player)
        return await super()._carry_out(command)

    def _hand_over(self, seat: int) -> None:
        if seat in self.table.absent:
            self.table.log.change_seat(seat, "stand_in")
        else:
            super()._hand_over(seat)
