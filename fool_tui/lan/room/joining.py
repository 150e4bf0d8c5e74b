"""Joining a game, to play or to watch."""

import asyncio
import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine import FoolError, Player
from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.lan.addresses import Address, is_loopback
from fool_tui.lan.errors import Breach, LanError
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.ledger import Draft, Ledger, Store
from fool_tui.lan.log.terms import Stake, read_terms
from fool_tui.lan.net.calling import connect, introduce
from fool_tui.lan.net.codes import clean_code
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.credentials import Credentials, check_saving
from fool_tui.lan.net.handshake import Caller
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.net.wire import read_text
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.messages import read_room
from fool_tui.storage.errors import SaveError, show_path
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import need
from fool_tui.table.chat import Person, clean_line, watcher_label
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Changed, Notice, Said, Stopped

_LONGEST_LABEL = len(watcher_label("")) + MAX_NAME


class JoinRequest(NamedTuple):
    """How somebody wants to join."""

    name: str
    code: str | None = None
    watch: bool = False
    listen: Address | None = None
    save: Path | None = None


class JoinedRoom(RoomPlace):
    def __init__(
        self,
        credentials: Credentials,
        listener: Listener,
        connection: Connection,
        stake: Stake | None,
        save: Path | None,
    ) -> None:
        super().__init__()
        self.invitation = [("Address", str(connection.listens_at)), ("Code", credentials.code)]
        self._credentials, self._listener, self._connection = credentials, listener, connection
        self._stake, self._save = stake, save
        self._person = Person(credentials.name)
        self._answered = asyncio.Event()
        self._catching_up: asyncio.Task[None] | None = None
        self._problem: str | None = None
        self._moved: Notice | None = None
        connection.serve(self)

    @classmethod
    async def join(cls, addresses: Sequence[Address], request: JoinRequest) -> "JoinedRoom":
        """Enter at the first address that answers. If the game is under way, `game` is set."""
        name, code, watch, listen, save = request
        credentials = Credentials(Player(name).name, clean_code(code or ""))
        check_saving(save)
        stake = None if watch else Stake(credentials.me.key, share_of(credentials.me, b"", 0))
        connection = await _reach(addresses)
        listener = Listener(credentials.me, credentials.code)
        # A game that is reached on this machine alone is not opened to the network.
        near = connection.near_host
        try:
            await listener.open(listen or Address(near if is_loopback(near) else "", 0))
        except BaseException:
            connection.abort()
            raise
        credentials.listen = listener.address
        caller = Caller(
            credentials.me.key,
            credentials.name,
            credentials.listen.port,
            None,
            stake and stake.commitment,
        )
        room = None
        try:
            await introduce(connection, credentials.me, caller, credentials.code)
            room = cls(credentials, listener, connection, stake, save)
            await room._answered.wait()
            if room._problem:
                raise LanError(f"can't join {connection.listens_at}: {room._problem}")
        except BaseException:
            await ((room.game or room) if room else listener).close()
            raise
        return room

    def set_me(self, name: str, pawn: str) -> None:
        self.require("name")
        self._connection.send({"type": "me", "name": Player(name, pawn=pawn).name, "pawn": pawn})

    def say(self, text: str) -> None:
        self.require("say")
        self._connection.send({"type": "say", "text": self._person.says(text, "").text})

    async def close(self) -> None:
        self._problem = self._problem or "you have left"
        if self._catching_up:
            self._catching_up.cancel()
            await asyncio.wait([self._catching_up])
        self._connection.hang_up("the player has left")
        await self._listener.close()
        await self._connection.closed()

    def on_message(self, connection: Connection, message: Record) -> None:
        try:
            match message["type"]:
                case "room":
                    self.roster, self.my_seat = read_room(message)
                    self._answered.set()
                    self.publish(Changed())
                case "said":
                    name = clean_text(message.get("name"), "a name", _LONGEST_LABEL)
                    self.chat.append(line := Said(name, clean_line(message.get("text"))))
                    self.publish(line)
                case "notice":
                    self.publish(Notice(read_text(message, "text")))
                case "begin":
                    self._credentials.announce = need(message, "announce", bool)
                    self._begin(Recording(need(message, "setup", dict)))
        except FoolError as error:
            connection.hang_up(str(error))
            self._stop(str(error))

    def on_closed(self, connection: Connection) -> None:
        self._stop(f"the waiting room is gone: {connection.ending}")

    def _stop(self, problem: str) -> None:
        if not self._problem:
            self._problem = problem
            self._answered.set()
            self.publish(Stopped(problem))

    def _begin(self, recording: Recording) -> None:
        terms, setup = read_terms(recording), recording.header.setup
        seat = terms.seat_of(self._credentials.me.key)
        if self._stake != (None if seat is None else terms.stakes[seat]):
            raise Breach("the set-up doesn't seat us with our own key and commitment")
        if self.me:
            self._credentials.name = self.me.name
        if seat is None and not self.roster.players:
            mesh = self._mesh(Draft(recording.records[0]))
            self._catching_up = asyncio.create_task(self._catch_up(mesh))
            mesh.adopt(self._connection)
            return
        if (self.roster.setup(), self.roster.hints) != (setup, terms.hints):
            raise Breach("the set-up isn't the one that the waiting room showed")
        file = self._start_file(recording)
        log = PeerLog(file, self._mesh(file))
        log.mesh.adopt(self._connection)
        self._sit_at(log)

    def _mesh(self, store: Store) -> Mesh:
        return Mesh(self._credentials, Ledger(store), self._listener, None, new=True)

    def _start_file(self, recording: Recording) -> GameFile:
        """The name may have been taken since we joined, and with no file the seat is lost."""
        try:
            return self._credentials.start_file(recording, self._save)
        except SaveError:
            if self._save is None:
                raise
            file = self._credentials.start_file(recording, None)
            wanted, used = show_path(self._save), show_path(file.path)
            self._moved = Notice(f"{wanted} can't be made now, so the game is kept in {used}.")
            return file

    async def _catch_up(self, mesh: Mesh) -> None:
        """Take in the game so far, and only then write it: one sync, not one for each event."""
        ledger = mesh.peer.ledger

        def done() -> bool:
            return bool(
                mesh.peer.neighbours.is_caught_up or mesh.peer.stopped or self._connection.ending
            )

        try:
            await mesh.until(done)
            ledger.store = file = self._start_file(ledger.store.recording)
        except BaseException as error:
            await mesh.close()
            if not isinstance(error, FoolError):
                raise
            self._stop(str(error))
        else:
            self._sit_at(PeerLog(file, mesh))

    def _sit_at(self, log: PeerLog) -> None:
        while self._unheard:
            log.publish(self._unheard.popleft())
        if self._moved:
            log.publish(self._moved)
        self.game = log.place(self.chat)
        self._answered.set()
        self.publish(Changed())


async def _reach(addresses: Sequence[Address]) -> Connection:
    for address in addresses[:-1]:
        with contextlib.suppress(LanError):
            return await connect(address)
    return await connect(addresses[-1])
