"""The opener's waiting room. Once the game has begun, the opener is a peer like any other."""

import asyncio
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine import FoolError, Player
from fool_tui.budget import Budget
from fool_tui.lan.addresses import DEFAULT_PORT, Address
from fool_tui.lan.errors import LanError
from fool_tui.lan.features import check_rules
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.terms import Stake, lan_header
from fool_tui.lan.net.codes import clean_code, new_code
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.credentials import Credentials, check_saving
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.invitation import invitation
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.peer.chat import HEARING_RATE
from fool_tui.lan.peer.presence import MAX_WATCHERS
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.messages import pack_room
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import need, pack_header
from fool_tui.table.chat import Person
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed, Notice, Said, Update


class Joiner(NamedTuple):
    """Someone in the room who is at another terminal."""

    member: Member
    caller: Caller
    budget: Budget


class HostRoom(Member):
    """The opener's place in the room. It also lets the others in, and speaks for them."""

    def __init__(
        self, credentials: Credentials, listener: Listener, roster: Roster, save: Path | None
    ) -> None:
        super().__init__(Room(roster, self._launch), Person(credentials.name), sit=True)
        self.credentials = credentials
        self._listener, self._save = listener, save
        self._joiners: dict[Connection, Joiner] = {}
        self._discovery = Discovery(listener.address.host, self._announce)
        listener.acceptor = self
        self.room.subscribe(lambda _: self._announce())
        self._announce()

    @classmethod
    async def open(
        cls,
        name: str,
        roster: Roster,
        *,
        listen: Address | None = None,
        code: str | None = None,
        announce: bool = True,
        save: Path | None = None,
    ) -> "HostRoom":
        """With no `listen`, on every interface, and on another port if the usual one is taken."""
        code = new_code() if code is None else clean_code(code)
        credentials = Credentials(Player(name).name, code)
        check_saving(save)
        listener = Listener(credentials.me, code)
        await listener.open(*([listen] if listen else [Address("", DEFAULT_PORT), Address("", 0)]))
        credentials.listen, credentials.announce = listener.address, announce
        return cls(credentials, listener, roster, save)

    def arrange(self, roster: Roster) -> None:
        for joiner in self._joiners.values():
            check_rules(roster.rules, joiner.caller.can, joiner.member.name)
        super().arrange(roster)

    async def close(self) -> None:
        await self._listener.close()
        connections, self._joiners = list(self._joiners), {}
        for connection in connections:
            connection.hang_up(f"{self.name} has closed the waiting room")
        await asyncio.gather(self._discovery.close(), *(each.closed() for each in connections))

    def knows(self, caller: Caller) -> bool:
        return False

    def vet(self, caller: Caller) -> None:
        keys = [self.credentials.me.key, *(each.caller.key for each in self._joiners.values())]
        if caller.game or caller.key in keys:
            raise LanError("another game is played here")
        check_rules(self.roster.rules, caller.can)
        if caller.commitment and self.roster.is_full:
            raise LanError("the table is full; you can look on with --watch")
        watchers = sum(member.me is None for member in self.room.members)
        if not caller.commitment and watchers >= MAX_WATCHERS:
            raise LanError(f"this game has its limit of {MAX_WATCHERS} spectators")

    def welcome(self, connection: Connection, caller: Caller) -> None:
        member = Member(self.room, Person(caller.name, HEARING_RATE), sit=bool(caller.commitment))
        self._joiners[connection] = Joiner(member, caller, Budget(*HEARING_RATE))
        connection.serve(self)
        self._forward(connection, Changed())
        member.subscribe(partial(self._forward, connection))

    def on_message(self, connection: Connection, message: Record) -> None:
        if not (joiner := self._joiners.get(connection)):
            return
        if not joiner.budget.spend():
            connection.hang_up("you sent too much at once")
            return
        try:
            if message["type"] == "say":
                joiner.member.say(need(message, "text", str))
            elif message["type"] == "me":
                joiner.member.set_me(need(message, "name", str), need(message, "pawn", str))
        except FoolError as error:
            self._forward(connection, Notice(f"That can't be: {error}."))
            self._forward(connection, Changed())

    def on_closed(self, connection: Connection) -> None:
        if joiner := self._joiners.pop(connection, None):
            joiner.member.leave()

    def _forward(self, connection: Connection, update: Update) -> None:
        match self._joiners.get(connection), update:
            case Joiner(), Said():
                connection.send({"type": "said", **update._asdict()})
            case Joiner(), Notice(text=text):
                connection.send({"type": "notice", "text": text})
            case Joiner(member=member), Changed():
                connection.send(pack_room(self.roster, member.my_seat))

    def _launch(self, room: Room) -> None:
        me, seats = self.credentials.me, room.seats()
        stakes = {seats[self]: Stake(me.key, share_of(me, b"", 0))}
        for member, caller, _ in self._joiners.values():
            if caller.commitment:
                stakes[seats[member]] = Stake(caller.key, caller.commitment)
        header = lan_header(room.roster.setup(), stakes, room.roster.hints)
        file = self.credentials.start_file(Recording(pack_header(header)), self._save)
        mesh = Mesh(self.credentials, Ledger(file), self._listener, self._discovery, new=True)
        place = PeerLog(file, mesh).place(room.chat)
        joiners, self._joiners = self._joiners, {}
        for connection, joiner in joiners.items():
            mesh.welcome(connection, joiner.caller)
        room.began(lambda member: place if member is self else None)

    def _announce(self) -> None:
        if self.game:
            return
        credentials, discovery = self.credentials, self._discovery
        credentials.name = self.name
        if credentials.announce:
            free = self.roster.players.count(None)
            discovery.announce(credentials.listen.port, self.name, free=free)
        self.invitation = invitation(credentials.listen, credentials.code)
        if credentials.announce and discovery.problem:
            self.invitation.append(("Discovery", f"off, as {discovery.problem}; type the address"))
        self.publish(Changed())
