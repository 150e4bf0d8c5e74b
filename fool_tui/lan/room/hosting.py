"""The opener's side of a first game's room. Once that has begun, they are a peer like any other."""

import asyncio

from fool_tui.budget import Budget
from fool_tui.lan.errors import LanError, NoSeat
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.interfaces import invitation
from fool_tui.lan.net.mesh import Begin
from fool_tui.lan.peer.messages import MAX_WATCHERS
from fool_tui.lan.peer.talk import HEARING_RATE
from fool_tui.lan.room.guest import Attendee, LanMember
from fool_tui.lan.room.messages import Leave, RoomMessage, read_message
from fool_tui.lan.room.room import LanRoom
from fool_tui.storage.frames import Record
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed

# Beats of silence. A guest gives up on a link sooner, and so is back before their seat is freed.
ROOM_PATIENCE = 15


class Opener(LanMember):
    """The guest in whose program the room runs. It lets the others in."""

    game_id: bytes | None = None

    def __init__(self, attendee: Attendee, roster: Roster) -> None:
        super().__init__(attendee, sits=True)
        self.room = LanRoom(roster, self._deliver, self._launch, played_as={})
        self._links: dict[bytes, Connection] = {}  # by key
        self._budgets: dict[Connection, Budget] = {}
        self._discovery = Discovery(attendee.listener.address.host, self._announce)
        attendee.listener.acceptors.append(self)
        self.room.subscribe(lambda _: self._announce())
        self.enter()

    def send(self, message: RoomMessage) -> None:
        self.room.hear(self.credentials.me.key, message)

    async def close(self) -> None:
        if self.game:
            return
        await self.attendee.listener.leave(self)
        connections, self._links = list(self._links.values()), {}
        reason = f"{self.credentials.name} has closed the waiting room"
        await asyncio.gather(self._discovery.close(), *(each.close(reason) for each in connections))

    def knows(self, key: bytes) -> bool:
        return False

    def vet(self, key: bytes, caller: Caller) -> None:
        if key in self._links:
            return
        if caller.sits and self.room.roster.is_full:
            raise NoSeat("the table is full; you can look on with --watch")
        if not caller.sits and len(self.view().watchers) >= MAX_WATCHERS:
            raise LanError(f"this game has its limit of {MAX_WATCHERS} spectators")

    def welcome(self, connection: Connection, is_new: bool) -> None:
        if earlier := self._links.get(connection.key):  # it has broken, and we hadn't noticed
            earlier.abort()
        self._links[connection.key] = connection
        self._budgets[connection] = Budget(*HEARING_RATE)
        connection.patience = ROOM_PATIENCE
        connection.serve(self)

    def on_message(self, connection: Connection, message: Record) -> None:
        if self._budgets[connection].spend():
            self.room.hear(connection.key, read_message(message))
        else:
            connection.hang_up("you sent too much at once")

    def on_closed(self, connection: Connection) -> None:
        del self._budgets[connection]
        if self._links.get(connection.key) is connection:
            del self._links[connection.key]
            self.room.hear(connection.key, Leave())

    def _deliver(self, key: bytes, message: RoomMessage) -> None:
        if key == self.credentials.me.key:
            self.take(message)
        elif connection := self._links.get(key):
            connection.send(message)

    def _launch(self, setup: Record, opener: str) -> None:
        mesh = self.begin(Begin(setup, opener, self.credentials.announce), self._discovery)
        self.attendee.listener.acceptors.remove(self)
        for connection in self._links.values():
            mesh.welcome(connection, is_new=True)

    def _announce(self) -> None:
        if self.game:
            return
        credentials, discovery, roster = self.credentials, self._discovery, self.room.roster
        about = invitation(credentials.listen, credentials.code)
        if credentials.announce:
            opener = self.room.members[0].name
            discovery.announce(credentials.listen.port, opener, free=roster.players.count(None))
            discovery.search(not roster.is_full)
            if discovery.problem:
                about.append(("Discovery", f"off, as {discovery.problem}; give the address"))
        self.about = tuple(about)
        self.publish(Changed())
