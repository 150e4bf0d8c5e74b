"""One person's place in a LAN waiting room, wherever the room runs, and the way into its game."""

import asyncio
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from engine import Refusal
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.dice import share_of
from fool_tui.lan.log.keys import Identity, digest
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.terms import read_terms
from fool_tui.lan.net.credentials import Credentials
from fool_tui.lan.net.discovery import Discovery
from fool_tui.lan.net.listener import Listener
from fool_tui.lan.net.mesh import Begin, Mesh
from fool_tui.lan.net.wire import printable
from fool_tui.lan.peer_log import PeerLog
from fool_tui.lan.room.messages import Answered, Chatted, Do, Enter, RoomMessage, Shown, Told
from fool_tui.lan.room.room import LanRoom
from fool_tui.storage.boards import known_boards
from fool_tui.storage.errors import SaveError, show_path
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import BoardRecord, plain
from fool_tui.table import commands as c
from fool_tui.table.chat import Person, clean_line, new_chat
from fool_tui.table.game_place import GamePlace, NextGame
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster
from fool_tui.table.table import Table
from fool_tui.table.terms import choices, with_setting
from fool_tui.table.updates import Changed, Done, Notice, Said, Stopped
from fool_tui.table.views import RoomView

ANSWER_SECONDS = 5
NO_ANSWER = "the waiting room doesn't answer; the network may be down"


@dataclass(frozen=True)
class Attendee:
    """What this program brings to a waiting room, and takes on from one game to the next."""

    credentials: Credentials
    listener: Listener
    # Passed in, since a rematch is another waiting room and its module imports this one.
    next_game: Callable[["Attendee", PeerLog], NextGame]
    save: Path | None = None
    first_save: Path | None = None  # that of the evening's first game, if this is a later one
    played_as: Mapping[bytes, str] = field(default_factory=dict)  # by key, in earlier games
    last_seat: Identity | None = None  # the key with which they last played in this series

    def place_at(self, log: PeerLog, chat: Iterable[Said] = ()) -> GamePlace:
        peer, person = log.mesh.peer, Person(self.credentials.name)
        table = Table(log, shared=True, hints=peer.ledger.terms.hints, chat=chat)
        seats = [] if peer.signer.seat is None else [peer.signer.seat]
        return GamePlace(table, person, seats, rematch=self.next_game(self, log))


