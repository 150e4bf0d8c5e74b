"""The waiting room itself. It runs in one program, and knows everyone in it only by messages."""

from collections.abc import Callable

from msgspec.structs import replace

from engine import Board, FoolError
from engine.setup import MAX_NAME
from engine.text import clean_text, fold_name
from fool_tui.lan.log.terms import Stake, lan_header
from fool_tui.lan.peer.messages import MAX_WATCHERS
from fool_tui.lan.peer.talk import HEARING_RATE
from fool_tui.lan.room.messages import Answered, Chatted, Do, Enter, Leave, RoomMessage, Shown, Told
from fool_tui.storage.frames import Record
from fool_tui.storage.records import pack_header
from fool_tui.table.chat import Person
from fool_tui.table.commands import ROOM_COMMANDS, read_command
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Changed, Done, Notice, Said, Update
from fool_tui.table.views import RoomView


class LanRoom(Room[str]):
    """A seat is kept for a name, so that someone whose program has died need only join again."""

    def __init__(
        self,
        roster: Roster,
        send: Callable[[bytes, RoomMessage], None],
        on_launch: Callable[[Record, str], None],
    ) -> None:
        """`send` takes a visitor's key, and `on_launch` the game's set-up and its opener's name."""
        super().__init__(roster)
        self.kept = dict(zip(sorted(roster.awaited), roster.awaited_names, strict=True))
        self.send, self._on_launch = send, on_launch
        self.visitors: dict[bytes, _Visitor] = {}
        self.lines_said = 0
        self._returning: set[str] = set()
        self._seated_as: dict[bytes, str] = {}  # by key, for those who have left a kept seat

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
                del self.visitors[key]
                if visitor.seat in self.kept:
                    self._seated_as[key] = visitor.name
                visitor.leave()

    def launch(self) -> None:
        seats, roster = self.seats(), self.roster
        stakes = {seats[each]: each.stake for each in self.visitors.values() if each in seats}
        header = lan_header(roster.setup(), stakes, roster.hints, roster.clock, roster.series)
        self._on_launch(pack_header(header), (self.opener or self.members[0]).name)

    def boards(self) -> list[Board]:
        return []  # whoever sets one sends it

    def claim_of(self, person: Person) -> str:
        return person.name

    def holds(self, person: Person, claim: str) -> bool:
        return fold_name(person.name) == fold_name(claim)

    def kept_seat(self, person: Person) -> int | None:
        """Only an awaited one, since a name proves too little to unseat anybody."""
        awaited = zip(sorted(self.roster.awaited), self.roster.awaited_names, strict=True)
        return next((seat for seat, name in awaited if self.holds(person, name)), None)

    def owns(self, person: Person, name: str) -> bool:
        return name in self._returning

    def tell(self, update: Update, but: Member | None = None) -> None:
        if isinstance(update, Said):
            self.lines_said += 1
        super().tell(update, but)

    def _admit(self, key: bytes, enter: Enter) -> None:
        name = self._seated_as.pop(key, None) or clean_text(enter.name, "a name", MAX_NAME)
        person = Person(name, HEARING_RATE)
        if enter.returns:
            self._returning.add(person.name)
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
                self._send(Shown.of(self.view()))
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
