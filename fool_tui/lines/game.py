"""A game at a table, in lines."""

from collections.abc import Callable, Sequence
from functools import partial

from engine import Refusal
from engine.errors import quote
from engine.text import fold_name, is_control
from fool_tui.lines.dialogue import Dialogue
from fool_tui.lines.voice import Command, Voice
from fool_tui.storage.errors import SaveError
from fool_tui.storage.library import named_path
from fool_tui.table.answers import parse_answer
from fool_tui.table.base import Table
from fool_tui.table.updates import Appended, Rewound, SaveFailed, Stopped, Update


class GameDialogue(Dialogue):
    def __init__(self, table: Table, voice: Voice) -> None:
        super().__init__(table, voice)
        self.table = table
        self._prompted = False
        self._answered = False  # and the event is still on its way
        self._answered_at = -1  # how many events there were then
        self._save_problem: str | None = None
        self._unsaved: Callable[[], None] | None = None  # to do again once the disk allows

    @property
    def over(self) -> bool:
        return self.table.history.state.winner is not None

    @property
    def names(self) -> Sequence[str]:
        return self.table.history.setup.names

    @property
    def asking(self) -> bool:
        return bool(self._save_problem or (self.table.my_question and not self._answered))

    @property
    def seated(self) -> bool:
        table = self.table
        # A last answer is seen onto the disk first, unless it waits for someone who is away.
        landing = self._answered_at == table.history.count and not table.awaited & table.absent
        return self.shared and bool(table.seats) and not landing

    @property
    def shared(self) -> bool:
        return self.table.networked

    @property
    def slow(self) -> bool:
        return self.shared or self.table.pace.beat > 0

    def open(self) -> None:
        self.voice.begin(self.table)
        if self.table.stopped and not self.over:
            self.tell(Stopped(self.table.stopped))
        self.table.start()

    def prompt(self) -> None:
        if self.shared:
            self.voice.presence(self.table)
        if self.asking and not self._prompted:
            if self._save_problem:
                self.voice.ask_where_to_save(self.table)
            else:
                self.voice.ask(self.table)
        self._prompted = self.asking

    def tell(self, update: Update) -> None:
        match update:
            case Appended():
                self.voice.event(update)
            case Rewound(number=number):
                self.voice.rewound(self.table, number)
            case SaveFailed(text=text):
                self._hold(text)
                return
            case _:
                super().tell(update)
                return
        self._prompted = self._answered = False
        self._save_problem = self._unsaved = None

    def take(self, line: str) -> None:
        command = self.command(line)
        if self._save_problem and not command and not self.channel.typed:
            # These answers were meant for later questions; to use them would be another game.
            self.end_of_input()
        # A program answers each question it is sent, so chat mustn't bring the question again.
        if not command or command.name not in ("say", "hand_over", "find"):
            self._prompted = False
        super().take(line)

    def refuse(self, reason: str) -> None:
        super().refuse(reason)
        self._prompted = False

    def answer(self, line: str) -> None:
        question = self.table.my_question
        if self._save_problem:
            self._retry()
        elif question is None and not self.shared:
            self.table.hurry()
        elif question is None or self._answered:
            awaited = " and ".join(self.names[seat] for seat in sorted(self.table.awaited))
            raise Refusal(f"nothing is asked of you now; the game waits for {awaited}")
        else:
            answer = parse_answer(line, question, self.table.manual_dice)
            count = self.table.history.count
            self._record(partial(self.table.answer, answer))
            self._answered_at = count

    def obey(self, command: Command) -> None:
        match command.name:
            case "take_back":
                self._record(self.table.take_back)
            case "hand_over":
                self.table.hand_over(self._seat_named(command.argument))
            case "find":
                self.table.find(command.argument)
            case "retry":
                self._retry()
            case "save":
                self._save(command.argument)
            case _:
                super().obey(command)

    def end_of_input(self) -> None:
        if self._save_problem:
            count = self.table.history.count
            raise SaveError(
                f"{self._save_problem}; the file is sound up to event {count}, "
                "so go on with 'fool resume FILE --save NEW'"
            )
        super().end_of_input()

    def _record(self, action: Callable[[], None]) -> None:
        try:
            action()
        except SaveError as error:
            self._hold(str(error))
            self._unsaved = action
        else:
            # A table that withdraws its question knows best when to put it again.
            self._answered = self.table.my_question is not None

    def _hold(self, problem: str) -> None:
        self._save_problem = problem
        self.refuse(problem)

    def _retry(self) -> None:
        self.table.retry()
        self._release()

    def _release(self) -> None:
        action, self._save_problem, self._unsaved = self._unsaved, None, None
        if action:
            self._record(action)

    def _save(self, name: str) -> None:
        if not name or any(map(is_control, name)):
            raise Refusal(f"saving needs a file name, such as friday, not {quote(name)}")
        path = named_path(name)
        if self._save_problem:
            self.table.move_to(path)
            self.voice.saved(path, moved=True)
            self._release()
        else:
            self.table.file.copy_to(path)
            self.voice.saved(path, moved=False)

    def _seat_named(self, name: str) -> int:
        if not name and len(self.table.absent) == 1:
            return min(self.table.absent)
        for seat, player in enumerate(self.names):
            if fold_name(player) == fold_name(name):
                return seat
        raise Refusal(f"no player is named {quote(name)}; name one of {', '.join(self.names)}")
