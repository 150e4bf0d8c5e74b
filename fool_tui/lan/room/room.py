"""The waiting room itself. It runs in one program, and knows everyone in it only by messages."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from engine import Board, FoolError
from engine.setup import clean_name
from fool_tui.lan.log.terms import Stake, lan_header
from fool_tui.lan.peer.messages import MAX_WATCHERS
from fool_tui.lan.peer.talk import HEARING_RATE
from fool_tui.lan.room.messages import (
    Answered,
    Chatted,
    Claim,
    Do,
    Enter,
    Leave,
    RoomMessage,
    Shown,
    Told,
)
from fool_tui.storage.frames import Record
from fool_tui.storage.records import pack_header
from fool_tui.table.chat import Person
from fool_tui.table.commands import ROOM_COMMANDS, read_command
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Changed, Done, Notice, Said, Update
from fool_tui.table.views import RoomView


class _Person(Person):
    def __init__(self, name: str, claim: Claim) -> None:
        super().__init__(name, HEARING_RATE)
        self.claim = claim


class LanRoom(Room[Claim]):
    """A seat is kept for whoever proves a key of its player's."""

    def __init__(
        self,
        roster: Roster,
        send: Callable[[bytes, RoomMessage], None],
        on_launch: Callable[[Record, str], None],
        played_as: Mapping[bytes, str],
    ) -> None:
        """`send` takes a visitor's key, and `on_launch` the game's set-up and its opener's name."""
        super().__init__(roster)
        self.send, self._on_launch = send, on_launch
        self.visitors: dict[bytes, _Visitor] = {}
        self._played_as = played_as  # the name of each key that has had a seat in this series

    def hear(self, key: bytes, message: RoomMessage) -> None:
        """Raises FoolError for a message that no honest program sends."""
        visitor = self.visitors.get(key)
        match message:
            case _ if self.beginning:
                pass
            case Enter() if visitor:
                visitor.catch_up()
            case Enter() if len(self.visitors) < MAX_WATCHERS + len(self.roster.players):
                self._admit(key, message)
            case Do() if visitor:
                spawn(visitor.obey(message))
            case Leave() if visitor:
                self.visitors.pop(key).leave()

    def launch(self) -> None:
        seats, roster = self.seats(), self.roster
        stakes = {seats[each]: each.stake for each in self.visitors.values() if each in seats}
        header = lan_header(roster.setup(), stakes, roster.hints, roster.clock, roster.series)
        self._on_launch(pack_header(header), (self.opener or self.members[0]).name)

    def boards(self) -> list[Board]:
        return []  # whoever sets one sends it

    def claim_of(self, person: Person) -> Claim:
        assert isinstance(person, _Person)
        return person.claim

    def holds(self, person: Person, claim: Claim) -> bool:
        return not claim.isdisjoint(self.claim_of(person))

    def owns(self, person: Person, name: str) -> bool:
        return name in map(self._played_as.get, self.claim_of(person))

    def _admit(self, key: bytes, enter: Enter) -> None:
        person = _Person(clean_name(enter.name), enter.claim(key))
        if (seat := self.kept_seat(person)) is not None:
            self.kept[seat] = person.claim | self.kept[seat].intersection(self._played_as)
        if enter.waits:
            self.eager = False
        self.visitors[key] = _Visitor(self, person, enter.sits, Stake(key, enter.commitment))
        self.visitors[key].catch_up()
        self.begin_if_ready()


class _Visitor(Member):
    """The room's side of one person's place. What it would show a front end, it sends."""

    room: LanRoom

    def __init__(self, room: LanRoom, person: Person, sit: bool, stake: Stake) -> None:
        self.stake = stake
        self._board: Board | None = None
        super().__init__(room, person, sit)

    def view(self) -> RoomView:
        return replace(super().view(), boards=(self._board or self.room.roster.board,))

    def publish(self, update: Update) -> None:
        match update:
            case Changed():
                self._send(Shown.of(self.view(), self.room.claims()))
            case Notice(text=text):
                self._send(Told(text))
            case Said(name=name, text=text):
                self._send(Chatted(self.room.lines_said, name, text))

    def catch_up(self) -> None:
        """Send all that a broken link may have lost."""
        self.publish(Changed())
        chat = self.view().chat
        for number, said in enumerate(chat, self.room.lines_said - len(chat) + 1):
            self._send(Chatted(number, *said))

    async def obey(self, message: Do) -> None:
        try:
            self._board = message.board.unpack() if message.board else None
            reply = await self.do(read_command(message.command, ROOM_COMMANDS))
        except FoolError as error:
            self._send(Answered(message.number, refusal=str(error)))
        else:
            text = reply.notice if isinstance(reply, Done) else None
            self._send(Answered(message.number, reply=text))

    def _send(self, message: RoomMessage) -> None:
        self.room.send(self.stake.key, message)
