"""One terminal's view of a table: its seats, and what it may do."""

import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path

from engine import History, Question, Refusal
from fool_tui.storage.recording import Recording
from fool_tui.storage.titles import named_path
from fool_tui.table.actions import Controls
from fool_tui.table.answers import Answer
from fool_tui.table.chat import Person, watcher_label
from fool_tui.table.clock import in_words
from fool_tui.table.roster import Roster
from fool_tui.table.table import MISSES, Table
from fool_tui.table.tasks import listen
from fool_tui.table.updates import Appended, Notice, Resaved, Said, SaveFailed, Update

# The causes name paths on the server, so only its log gets those.
RESAVED = "The game's file on the server was removed or changed, so it has been saved again."
NOT_SAVED = "The server can't save the game just now. Nothing is lost; it will try again."
_TOO_LATE = 1.5  # seconds after a timeout in which a key is taken to have come too late


class Place(Controls):
    """At home one place has every person's seat. On a server, many places share a table.

    The owner's place runs on the machine that keeps the file, and closes the table as it leaves.
    """

    def __init__(
        self,
        table: Table,
        person: Person,
        seats: Iterable[int],
        *,
        is_owner: bool = True,
        rematch: Callable[["Place", bool], Awaitable[Controls | Roster]] | None = None,
    ) -> None:
        super().__init__()
        self.table, self.person, self.is_owner = table, person, is_owner
        self.claimed = frozenset(seats)  # whether or not a bot plays them now
        self.pace = table.pace  # bots wait for it, so that people can follow
        self.shared = table.shared  # whether other terminals take part
        self.hints = table.hints  # whether winning chances may be shown during play
        self._rematch = rematch
        self._timed_out_at: float | None = None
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
        return self.claimed & self.table.people

    @property
    def manual_dice(self) -> bool:
        return self.recording.header.dice == "manual"

    @property
    def my_question(self) -> Question | None:
        """The pending question, if it is for this terminal to answer now."""
        question = self.table.open_question
        return question if question and question.seat in self.seats - self.idle else None

    @property
    def absent(self) -> frozenset[int]:
        return self.table.absent - self.seats

    @property
    def awaited(self) -> frozenset[int]:
        return self.table.awaited

    @property
    def watchers(self) -> tuple[str, ...]:
        guests = (place for place in self.table.places if not place.claimed and not place.is_owner)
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

    @property
    def over(self) -> bool:
        return self.recording.outcome is not None

    @property
    def idle(self) -> frozenset[int]:
        """The people whose turns don't wait for them."""
        return self.table.idle

    @property
    def time_left(self) -> float | None:
        """Seconds until a bot answers for the player who is asked, while a clock is running."""
        clock = self.table.clock
        left = clock.left if clock.running else None
        return left and min(left, clock.allowed or 0)

    @property
    def just_timed_out(self) -> bool:
        """Whether a key pressed now was probably meant for a question that has just closed."""
        return self._timed_out_at is not None and time.monotonic() - self._timed_out_at < _TOO_LATE

    @property
    def win_offered(self) -> bool:
        """Whether the game waits for `take_win` or `play_on` from here."""
        return self.table.win_offered in self.seats and not self.table.log.busy

    @property
    def replaceable(self) -> frozenset[int]:
        """The seats that a bot may take: absent ones, or at a shared keyboard anyone's."""
        return self.absent | (self.seats if len(self.seats) > 1 else frozenset())

    def refusal(self, action: str) -> str | None:
        return self._own_refusal(action) or self.table.log.refusal(action)

    def _own_refusal(self, action: str) -> str | None:
        match action:
            case "name" | "sit" | "add_bot" | "free" | "invite" | "set" | "start":
                return "that can't be done after the game has begun"
            case "say":
                return None if self.shared else "there is no chat at this table"
            case "save" | "retry" if not self.is_owner:
                return "the server keeps this game"
            case "retry":
                return None if self.held else "the game is saved already"
            case "rematch":
                return None if self.over and self._rematch else "there is no rematch yet"
            case "take_back" if self.shared:
                return "nothing can be taken back in a network game"
            case "take_back" if not self.recording.header.take_backs:
                return "this table has turned take-backs off"
            case "take_back" if not self.over or self.history.state.winner is not None:
                return None
            case "save" | "quit" | "find":
                return None
            case _ if self.over or self.stopped:
                return self.stopped or "the game is over"
            case "come_back" if not self._unattended:
                return "no bot is playing for you"
            case "resign" if not self._entitled:
                return "you have no seat to give up"
            case "hand_over" | "go_on" if not self.seats:
                return "only the players can decide that"
            case "hand_over" if not self.replaceable:
                return "nobody is absent at this table"
            case "go_on" if self._staller is None:
                return "nobody is keeping you waiting"
            case "take_win" if self.table.last_standing not in self.seats:
                return "you can take the win only when all the others have resigned"
            case "play_on" if not self.win_offered:
                return "the game is going on already"
        return None

    def start(self) -> None:
        """Sit down, and let bots and peers play. Call it on the event loop."""
        if self not in self.table.places:
            self.table.arrive(self)
            listen(self.table.subscribe, self._hear)
            self.table.start()

    def answer(self, answer: Answer = None) -> None:
        """Answer `my_question`. The event arrives as an `Appended` update, now or later."""
        if (question := self.table.question) is None:
            raise Refusal("the game is over")
        if question.seat not in self.seats:
            raise Refusal(f"it is for {self.history.setup.names[question.seat]} to answer")
        if self.win_offered:
            raise Refusal("first take the win, or say that you will play on")
        if not self.table.open_question:
            raise Refusal(self.stopped or "you have answered, and that is still being recorded")
        if question.dice and self.manual_dice and answer is None:
            raise Refusal("type the faces")
        if isinstance(answer, tuple) and not self.manual_dice:
            raise Refusal("the computer throws the dice, so faces can't be given")
        self.table.answer(answer)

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
        """Agree that a bot takes a seat. It does once all who remain agree."""
        if seat in self.table.people:  # or else it is done already
            self.require("hand_over")
            if seat not in self.replaceable:
                raise Refusal("only an absent player's seat can go to a bot")
            self._check_patience(seat, self.table.absence_patience)
            self.table.vote("hand_over", seat, self._name, self.seats)

    def go_on(self) -> None:
        """Agree to go on without the player who is asked. It works as a timeout once all do."""
        self.require("go_on")
        if (seat := self._staller) is not None:
            self._check_patience(seat, self.table.patience)
            self.table.vote("go_on", seat, self._name, self.seats)

    def come_back(self) -> None:
        """Take back the seats that a stand-in or the clock has been playing."""
        self.require("come_back")
        self._timed_out_at = time.monotonic()  # this key, pressed twice, must answer nothing
        for seat in sorted(self.claimed & self.recording.standing_in):
            self.table.log.change_seat(seat, "returned")
        self.table.wake(self.claimed)

    def touch(self) -> bool:
        """Call on any key. Returns whether that brought the player back.

        At a shared keyboard nobody can tell whose key it was, so `come_back` must be asked for.
        """
        if returns := len(self.claimed) == 1 and self.can("come_back"):
            self.come_back()
        return returns

    def resign(self, seat: int | None = None) -> None:
        """Give a seat to a bot for good. By default it is the only one here, or the one asked."""
        if seat in (self.recording.resigned | self.table.log.resigning) & self.claimed:
            return  # it was confirmed twice
        self.require("resign")
        if seat is None:
            seat = self.resigning
        if seat not in self._entitled:
            raise Refusal("name the player here who resigns")
        self.table.log.change_seat(seat, "resigned")

    @property
    def resigning(self) -> int | None:
        """The seat that resigns if none is named."""
        seats = self._entitled if len(self._entitled) == 1 else self._entitled & self.awaited
        return min(seats, default=None)

    def take_win(self) -> None:
        self.require("take_win")
        self.table.log.change_seat(min(self.seats), "took_win")

    def play_on(self) -> None:
        self.require("play_on")
        self.table.play_on()

    async def rematch(self, change: bool = False) -> Controls | Roster:
        """Ask for the next game, and then close this place.

        It gives that game's place, or a room in which to wait for the others. To `change` the game
        first, it gives a room that waits to be started or, at home, a roster to edit.
        """
        self.require("rematch")
        assert self._rematch
        return await self._rematch(self, change)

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
        return names[min(self.claimed)] if self.claimed else watcher_label(self.person.name)

    @property
    def _entitled(self) -> frozenset[int]:
        return self.seats - self.table.log.resigning | self.claimed & self.recording.standing_in

    @property
    def _unattended(self) -> frozenset[int]:
        return self.claimed & (self.recording.standing_in | self.idle)

    @property
    def _staller(self) -> int | None:
        """The person who is asked, if someone else here could be waiting for them."""
        question = self.table.question
        if question and question.seat in self.table.people and self.table.win_offered is None:
            return question.seat if self.seats - {question.seat} else None
        return None

    def _check_patience(self, seat: int, seconds: float) -> None:
        waited = max(self.table.clock.waited, 0) if seat in self.awaited else 0
        if waited < seconds:
            name = self.history.setup.names[seat]
            left = in_words(seconds - waited)
            raise Refusal(f"{name} has {in_words(seconds)} to answer; try again in {left}")

    def _hear(self, update: Update) -> None:
        match update:
            case Appended(number=number, step=step) if number in self.recording.timed_out:
                if (
                    step.event
                    and step.event.seat in self.seats
                    and self.table.misses(step.event.seat) <= MISSES
                ):
                    self._timed_out_at = time.monotonic()
                self.publish(update)
            case Notice(seat=int(seat)) if seat not in self.seats:
                pass
            case Resaved(text=text):
                self.publish(Notice(text if self.is_owner else RESAVED))
            case SaveFailed() if not self.is_owner:
                self.publish(Notice(NOT_SAVED))
            case _:
                self.publish(update)
