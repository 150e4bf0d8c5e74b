"""A game at a table, in lines."""

from collections.abc import Sequence

from engine import Question, Refusal
from engine.errors import quote
from engine.text import fold_name, is_control
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.voice import WIN_OPTIONS, Command, Voice
from fool_tui.storage.errors import SaveError
from fool_tui.table.answers import parse_answer
from fool_tui.table.place import Place
from fool_tui.table.updates import Appended, Rewound, SaveFailed, Update
from fool_tui.words.phrases import listed

_QUIET = ("say", "hand_over", "go_on", "find")


class GameDialogue(Dialogue):
    def __init__(self, place: Place, voice: Voice) -> None:
        super().__init__(place, voice)
        self.place = place
        self._prompted = self._offered = False
        self._answered_at = -1  # how many events there were at the last answer

    @property
    def over(self) -> bool:
        return self.place.over

    @property
    def names(self) -> Sequence[str]:
        return self.place.history.setup.names

    @property
    def asking(self) -> bool:
        return bool(self.place.held or self.place.my_question or self.place.win_offered)

    @property
    def seated(self) -> bool:
        place = self.place
        # A last answer is seen onto the disk first, unless it waits for someone who is away.
        landing = self._answered_at == place.history.count and not place.awaited & place.absent
        return self.shared and bool(place.seats) and not landing

    @property
    def shared(self) -> bool:
        return self.place.shared

    @property
    def slow(self) -> bool:
        return self.shared or self.place.pace.beat > 0

    def open(self) -> None:
        self.voice.begin(self.place)
        self.place.start()

    @property
    def listening(self) -> bool:
        return self.place.can("come_back")

    def prompt(self) -> None:
        # Any line brings a player back. A piped one stays, to answer what is asked next.
        lines = self.channel.lines
        if lines and self.place.touch() and self.channel.typed and fold_name(lines[0]) != "quit":
            lines.popleft()
        if (offered := self.place.win_offered) != self._offered:
            self._offered, self._prompted = offered, False
        if self.shared:
            self.voice.presence(self.place)
        if self.asking and not self._prompted:
            if self.place.held:
                self.voice.ask_where_to_save(self.place)
            elif self.place.win_offered:
                self.voice.offer_win(self.place)
            else:
                self.voice.ask(self.place)
        self._prompted = self.asking

    def tell(self, update: Update) -> None:
        match update:
            case Appended():
                self.voice.event(self.place, update)
            case Rewound():
                self.voice.rewound(self.place, update)
            case SaveFailed(text=text):
                self.voice.error(text)
            case _:
                super().tell(update)
                return
        self._prompted = False

    def take(self, line: str) -> None:
        command = self.command(line)
        if self.place.held and not command and not self.channel.typed:
            # These answers were meant for later questions; to use them would be another game.
            self.end_of_input()
        # A program answers each question it is sent, so chat mustn't bring the question again.
        if command and command.name == "answer" and self._is_late(command):
            self.voice.notice(f"That answer for event {command.event} came too late.")
            return
        if not command or command.name not in _QUIET or not self.shared:
            self._prompted = False
        super().take(line)

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self._prompted = False

    def answer(self, line: str) -> None:
        try:
            self._answer(line)
        except Refusal as error:
            raise Refusal(f"{error}{self.voice.hint * any(map(str.isalpha, line))}") from error

    def _answer(self, line: str) -> None:
        place = self.place
        if place.held:
            place.retry()
        elif place.win_offered:
            chosen = parse_answer(line or "win", Question(0, "choice", 0, WIN_OPTIONS), False)
            (place.take_win if chosen == "win" else place.play_on)()
        elif question := place.my_question:
            count = place.history.count
            place.answer(parse_answer(line, question, place.manual_dice))
            self._answered_at = count
        elif place.shared:
            awaited = listed([self.names[seat] for seat in sorted(place.awaited)])
            raise Refusal(f"nothing is asked of you now; the game waits for {awaited}")
        else:
            place.hurry()

    def obey(self, command: Command) -> None:
        if command.name != "answer":
            super().obey(command)
        elif command.event != (wanted := self.place.history.count + 1):
            raise Refusal(f'"event" must be {wanted}, the "next_event" of the open question')
        else:
            self.answer(command.argument)

    def waits_its_turn(self, command: Command) -> bool:
        return command.name == "answer" and not self._is_late(command)

    def perform(self, command: Command) -> None:
        match command.name:
            case "come_back" if self.place.can("come_back"):
                self.place.come_back()
            case "go_on" | "take_win" | "play_on":
                getattr(self.place, command.name)()
            case "resign":
                self.place.resign(self._seat_named(command.argument) if command.argument else None)
            case "take_back":
                self.place.take_back()
            case "hand_over":
                self.place.hand_over(self._seat_named(command.argument))
            case "find":
                self.place.find(command.argument)
            case "retry":
                self.place.retry()
            case "save":
                self._save(command.argument)

    def end_of_input(self) -> None:
        if self.place.held:
            count = self.place.history.count
            raise SaveError(
                f"{self.place.held}; the file is sound up to event {count}, "
                "so go on with 'fool resume FILE --save NEW'"
            )
        super().end_of_input()

    def _is_late(self, command: Command) -> bool:
        return command.event is not None and command.event <= self.place.history.count

    def _save(self, name: str) -> None:
        if not name or any(map(is_control, name)):
            raise Refusal(f"saving needs a file name, such as friday, not {quote(name)}")
        moved = bool(self.place.held)
        self.voice.saved(self.place.save(name), moved)

    def _seat_named(self, name: str) -> int:
        if not name and len(self.place.absent) == 1:
            return min(self.place.absent)
        for seat, player in enumerate(self.names):
            if fold_name(player) == fold_name(name):
                return seat
        raise Refusal(f"no player is named {quote(name)}; name one of {', '.join(self.names)}")
