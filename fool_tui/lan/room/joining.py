"""Joining at an address: a waiting room, a game under way, or one whose rematch is gathering."""

import asyncio

from engine import FoolError
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.ledger import Draft, Ledger
from fool_tui.lan.log.terms import read_terms
from fool_tui.lan.net.calling import connect, introduce
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.mesh import Begin, Mesh
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.guest import Attendee, LanMember
from fool_tui.lan.room.messages import RoomMessage, read_message
from fool_tui.lan.room.rematch import join_gathering
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Notice

REDIAL_SECONDS = 1.0
_REDIALS = 20


async def join(attendee: Attendee, connection: Connection, sits: bool) -> LanMember:
    """Shake hands and wait for the room. If the game is under way, `game` is set."""
    joiner = Joiner(attendee, connection, sits)
    guest: LanMember = joiner
    try:
        await joiner.knock(connection, sits)
        await joiner.settled.wait()
        guest = joiner.in_rematch or joiner
        await guest.settled.wait()
        if guest.problem:
            raise LanError(f"can't join {connection.listens_at}: {guest.problem}")
    except BaseException:
        await (guest.game or guest).close()
        raise
    return guest


class Joiner(LanMember):
    """A guest with a link of their own to the opener. If it breaks, they dial again."""

    def __init__(self, attendee: Attendee, connection: Connection, sits: bool) -> None:
        super().__init__(attendee, sits)
        self.about = ("Address", str(connection.listens_at)), ("Code", self.credentials.code)
        self.in_rematch: LanMember | None = None  # who takes over, if that is what gathers there
        self._connection = connection
        self._task: asyncio.Task[None] | None = None  # which dials again, or catches up

    async def knock(self, connection: Connection, needs_seat: bool) -> None:
        credentials = self.credentials
        caller = Caller(credentials.name, credentials.listen.port, needs_seat)
        await introduce(connection, credentials.me, caller, credentials.code)
        self._connection = connection
        connection.serve(self)
        self.enter()

    def send(self, message: RoomMessage) -> None:
        self._connection.send(message)

    async def close(self) -> None:
        if self.game:
            return
        self.problem = self.problem or "you have left"
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        await self._connection.close("the player has left")
        await self.attendee.listener.leave()
        self.credentials.leave()

    def on_message(self, connection: Connection, record: Record) -> None:
        try:
            if isinstance(message := read_message(record), Begin):
                self._go_on_to(message, connection)
            else:
                self.take(message)
        except FoolError as error:
            connection.hang_up(str(error))
            self.stop(str(error))

    def on_closed(self, connection: Connection) -> None:
        if connection.was_told_why or connection.breach:
            self.stop(f"the waiting room is gone: {connection.ending}")
        elif not self.problem:
            self.publish(Notice("The link to the waiting room is down. Trying again…"))
            self._task = spawn(self._dial_again(connection))

    async def _dial_again(self, broken: Connection) -> None:
        """The game may have begun meanwhile, and then our key opens our seat in it."""
        assert broken.listens_at
        for _ in range(_REDIALS):
            try:
                await self.knock(await connect(broken.listens_at), needs_seat=False)
            except LanError:
                await asyncio.sleep(REDIAL_SECONDS)
            else:
                self.publish(Notice("The link is back."))
                return
        self.stop(
            f"the waiting room is gone: {broken.ending}; if its game has begun, "
            "join again under the same name to take your seat"
        )

    def _go_on_to(self, begin: Begin, connection: Connection) -> None:
        seat = read_terms(Recording(begin.setup)).seat_of(self.credentials.me.key)
        if self.settled.is_set() or seat is not None:
            self.begin(begin).adopt(connection)
        elif begin.gathering:
            self.in_rematch = join_gathering(self.attendee, begin, connection, self.sits)
            self.settled.set()
        else:
            draft = Draft(self._accept(begin).records[0])
            mesh = Mesh(self.credentials, Ledger(draft), self.attendee.listener, None, new=True)
            self._task = spawn(self._catch_up(mesh))
            mesh.adopt(connection)

    async def _catch_up(self, mesh: Mesh) -> None:
        """Take in the game so far, and only then write it: one sync, not one for each event."""
        peer = mesh.peer
        try:
            await mesh.until(
                lambda: peer.neighbours.is_caught_up or peer.stopped or self._connection.ending
            )
            peer.ledger.store = file = self._start_file(peer.ledger.store.recording)
        except BaseException as error:
            await mesh.close()
            if not isinstance(error, FoolError):
                raise
            self.stop(str(error))
        else:
            self._sit_at(PeerLog(file, mesh))
