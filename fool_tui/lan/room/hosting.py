"""The opener's waiting room. Once the game has begun, the opener is a peer like any other."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from engine import FoolError
from engine.text import fold_name
from fool_tui.budget import Budget
from fool_tui.lan.errors import AnotherGame, LanError, NoSeat
from fool_tui.lan.log.keys import Hash
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.terms import Stake, lan_header
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.handshake import ANOTHER_GAME, Caller
from fool_tui.lan.net.invitation import invitation
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.peer.messages import MAX_WATCHERS
from fool_tui.lan.peer.talk import HEARING_RATE
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.attendee import Attendee
from fool_tui.lan.room.messages import pack_room
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import convert, pack_header
from fool_tui.table.chat import Person, new_chat
from fool_tui.table.commands import ROOM_COMMANDS, Sit, read_command
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Changed, Notice, Said, Update
from fool_tui.words.phrases import sentence


class Joiner(NamedTuple):
    """Someone in the room who is at another terminal."""

    member: Member
    caller: Caller
    budget: Budget


class LanRoom(Room[str]):
    """A seat is kept for a name, so that someone who crashed need only join again."""

    def __init__(self, roster: Roster, chat: Iterable[Said], launch: Callable[[], None]) -> None:
        super().__init__(roster, chat)
        self.kept = {
            seat: player.name for seat in roster.awaited if (player := roster.players[seat])
        }
        self.invitation: list[tuple[str, str]] = []
        self._launch = launch

    def launch(self) -> None:
        self._launch()

    def claim_of(self, person: Person) -> str:
        return person.name

    def holds(self, person: Person, claim: str) -> bool:
        return False

    def kept_seat(self, person: Person) -> int | None:
        awaited = ((seat, self.roster.players[seat]) for seat in self.roster.awaited)
        return next(
            (s for s, p in awaited if p and fold_name(p.name) == fold_name(person.name)), None
        )

    def about(self) -> list[tuple[str, str]]:
        return self.invitation


class HostRoom(Member):
    """The opener's place in the room. It also lets the others in, and speaks for them."""

    game_id: bytes | None = None
    room: LanRoom

    def __init__(self, attendee: Attendee, roster: Roster, chat: Iterable[Said] = ()) -> None:
        self.credentials, self._attendee = attendee.credentials, attendee
        super().__init__(
            LanRoom(roster, chat, self._launch), Person(attendee.credentials.name), True
        )
        self._joiners: dict[Connection, Joiner] = {}
        self._said_here = new_chat()
        self._discovery = Discovery(attendee.listener.address.host, self._announce)
        attendee.listener.acceptors.append(self)
        self.room.subscribe(lambda _: self._announce())
        self._announce()

    def publish(self, update: Update) -> None:
        if isinstance(update, Said):
            self._said_here.append(update)
        super().publish(update)

    async def close(self) -> None:
        await self._attendee.listener.leave(self)
        connections, self._joiners = list(self._joiners), {}
        for connection in connections:
            connection.hang_up(f"{self.name} has closed the waiting room")
        await asyncio.gather(self._discovery.close(), *(each.closed() for each in connections))

    def knows(self, key: bytes) -> bool:
        return False

    def vet(self, caller: Caller) -> None:
        keys = [self.credentials.me.key, *(each.caller.key for each in self._joiners.values())]
        if caller.key in keys:
            raise AnotherGame(ANOTHER_GAME)
        caller.check_series(self.room.roster.series)
        if self._has_seat_for(caller):
            return
        if caller.commitment and not caller.rematch:
            raise NoSeat("the table is full; you can look on with --watch")
        if sum(member.seat is None for member in self.room.members) >= MAX_WATCHERS:
            raise LanError(f"this game has its limit of {MAX_WATCHERS} spectators")

    def welcome(self, connection: Connection, caller: Caller) -> None:
        sit = self._has_seat_for(caller)
        if caller.rematch and caller.rematch.waits:
            self.room.eager = False
        member = Member(self.room, Person(caller.name, HEARING_RATE), sit)
        self._joiners[connection] = Joiner(member, caller, Budget(*HEARING_RATE))
        connection.serve(self)
        self._forward(connection, Changed())
        for said in self._said_here if self.room.roster.series else ():
            self._forward(connection, said)
        member.subscribe(partial(self._forward, connection))
        if caller.commitment and not sit:
            member.publish(Notice("Every seat is taken, so you are watching."))
        self.room.begin_if_ready()

    def on_message(self, connection: Connection, message: Record) -> None:
        if not (joiner := self._joiners.get(connection)):
            return
        if not joiner.budget.spend():
            connection.hang_up("you sent too much at once")
            return
        spawn(self._obey(connection, joiner, message))

    async def _obey(self, connection: Connection, joiner: Joiner, message: Record) -> None:
        try:
            if isinstance(command := read_command(message, ROOM_COMMANDS), Sit):
                caller = replace(joiner.caller, commitment=convert(message.get("commitment"), Hash))
                self._joiners[connection] = joiner._replace(caller=caller)
            await joiner.member.do(command)
        except FoolError as error:
            self._forward(connection, Notice(f"{sentence(error)}."))
            self._forward(connection, Changed())

    def on_closed(self, connection: Connection) -> None:
        if joiner := self._joiners.pop(connection, None):
            joiner.member.leave()

    def _has_seat_for(self, caller: Caller) -> bool:
        is_awaited = self.room.kept_seat(Person(caller.name)) is not None
        return bool(caller.commitment) and (is_awaited or not self.room.roster.is_full)

    def _forward(self, connection: Connection, update: Update) -> None:
        match self._joiners.get(connection), update:
            case Joiner(), Said():
                connection.send({"type": "said", **update._asdict()})
            case Joiner(), Notice(text=text):
                connection.send({"type": "notice", "text": text})
            case Joiner(member=member), Changed():
                connection.send(pack_room(member.view(), self.name))

    def _launch(self) -> None:
        room = self.room
        attendee, roster, seats = self._attendee, room.roster, room.seats()
        stakes = {seats[self]: attendee.stake}
        for member, caller, _ in self._joiners.values():
            if caller.commitment and member in seats:
                stakes[seats[member]] = Stake(caller.key, caller.commitment)
        header = lan_header(roster.setup(), stakes, roster.hints, roster.clock, roster.series)
        file = self.credentials.start_file(Recording(pack_header(header)), attendee.save)
        mesh = Mesh(self.credentials, Ledger(file), attendee.listener, self._discovery, new=True)
        attendee.listener.acceptors.remove(self)
        place = attendee.place_at(PeerLog(file, mesh), room.chat)
        joiners, self._joiners = self._joiners, {}
        for connection, joiner in joiners.items():
            mesh.welcome(connection, joiner.caller)
        room.began(lambda member: place if member is self else None)

    def _announce(self) -> None:
        if self.game:
            return
        credentials, discovery = self.credentials, self._discovery
        credentials.name = credentials.opener = self.name
        if credentials.announce:
            free = self.room.roster.players.count(None)
            discovery.announce(credentials.listen.port, self.name, free=free)
        discovery.follow_network(not self.room.roster.is_full or bool(self.room.roster.awaited))
        self.room.invitation = invitation(credentials.listen, credentials.code)
        if credentials.announce and discovery.problem:
            self.room.invitation.append(
                ("Discovery", f"off, as {discovery.problem}; type the address")
            )
        self.publish(Changed())
