"""Joining a game, to play or to watch."""

import asyncio
from collections import deque

from msgspec.structs import replace

from engine import FoolError
from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.lan.addresses import Address, check_shared
from fool_tui.lan.errors import Breach, LanError
from fool_tui.lan.log.ledger import Draft, Ledger, Store
from fool_tui.lan.log.terms import read_terms
from fool_tui.lan.net.calling import introduce
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.handshake import Caller, NextGame
from fool_tui.lan.net.mesh import Mesh
from fool_tui.lan.net.wire import printable
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.attendee import Attendee
from fool_tui.lan.room.messages import read_room
from fool_tui.storage.errors import SaveError, show_path
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import convert, plain
from fool_tui.table.chat import Person, clean_line, new_chat, watcher_label
from fool_tui.table.commands import ROOM_COMMANDS, Command, CommandType, Quit, Say, Sit
from fool_tui.table.place import Place
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Changed, Notice, Said, Stopped
from fool_tui.table.views import RoomView

_LONGEST_LABEL = len(watcher_label("")) + MAX_NAME


class Moved(LanError):
    """The game at that address is over, and its rematch gathers at another."""

    def __init__(self, address: Address) -> None:
        super().__init__(f"the next game is gathering at {address}; join it there")
        self.address = address


class JoinedRoom(Place[RoomView]):
    kinds = ROOM_COMMANDS

    def __init__(
        self, attendee: Attendee, connection: Connection, sit: bool, chat: deque[Said] | None
    ) -> None:
        super().__init__()
        self._attendee, self._credentials = attendee, attendee.credentials
        self._connection, self._wants_seat = connection, sit
        self._about = ("Address", str(connection.listens_at)), ("Code", self._credentials.code)
        self._view = RoomView(commands={}, roster=Roster(()))
        self.chat = new_chat() if chat is None else chat
        self.problem: str | None = None  # why we are no longer in it
        self._person = Person(self._credentials.name)
        self._answered = asyncio.Event()
        self._catching_up: asyncio.Task[None] | None = None
        self._for_the_game: list[str] = []  # notices that the room would show for only an instant
        self._unsaid: list[str] = []  # our lines that the opener has not passed on yet
        self._moved_to: Address | None = None
        connection.serve(self)

    @classmethod
    async def enter(
        cls,
        attendee: Attendee,
        connection: Connection,
        sit: bool,
        chat: deque[Said] | None = None,
        rematch: NextGame | None = None,
    ) -> "JoinedRoom":
        """Shake hands and wait for the room. If the game is under way, `game` is set."""
        credentials, room = attendee.credentials, None
        commitment = attendee.stake.commitment if sit else None
        me, port = credentials.me, credentials.listen.port
        caller = Caller(me.key, credentials.name, port, None, commitment, rematch=rematch)
        try:
            await introduce(connection, me, caller, credentials.code)
            room = cls(attendee, connection, sit, chat)
            await room._answered.wait()
            if room._moved_to:
                raise Moved(room._moved_to)
            if room.problem:
                raise LanError(f"can't join {connection.listens_at}: {room.problem}")
        except BaseException:
            await ((room.game or room).close() if room else attendee.listener.leave())
            raise
        return room

    def view(self) -> RoomView:
        return replace(self._view, commands=self._commands(), about=self._about, chat=(*self.chat,))

    def _refusal(self, kind: CommandType) -> str | None:
        if kind is Quit:
            return None
        if kind not in self.kinds:
            return "that must wait until the game has begun"
        return "the game has begun" if self.game else self._view.refusal(kind)

    async def _carry_out(self, command: Command) -> None:
        message = {"type": "command", **plain(command)}
        if isinstance(command, Say):
            self._unsaid.append(self._person.says(command.text, "").text)
        elif isinstance(command, Sit):
            message["commitment"] = self._attendee.stake.commitment
        self._connection.send(message)

    async def close(self) -> None:
        self.problem = self.problem or "you have left"
        if self._catching_up:
            self._catching_up.cancel()
            await asyncio.wait([self._catching_up])
        self._connection.hang_up("the player has left")
        await self._attendee.listener.leave()
        await self._connection.closed()

    def on_message(self, connection: Connection, message: Record) -> None:
        try:
            match message["type"]:
                case "room":
                    self._view = read_room(message)
                    self._credentials.opener = clean_text(message.get("opener"), "a name", MAX_NAME)
                    self._answered.set()
                    self.publish(Changed())
                case "said":
                    name = clean_text(message.get("name"), "a name", _LONGEST_LABEL)
                    self.chat.append(line := Said(name, clean_line(message.get("text"))))
                    if line.text in self._unsaid:
                        self._unsaid.remove(line.text)
                    self.publish(line)
                case "notice":
                    self.publish(Notice(printable(convert(message.get("text"), str))))
                case "moved":
                    check_shared(address := convert(message.get("address"), Address))
                    self._moved_to = address
                case "begin":
                    self._credentials.announce = convert(message.get("announce"), bool)
                    self._begin(Recording(convert(message.get("setup"), Record)))
        except FoolError as error:
            connection.hang_up(str(error))
            self._stop(str(error))

    def on_closed(self, connection: Connection) -> None:
        self._stop(f"the waiting room is gone: {connection.ending}")

    def _stop(self, problem: str) -> None:
        if not self.problem:
            self.problem = problem
            self._answered.set()
            self.publish(Stopped(problem))

    def _begin(self, recording: Recording) -> None:
        terms, header, shown = read_terms(recording), recording.header, self._view.roster
        seat = terms.seat_of(self._credentials.me.key)
        if (self._attendee.stake if self._view.me else None) != (
            None if seat is None else terms.stakes[seat]
        ):
            raise Breach("the game doesn't give us the seat that the waiting room did")
        if self._view.me:
            self._credentials.name = self._view.me.name
        if seat is None and not shown.players:
            if self._wants_seat:
                self._for_the_game.append("This game began without you, so you are watching it.")
            mesh = self._mesh(Draft(recording.records[0]))
            self._catching_up = asyncio.create_task(self._catch_up(mesh))
            mesh.adopt(self._connection)
            return
        begun = header.setup, terms.hints, header.clock, header.series
        if (shown.setup(), shown.hints, shown.clock, shown.series) != begun:
            raise Breach("the set-up isn't the one that the waiting room showed")
        file = self._start_file(recording)
        log = PeerLog(file, self._mesh(file))
        log.mesh.adopt(self._connection)
        self._sit_at(log)

    def _mesh(self, store: Store) -> Mesh:
        return Mesh(self._credentials, Ledger(store), self._attendee.listener, None, new=True)

    def _start_file(self, recording: Recording) -> GameFile:
        """Create the game file, in the data folder if the chosen path can't be used now."""
        save = self._attendee.save
        try:
            return self._credentials.start_file(recording, save)
        except SaveError:
            if save is None:
                raise
            file = self._credentials.start_file(recording, None)
            wanted, used = show_path(save), show_path(file.path)
            self._for_the_game.append(f"{wanted} can't be made now, so the game is kept in {used}.")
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
        for text in self._for_the_game:
            log.publish(Notice(text))
        self.game = self._attendee.place_at(log, self.chat)
        for text in self._unsaid:  # sent as the game began, so the opener never passed them on
            log.say(Said("", text))
        self._answered.set()
        self.publish(Changed())
