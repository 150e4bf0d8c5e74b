"""One terminal's view of a table: its seats, and what it may do."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from engine import History, Question, Refusal
from engine.refusals import pending
from fool_tui.storage.library import named_path
from fool_tui.storage.recording import Recording
from fool_tui.table.actions import Controls
from fool_tui.table.answers import Answer
from fool_tui.table.chat import Person, watcher_label
from fool_tui.table.table import Table
from fool_tui.table.updates import Notice, Resaved, Said, SaveFailed, Update

# The causes name paths on the server, so only its log gets those.
RESAVED = "The game's file on the server was removed or changed, so it has been saved again."
NOT_SAVED = "The server can't save the game just now. Nothing is lost; it will try again."


class Place(Controls):
    """At home one place has every person's seat. On a server, many places share a table.

    The owner's place runs on the machine that keeps the file, and closes the table as it leaves.
    """

    def __init__(
        self, table: Table, person: Person, seats: Iterable[int], *, is_owner: bool = True
    ) -> None:
        super().__init__()
        self.table, self.person, self.is_owner = table, person, is_owner
        self.pace = table.pace  # bots wait for it, so that people can follow
        self.shared = table.shared  # whether other terminals take part
        self.hints = table.hints  # whether winning chances may be shown during play
        self._claimed = frozenset(seats)
        self._closed = False

    @property
    def recording(self) -> Recording:
        return self.table.recording

    @property
    def history(self) -> History:
        return self.table.history

    @property
    def path(self) -> Path | None:
        """Where the game is kept, if that is on this person's machine."""
        return self.table.log.file.path if self.is_owner else None

    @property
    def seats(self) -> frozenset[int]:
        """The seats that are answered for here. A watcher has none."""
        return self._claimed & self.table.people

    @property
    def manual_dice(self) -> bool:
        return self.recording.header.dice == "manual"

    @property
    def my_question(self) -> Question | None:
        """The pending question, if it is for this terminal to answer now."""
        question = self.table.open_question
        return question if question and question.seat in self.seats else None

    @property
    def absent(self) -> frozenset[int]:
        return self.table.absent - self.seats

    @property
    def awaited(self) -> frozenset[int]:
        return self.table.awaited

    @property
    def watchers(self) -> tuple[str, ...]:
        guests = (place for place in self.table.places if not place.seats and not place.is_owner)
        return (*(place.person.name for place in guests), *self.table.log.elsewhere.watchers)

    @property
    def chat(self) -> Sequence[Said]:
        return self.table.chat

    @property
    def invitation(self) -> list[tuple[str, str]]:
        return self.table.log.invitation

    @property
    def held(self) -> str | None:
        """Why the game can't be saved, if it is for this person to mend that."""
        return self.table.held if self.is_owner else None

    @property
    def stopped(self) -> str | None:
        return self.table.stopped

    def refusal(self, action: str) -> str | None:
        match action:
            case "take_back" if self.shared:
                return "nothing can be taken back in a network game"
            case "say" if not self.shared:
                return "there is no chat at this table"
            case "hand_over" if not self.seats:
                return "only the players can give a seat to a bot"
            case "hand_over" if self.stopped or not self.absent:
                return self.stopped or "nobody is absent at this table"
            case "find" if not self.table.log.has_address:
                return "only a LAN game has players to find"
            case "save" | "retry" if not self.is_owner:
                return "the server keeps this game"
            case "retry" if not self.held:
                return "the game is saved already"
            case "name" | "add_bot" | "start":
                return "that can't be done after the game has begun"
        return None

    def start(self) -> None:
        """Sit down, and let bots and peers play. Call it on the event loop."""
        if self not in self.table.places:
            self.table.arrive(self)
            self.table.subscribe(self._hear)
            self.table.start()

    def answer(self, answer: Answer = None) -> None:
        """Answer `my_question`. The event arrives as an `Appended` update, now or later."""
        question = pending(self.history.state)
        if question.seat not in self.seats:
            raise Refusal(f"it is for {self.history.setup.names[question.seat]} to answer")
        if not self.my_question:
            raise Refusal(self.stopped or "you have answered, and that is still being recorded")
        if question.dice and self.manual_dice and answer is None:
            raise Refusal("type the faces")
        if isinstance(answer, tuple) and not self.manual_dice:
            raise Refusal("the computer throws the dice, so faces can't be given")
        self.table.log.answer(answer)

    def take_back(self) -> None:
        """Undo a person's last throw or choice, and whatever bots did after it."""
        self.require("take_back")
        for number in range(self.history.count if self.seats else 0, 0, -1):
            if (event := self.history.steps[number].event) and event.seat in self.seats:
                return self.table.log.take_back(number - 1)
        raise Refusal("there is nothing to take back")

    def say(self, text: str) -> None:
        self.require("say")
        self.table.log.say(self.person.says(text, self._name))

    def hand_over(self, seat: int) -> None:
        """Agree that a bot takes an absent seat. It does once all who remain agree."""
        if seat in self.table.people:  # or else it is done already
            self.require("hand_over")
            if seat not in self.absent:
                raise Refusal("only an absent player's seat can go to a bot")
            self.table.vote(self._name, self.seats, seat)

    def find(self, address: str) -> None:
        """Look for an absent player at an address that was typed."""
        self.require("find")
        if not self.absent:
            raise Refusal("nobody is away")
        self.table.log.find(address)

    def hurry(self) -> None:
        """Cut a bot's pause short, unless another player is following the game too."""
        if self.seats == self.table.people - self.absent:
            self.table.hurry()

    def save(self, name: str) -> Path:
        """Copy the game to a title or a path. A game that is held goes on in that file."""
        self.require("save")
        file, path = self.table.log.file, named_path(name)
        if self.held:
            file.move_to(path)
            self.table.retry()
        else:
            file.copy_to(path)
        return path

    def retry(self) -> None:
        if self.held:
            self.table.retry()

    async def close(self) -> None:
        self.table.unsubscribe(self._hear)
        if self.is_owner and not self._closed:
            self._closed = True
            await self.table.close()
        elif self in self.table.places:
            self.table.leave(self)

    @property
    def _name(self) -> str:
        names = self.history.setup.names
        return names[min(self.seats)] if self.seats else watcher_label(self.person.name)

    def _hear(self, update: Update) -> None:
        match update:
            case Resaved(text=text):
                self.publish(Notice(text if self.is_owner else RESAVED))
            case SaveFailed() if not self.is_owner:
                self.publish(Notice(NOT_SAVED))
            case _:
                self.publish(update)