class LanMember(Place[RoomView]):
    """It shows the view that the room last sent, and sends the room its commands."""

    kinds = c.ROOM_COMMANDS

    def __init__(self, attendee: Attendee, sits: bool, chat: Iterable[Said] = ()) -> None:
        super().__init__()
        self.attendee, self.credentials = attendee, attendee.credentials
        self.sits, self.chat = sits, new_chat(chat)
        self.about: tuple[tuple[str, str], ...] = ()
        self.problem: str | None = None  # why this is no longer in the room
        self.settled = asyncio.Event()  # set once there is a view, a game or a problem
        self._view = RoomView(commands={}, roster=Roster(()))
        self._shown: Shown | None = None
        self._boards = {board.name: board for board in known_boards().values()}
        self._commitment = share_of(self.credentials.me, b"", 0)
        self._numbers = count()
        self._answers: dict[int, asyncio.Future[Answered | None]] = {}
        self._last_line = 0
        self._for_the_game: list[str] = []  # notices that the room would show for only an instant

    @abstractmethod
    def send(self, message: RoomMessage) -> None:
        """Get a message to the room, if there is a way just now."""

    def view(self) -> RoomView:
        return replace(
            self._view,
            commands=self._commands(),
            chat=tuple(self.chat),
            about=self.about,
            boards=tuple(self._boards.values()),
            switches=LanRoom.switches,
        )

    def enter(self, waits: bool = False, earlier: Iterable[Identity] = ()) -> None:
        """The `earlier` keys show that this is someone who was in an earlier game."""
        me, last_seat = self._view.me, self.attendee.last_seat
        name = last_seat and self.attendee.played_as.get(last_seat.key)
        name = me.name if me else name or self.credentials.name
        signed = digest("returns", self.credentials.me.key)
        proofs = [(each.key, each.sign(signed)) for each in earlier]
        self.send(Enter(name, self._commitment, self.sits, waits, proofs, self._shown))

    def take(self, message: RoomMessage) -> None:
        """Act on a message from the room. Raises FoolError."""
        match message:
            case _ if self.game or self.problem:
                pass
            case Shown() if message != self._shown:
                view = message.unpack()
                self._shown, self._view, self.sits = message, view, view.seat is not None
                self._boards[view.roster.board.name] = view.roster.board
                self.settled.set()
                self.publish(Changed())
            case Told(text=text):
                self.publish(Notice(printable(text)))
            case Chatted(number=number, name=name, text=text) if number > self._last_line:
                self._last_line = number
                self.hear(Said(printable(name), clean_line(text)))
            case Answered(number=number) if number in self._answers:
                self._answers.pop(number).set_result(message)

    def hear(self, said: Said) -> None:
        self.chat.append(said)
        self.publish(said)

    def begin(self, begin: Begin, discovery: Discovery | None = None) -> Mesh:
        """Make the game's file, and sit down at it. It has no link yet. Raises FoolError."""
        file = self._start_file(self._accept(begin))
        mesh = Mesh(self.credentials, Ledger(file), self.attendee.listener, discovery, new=True)
        self._sit_at(PeerLog(file, mesh))
        return mesh

    def stop(self, problem: str) -> None:
        if not (self.problem or self.game):
            self.problem = problem
            self._end_waiting()
            self.publish(Stopped(problem))

    def _refusal(self, kind: c.CommandType) -> str | None:
        if kind is c.Quit:
            return None
        if self.game:
            return "the game has begun"
        if not self._shown and kind is not c.Say:
            return "the waiting room isn't open yet"
        return self.problem or (None if kind is c.Say else self._view.refusal(kind))

    async def _carry_out(self, command: c.Command) -> Response:
        board = None
        match command:
            case c.Quit():
                return None
            case c.Set(setting=""):
                return Done(choices(self.view()))
            case c.Set(setting=setting):
                board = BoardRecord.of(with_setting(self.view(), setting).board)
            case c.Say(text=text):
                command = c.Say(clean_line(text))
        was = self._view.me
        answer = await self._ask(Do(next(self._numbers), plain(command), board))
        if answer is None:  # the game has begun meanwhile, or the room is gone
            return await self.game.do(command) if self.game and isinstance(command, c.Say) else None
        if answer.refusal:
            raise Refusal(printable(answer.refusal))
        if isinstance(command, c.Rename) and was and (me := self._view.me) and me.name != was.name:
            self.credentials.wait_as(me.name)
        return Done(printable(answer.reply)) if answer.reply else None

    async def _ask(self, message: Do) -> Answered | None:
        self._answers[message.number] = answer = asyncio.Future[Answered | None]()
        try:
            self.send(message)
            return await asyncio.wait_for(asyncio.shield(answer), ANSWER_SECONDS)
        except TimeoutError:
            raise Refusal(NO_ANSWER) from None
        finally:
            self._answers.pop(message.number, None)

    def _accept(self, begin: Begin) -> Recording:
        recording, credentials = Recording(begin.setup), self.credentials
        terms = read_terms(recording)
        seat = terms.seat_of(credentials.me.key)
        if seat is not None and terms.stakes[seat].commitment != self._commitment:
            raise Breach("the game's set-up doesn't hold our commitment to the dice")
        header, shown = recording.header, self._view.roster
        seen = shown.board, shown.rules, shown.hints, shown.clock
        begun = header.setup.board, header.setup.rules, terms.hints, header.clock
        if seat is None and self.sits:
            self._for_the_game.append("This game began without you, so you are watching it.")
        elif self._shown and seen != begun:
            self._for_the_game.append("The board, rules or clock changed as the game began.")
        credentials.announce, credentials.opener = begin.announce, printable(begin.opener)
        return recording

    def _start_file(self, recording: Recording) -> GameFile:
        """Create the game file, in the data folder if the chosen path can't be used now."""
        save = self.attendee.save
        try:
            return self.credentials.start_file(recording, save)
        except SaveError:
            if save is None:
                raise
            file = self.credentials.start_file(recording, None)
            wanted, used = show_path(save), show_path(file.path)
            self._for_the_game.append(f"{wanted} can't be made now, so the game is kept in {used}.")
            return file

    def _sit_at(self, log: PeerLog) -> None:
        while self._unheard:
            log.publish(self._unheard.popleft())
        for text in self._for_the_game:
            log.publish(Notice(text))
        self.game = self.attendee.place_at(log, self.chat)
        self._end_waiting()
        self.publish(Changed())

    def _end_waiting(self) -> None:
        self.settled.set()
        while self._answers:
            self._answers.popitem()[1].set_result(None)
