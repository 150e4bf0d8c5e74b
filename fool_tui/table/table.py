"""A game in this process: its bots and clock, its chat, who is present, and a save that failed."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, Protocol

from engine import History, Question, Refusal, State, make_bot
from engine.refusals import pending
from engine.setup import DEFAULT_LEVEL
from fool_tui.storage.recording import Recording
from fool_tui.table.answers import Answer
from fool_tui.table.chat import Person, new_chat
from fool_tui.table.clock import LONG_CLOCK, PATIENCE, TurnClock, in_words
from fool_tui.table.log import Log
from fool_tui.table.pace import PACES, Pace
from fool_tui.table.tasks import in_thread, spawn, wait_at_most
from fool_tui.table.updates import (
    Appended,
    Changed,
    Notice,
    Publisher,
    Rewound,
    Said,
    SaveFailed,
    Signalled,
    Stopped,
    Update,
)
from fool_tui.words.phrases import listed

MISSES = 2  # timeouts in a row, after which a player's turns don't wait
_IDLE_PAUSE = 0.25  # the shortest such turn, so that the player has time to press a key

Motion = Literal["hand_over", "go_on"]
_WISHES = {"hand_over": "{} would let a bot play for {}", "go_on": "{} would go on without {}"}


class Viewer(Protocol):
    """What a table needs to know of a `GamePlace`."""

    person: Person
    pace: Pace
    is_owner: bool
    claimed: frozenset[int]

    @property
    def seats(self) -> frozenset[int]: ...


class OwnAnswer(NamedTuple):
    """An answer that the table will give by itself, unless the game moves on first."""

    question: int  # how many questions there have been
    why: Literal["bot", "idle", "clock"]
    allowed: float | None = None  # the clock's time for it


class Table(Publisher):
    """A `shared` table is open to other terminals, so it has chat and no take-backs."""

    def __init__(
        self, log: Log, *, shared: bool, hints: bool = True, chat: Iterable[Said] = ()
    ) -> None:
        super().__init__()
        self.log, self.shared = log, shared
        self.hints = hints and not self.recording.header.daily
        self.chat = new_chat(chat)
        self.places: list[Viewer] = []
        self.pace = PACES["instant"]  # for bots, while no player is here
        self.clock = TurnClock(self.recording.header.clock)
        self.patience: float = PATIENCE  # seconds before the others may go on without a player
        self.absence_patience: float = 0  # and before they may give an absent one's seat away
        # What is done once they agree to that. A server warns the player first.
        self.hand_over: Callable[[int], None] = lambda seat: log.change_seat(seat, "stand_in")
        self.held: str | None = None  # why the last record could not be saved
        self.stopped: str | None = None  # why nothing more will happen, though nobody has won
        self.is_followed = False  # by a rematch that did not wait for anyone
        self.people: frozenset[int] = frozenset()  # the seats that no bot has
        self.absent: frozenset[int] = frozenset()
        self.misses: Counter[int] = Counter()  # by seat, the timeouts in a row
        self._running = self._plays_on = False
        self._votes: dict[tuple[Motion, int], set[int]] = {}
        self._asked: tuple[State, bool] | None = None  # the position, and whether it waits
        self._questions = 0
        self._planned: tuple[OwnAnswer, asyncio.Task[None]] | None = None
        self._hurried = asyncio.Event()
        for number in range(min(self.recording.timed_out, default=0), self.history.count + 1):
            self._count_miss(number)
        self._review()
        log.subscribe(self._hear)

    @property
    def slowest_pace(self) -> Pace:
        """The one that bots keep to. A guest who only watches can't slow a game down."""
        paces = (place.pace for place in self.places if place.claimed or place.is_owner)
        return max(paces, default=self.pace)

    @property
    def recording(self) -> Recording:
        return self.log.file.recording

    @property
    def history(self) -> History:
        return self.recording.history

    @property
    def question(self) -> Question | None:
        """The pending question, until the game has an outcome."""
        return None if self.recording.outcome else self.history.state.question

    @property
    def open_question(self) -> Question | None:
        """The pending question, unless it can't be answered just now."""
        closed = self.log.busy or self.held or self.stopped or self.win_offered is not None
        return None if closed else self.question

    @property
    def seated_here(self) -> frozenset[int]:
        return frozenset(seat for place in self.places for seat in place.seats)

    @property
    def watchers(self) -> tuple[str, ...]:
        guests = (place for place in self.places if not place.claimed and not place.is_owner)
        return (*(place.person.name for place in guests), *self.log.elsewhere.watchers)

    @property
    def idle(self) -> frozenset[int]:
        """The people whose turns don't wait, because their time has run out twice in a row."""
        return self.people.intersection(s for s, count in self.misses.items() if count >= MISSES)

    @property
    def awaited(self) -> frozenset[int]:
        """The seats that the game can't go on without."""
        question, late = self.question, self.log.elsewhere.holding_up
        if (last := self.win_offered) is not None:
            return frozenset([last])
        if late and self.log.busy:
            return late
        return late | {question.seat} if question else late

    @property
    def last_standing(self) -> int | None:
        """The one person who is left when all the others have resigned."""
        if not (resigned := self.recording.resigned) or not self.question:
            return None
        players = enumerate(self.history.setup.players)
        left = [seat for seat, player in players if not player.bot and seat not in resigned]
        return left[0] if len(left) == 1 and left[0] in self.people else None

    @property
    def win_offered(self) -> int | None:
        """The seat that the game waits for, to take the win or to play on."""
        return None if self._plays_on else self.last_standing

    def start(self) -> None:
        if not self._running:
            self._running = True
            self.log.start()
            self._review()

    def arrive(self, place: Viewer) -> None:
        if not place.claimed and not place.is_owner:
            self.publish(Notice(f"{place.person.name} is watching."))
        self.places.append(place)
        self.wake(place.seats)

    def leave(self, place: Viewer) -> None:
        self.places.remove(place)
        self._hear(Changed())

    def answer(self, answer: Answer, timed_out: bool = False) -> None:
        self.log.answer(answer, timed_out)
        self._review()

    def wake(self, seats: Iterable[int]) -> None:
        if sum(self.misses.pop(seat, 0) for seat in seats):
            self.log.signal("come_back")
        self._hear(Changed())

    def play_on(self) -> None:
        self._plays_on = True
        self._hear(Changed())

    def vote(self, motion: Motion, seat: int, voter: str, seats: frozenset[int]) -> None:
        """Carry a motion once all present agree. A LAN log gathers remote hand-over votes."""
        names, votes = self.history.setup.names, self._votes.setdefault((motion, seat), set())
        if seats <= votes:
            return
        votes |= seats
        elsewhere = self.log.elsewhere
        present = self.seated_here | (elsewhere.present if motion == "go_on" else set())
        if others := sorted(present - self.idle - elsewhere.resigning - votes - {seat}):
            wish = _WISHES[motion].format(voter, names[seat])
            self.publish(Notice(f"{wish}; {listed([names[each] for each in others])} must agree."))
            return
        del self._votes[motion, seat]
        if motion == "hand_over":
            self.hand_over(seat)
            return
        self.clock.cut_short(self.patience)
        left = in_words(self.clock.left or 0)
        self._hear(Notice(f"The others want to go on. {names[seat]} has {left} to answer."))

    def hurry(self) -> None:
        """Cut a bot's pause short."""
        self._hurried.set()

    def retry(self) -> None:
        self.held = None
        self.log.retry()
        self._hear(Changed())

    async def close(self) -> None:
        self._running = False
        self._review()
        await self.log.close()

    def _hear(self, update: Update) -> None:
        match update:
            case Said():
                self.chat.append(update)
            case SaveFailed(text=text):
                self.held = text
            case Stopped(text=text):
                self.stopped = text
            case Rewound():
                self.held = None
                self.misses.clear()
            case Appended(number=number):
                self.held = None
                self._tell_miss(number)
                self._plays_on |= self.last_standing is not None  # at another program, perhaps
            case Signalled():
                self._take_signal(update)
                update = Changed()
        self._review(after_event=isinstance(update, Appended))
        self.publish(update)

    def _take_signal(self, signal: Signalled) -> None:
        voter, question = signal.seat, self.question
        others = self.people - {voter} if voter in self.people else set()
        if signal.what == "come_back":
            self.misses.pop(voter, None)
        elif question and question.seat in others and signal.events == self.history.count:
            name = self.history.setup.names[voter]
            self.vote("go_on", question.seat, name, frozenset([voter]))

    def _count_miss(self, number: int) -> None:
        if event := self.history.steps[number].event:
            missed = number in self.recording.timed_out
            self.misses[event.seat] = self.misses[event.seat] + 1 if missed else 0

    def _tell_miss(self, number: int) -> None:
        self._count_miss(number)
        event = self.history.steps[number].event
        if event and 0 < (misses := self.misses[event.seat]) <= MISSES:
            name = self.history.setup.names[event.seat]
            text = f"Time ran out, so a bot answered for {name}."
            if misses == MISSES:
                text += f" Now {name}'s turns won't wait until they come back."
            self.publish(Notice(text))

    def _review(self, after_event: bool = False) -> None:
        """Work out who plays and who is here, keep the clock, and plan the table's own answer."""
        recording, state = self.recording, self.history.state
        seats = range(len(state.pawns))
        self.people = frozenset(seat for seat in seats if recording.bot_level(seat) is None)
        absent = self.people - self.seated_here - self.log.elsewhere.present
        self._note_absent(absent if self.question else frozenset())
        self.log.note_idle(self.idle)

        pace = self.slowest_pace
        pause = pace.pause_after(self.history.steps[-1]) if after_event else pace.beat
        waits = bool(state.question and state.question.seat in self.people - self.idle)
        if not self._asked or self._asked[0] is not state or self._asked[1] != waits:
            self._asked, self._questions = (state, waits), self._questions + 1
            self._votes = {key: votes for key, votes in self._votes.items() if key[0] != "go_on"}
            self.clock.restart(-pause if after_event else 0)

        plan = self._plan(waits)
        if self._planned and self._planned[0] != plan:
            self._planned[1].cancel()
            self._planned = None
        if plan and not self._planned:
            self._hurried.clear()
            self._planned = plan, spawn(self._carry_out(plan, pause))

    def _plan(self, waits: bool) -> OwnAnswer | None:
        question, clock = self.open_question if self._running else None, self.clock
        attended = any(place.claimed or place.is_owner for place in self.places)
        is_short = clock.limit is not None and clock.limit < LONG_CLOCK
        held_up = self.log.elsewhere.holding_up or (is_short and not attended)
        clock.run(bool(question and waits and not held_up))
        if not question or self.log.elsewhere.writes_next:
            return None
        if waits:
            is_timed = clock.running and clock.allowed is not None
            return OwnAnswer(self._questions, "clock", clock.allowed) if is_timed else None
        if not attended and not self.people - self.idle:
            return None  # nothing would stop the game before its end
        return OwnAnswer(self._questions, "idle" if question.seat in self.people else "bot")

    async def _carry_out(self, plan: OwnAnswer, pause: float) -> None:
        state = self.history.state
        question = pending(state)
        if plan.why == "clock":
            await self._run_down(question.seat)
        else:
            shortest = _IDLE_PAUSE if plan.why == "idle" else 0
            await wait_at_most(max(pause, shortest), self._hurried.wait())
        option = None
        if question.options:  # in a thread, because the first decision may solve the board
            bot = make_bot(self.recording.bot_level(question.seat) or DEFAULT_LEVEL)
            option = await in_thread(bot.decide, state, self.log.chance())
        self._planned = None
        try:
            self.answer(option, timed_out=plan.why != "bot")
        except Refusal as limit:
            self._hear(Stopped(str(limit)))

    async def _run_down(self, seat: int) -> None:
        clock = self.clock
        until_warning = (clock.left or 0) - clock.warning
        if clock.allowed == clock.limit and until_warning > 0:
            await asyncio.sleep(until_warning)
            name = self.history.setup.names[seat]
            self.publish(Notice(f"{name} has {in_words(clock.warning)} left to answer.", seat))
        await asyncio.sleep(clock.left or 0)

    def _note_absent(self, absent: frozenset[int]) -> None:
        changed, self.absent = (self.absent ^ absent) & self.people, absent
        if changed:
            self._votes.clear()  # someone whose line has dropped has not agreed
        for seat in sorted(changed) if self._running and self.question else ():
            news = "is away" if seat in absent else "is back"
            self.publish(Notice(f"{self.history.setup.names[seat]} {news}."))
