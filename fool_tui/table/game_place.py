"""One person's place at a game: what they see of the table, and what they may do there."""

import time
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from engine import Refusal
from engine.errors import quote
from engine.text import is_control
from fool_tui.storage.errors import SaveError
from fool_tui.storage.paths import shell_word
from fool_tui.storage.titles import named_path
from fool_tui.table import commands as c
from fool_tui.table.answers import parse_answer
from fool_tui.table.chat import Person, new_chat, watcher_label
from fool_tui.table.clock import in_words
from fool_tui.table.place import Place, Response
from fool_tui.table.roster import Roster, seat_named
from fool_tui.table.table import MISSES, Table
from fool_tui.table.updates import (
    Appended,
    Done,
    Farewell,
    Notice,
    Resaved,
    Said,
    Saved,
    SaveFailed,
    Shared,
    Update,
)
from fool_tui.table.views import GameView

# The causes name paths on the server, so only its log gets those.
RESAVED = "The game's file on the server was removed or changed, so it has been saved again."
NOT_SAVED = "The server can't save the game just now. Nothing is lost; it will try again."

NextGame = Callable[["GamePlace", bool], Awaitable[Place[Any] | Roster]]


class GamePlace(Place[GameView]):
    """At home one place has every person's seat. On a server, many places share a table.

    The owner's place runs on the machine that keeps the file, and closes the table as it leaves.
    """

    kinds = c.GAME_COMMANDS
    not_here = "that can't be done after the game has begun"
    # Gives the table's links, after replacing them if it is told to.
    share: Callable[[bool], tuple[str, ...]] | None = None

    def __init__(
        self,
        table: Table,
        person: Person,
        seats: Iterable[int],
        *,
        is_owner: bool = True,
        rematch: NextGame | None = None,
    ) -> None:
        super().__init__()
        self.table, self.person, self.is_owner = table, person, is_owner
        self.claimed = frozenset(seats)  # whether or not a bot plays them now
        self.pace = table.pace
        # A watcher hears only what is said while the players know of them.
        self.chat = table.chat if self.claimed or is_owner else new_chat()
        self._rematch = rematch
        self._interrupted_at: float | None = None
        self._closed = False

    @property
    def seats(self) -> frozenset[int]:
        """The seats that are answered for here. A watcher has none."""
        return self.claimed & self.table.people

    def view(self) -> GameView:
        table, clock, now = self.table, self.table.clock, time.monotonic()
        question, staller = table.open_question, self._staller
        is_timed = clock.running and clock.allowed is not None
        go_on_in = 0 if staller is None else self._time_to_wait(staller, table.patience)
        return GameView(
            commands=self._commands(),
            chat=tuple(self.chat),
            links=self.share(False) if self.share else (),
            recording=table.recording,
            claimed=self.claimed,
            seats=self.seats,
            question=question if question and question.seat in self.seats - table.idle else None,
            awaited=table.awaited,
            absent=self._absent,
            idle=table.idle,
            win_offered=table.win_offered,
            replaceable=self._replaceable,
            resignable=self._resignable,
            watchers=table.watchers,
            shared=table.shared,
            pace=table.slowest_pace,
            hints=table.hints,
            about=tuple(table.log.invitation),
            path=table.log.file.path if self.is_owner else None,
            held=self._held,
            stopped=table.stopped,
            is_followed=table.is_followed,
            others_here=any(place is not self for place in table.places),
            deadline=now + (clock.left or 0) if is_timed else None,
            allowed=clock.allowed,
            go_on_at=now + go_on_in if go_on_in and clock.running else None,
            interrupted_at=self._interrupted_at,
        )

    def start(self) -> None:
        """Sit down, and let bots and peers play."""
        if self not in self.table.places:
            self.sit_down()
            self.table.start()

    def sit_down(self) -> None:
        self.table.arrive(self)
        self.table.listen(self._hear)

    async def do(self, command: c.Command) -> Response:
        """A command that has come twice, or that events have overtaken, is no error."""
        table, names = self.table, self.table.history.setup.names
        match command:
            case c.Answer(event=int(event)) if event <= table.history.count:
                return Done(f"That answer for event {event} came too late.")
            case c.HandOver(player=name) if name and seat_named(names, name) not in table.people:
                return None
            case c.Resign(player=name) if name and seat_named(names, name) in self._resigned:
                return None
        return await super().do(command)

    async def close(self) -> None:
        self.table.unsubscribe(self._hear)
        if self.is_owner and not self._closed:
            self._closed = True
            await self.table.close()
        elif self in self.table.places:
            self.table.leave(self)

    def _refusal(self, kind: c.CommandType) -> str | None:
        table = self.table
        is_over = table.question is None
        match kind:
            case c.Say:
                return None if table.shared else "there is no chat at this table"
            case c.Save | c.Retry if not self.is_owner:
                return "the server keeps this game"
            case c.Save if table.recording.header.daily and not is_over and not self._held:
                return "a daily journey has one try, so it can be copied only once it is over"
            case c.Share:
                return None if self.share else "you have no link to this table"
            case c.Retry:
                return None if self._held else "the game is saved already"
            case c.Rematch:
                return None if is_over and self._rematch else "there is no rematch yet"
            case c.TakeBack if table.shared:
                return "nothing can be taken back in a network game"
            case c.TakeBack if not table.recording.header.take_backs:
                return "this table has turned take-backs off"
            case c.TakeBack if not is_over or table.history.state.winner is not None:
                return None
            case c.Save | c.Quit | c.Find | c.Hurry:
                pass
            case _ if is_over or table.stopped:
                return table.stopped or "the game is over"
            case c.Answer:
                return self._why_no_answer()
            case c.ComeBack if not self.claimed & (table.recording.standing_in | table.idle):
                return "no bot is playing for you"
            case c.Resign if not self._resignable:
                return "you have no seat to give up"
            case c.HandOver | c.GoOn if not self.seats:
                return "only the players can decide that"
            case c.HandOver if not self._replaceable:
                return "nobody is absent at this table"
            case c.HandOver:
                waits = [self._why_too_soon(s, table.absence_patience) for s in self._replaceable]
                return waits[0] if all(waits) else None
            case c.GoOn:
                if (seat := self._staller) is None:
                    return "nobody is keeping you waiting"
                return self._why_too_soon(seat, table.patience) or table.log.refusal(kind)
            case c.TakeWin if table.last_standing not in self.seats:
                return "you can take the win only when all the others have resigned"
            case c.PlayOn if table.win_offered not in self.seats or table.log.busy:
                return "the game is going on already"
        return table.log.refusal(kind)

    async def _carry_out(self, command: c.Command) -> Response:
        table, log = self.table, self.table.log
        match command:
            case c.Answer():
                self._answer(command)
            case c.TakeBack():
                self._take_back()
            case c.Say(text=text):
                log.say(self.person.says(text, self._name))
            case c.HandOver(player=name):
                self._hand_over(self._seat(name, self._absent))
            case c.GoOn() if (seat := self._staller) is not None:
                log.signal("go_on")
                table.vote("go_on", seat, self._name, self.seats)
            case c.ComeBack():
                self._interrupted_at = time.monotonic()  # this key, twice, must answer nothing
                for seat in sorted(self.claimed & table.recording.standing_in):
                    log.change_seat(seat, "returned")
                table.wake(self.claimed)
            case c.Resign(player=name):
                seats = self._resignable
                seat = self._seat(name, seats if len(seats) == 1 else seats & table.awaited)
                if seat not in seats:
                    raise Refusal("name the player here who resigns")
                log.change_seat(seat, "resigned")
            case c.TakeWin():
                log.change_seat(min(self.seats), "took_win")
            case c.PlayOn():
                table.play_on()
            case c.Find(address=address):
                if not self._absent:
                    raise Refusal("nobody is away")
                log.find(address)
            case c.Save(file=name):
                return self._save(name)
            case c.Retry():
                table.retry()
            case c.Hurry() if self.seats == table.people - self._absent:
                table.hurry()
            case c.Rematch(change=change) if self._rematch:
                return await self._rematch(self, change)
            case c.Share() if self.share:
                return Shared(self.share(command.renews)[0])
            case c.Quit() if table.question:
                return self._farewell()
        return None

    def _why_no_answer(self) -> str | None:
        table = self.table
        if (question := table.question) and question.seat not in self.seats:
            return f"it is for {table.history.setup.names[question.seat]} to answer"
        if table.win_offered in self.seats and not table.log.busy:
            return "first take the win, or say that you will play on"
        if not table.open_question:
            return "you have answered, and that is still being recorded"
        return None

    def _answer(self, answer: c.Answer) -> None:
        """The event arrives as an `Appended` update, now or later."""
        table, given = self.table, answer.given
        if answer.event != (wanted := table.history.count + 1) or not table.question:
            raise Refusal(f'"event" must be {wanted}, the "next_event" of the open question')
        text = " ".join(map(str, given)) if isinstance(given, tuple) else str(given or "")
        table.answer(parse_answer(text, table.question, table.recording.header.dice == "manual"))

    def _take_back(self) -> None:
        """Undo a person's last throw or choice, and whatever bots did after it."""
        for number, event in reversed(list(enumerate(self.table.history.events))):
            if event.seat in self.seats:
                return self.table.log.take_back(number)
        raise Refusal("there is nothing to take back")

    def _hand_over(self, seat: int) -> None:
        """Agree that a bot takes a seat. It does once all who remain agree."""
        if seat not in self._replaceable:
            raise Refusal("only an absent player's seat can go to a bot")
        if reason := self._why_too_soon(seat, self.table.absence_patience):
            raise Refusal(reason)
        self.table.vote("hand_over", seat, self._name, self.seats)

    def _save(self, name: str) -> Saved:
        """Copy the game to a title or a path. A game that is held goes on in that file."""
        if not name or any(map(is_control, name)):
            raise Refusal(f"saving needs a file name, such as friday, not {quote(name)}")
        file, path, moved = self.table.log.file, named_path(name), bool(self._held)
        if moved:
            file.move_to(path)
            self.table.retry()
        else:
            file.copy_to(path)
        return Saved(str(path), moved)

    def _farewell(self) -> Farewell:
        """Say how to resume the game, after checking that its file still holds it."""
        file = self.table.log.file
        if not self.is_owner:
            return Farewell("The game is saved.")
        try:
            file.restore()
        except SaveError as error:
            return Farewell(f"The game is not saved: {error}.")
        saved = file.take_notice() or "The game is saved."
        return Farewell(saved, f"fool resume {shell_word(file.path)}")

    def _seat(self, name: str, likely: frozenset[int]) -> int:
        """The seat of that name or, with no name, the likely seat if there is just one."""
        if not name and len(likely) == 1:
            return min(likely)
        return seat_named(self.table.history.setup.names, name)

    @property
    def _name(self) -> str:
        names = self.table.history.setup.names
        return names[min(self.claimed)] if self.claimed else watcher_label(self.person.name)

    @property
    def _held(self) -> str | None:
        return self.table.held if self.is_owner else None

    @property
    def _absent(self) -> frozenset[int]:
        return self.table.absent - self.seats

    @property
    def _replaceable(self) -> frozenset[int]:
        """The absent or, at a shared keyboard, anyone."""
        return self._absent | (self.seats if len(self.seats) > 1 else frozenset())

    @property
    def _resigned(self) -> frozenset[int]:
        return self.claimed & (self.table.recording.resigned | self.table.log.elsewhere.resigning)

    @property
    def _resignable(self) -> frozenset[int]:
        standing_in = self.claimed & self.table.recording.standing_in
        return (self.seats - self.table.log.elsewhere.resigning) | standing_in

    @property
    def _staller(self) -> int | None:
        """The person who is asked, if someone else here could be waiting for them."""
        question = self.table.question
        if question and question.seat in self.table.people and self.table.win_offered is None:
            return question.seat if self.seats - {question.seat} else None
        return None

    def _time_to_wait(self, seat: int, patience: float) -> float:
        waited = self.table.clock.waited if seat in self.table.awaited else 0
        return max(patience - waited, 0) if patience else 0

    def _why_too_soon(self, seat: int, patience: float) -> str | None:
        if not (left := self._time_to_wait(seat, patience)):
            return None
        name, left = self.table.history.setup.names[seat], min(left, patience)
        return f"{name} has {in_words(patience)} to answer; try again in {in_words(left)}"

    def _hear(self, update: Update) -> None:
        match update:
            case Appended(number=number, step=step) if number in self.table.recording.timed_out:
                seat = step.event.seat if step.event else None
                if seat is not None and seat in self.seats and self.table.misses[seat] <= MISSES:
                    self._interrupted_at = time.monotonic()
            case Said() if self.chat is not self.table.chat:
                self.chat.append(update)
            case Notice(seat=int(seat)) if seat not in self.seats:
                return
            case Resaved(text=text):
                update = Notice(text if self.is_owner else RESAVED)
            case SaveFailed() if not self.is_owner:
                update = Notice(NOT_SAVED)
        self.publish(update)
