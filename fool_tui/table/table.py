"""A game in this process: its bots, its chat, who is present, and a save that has failed."""

import asyncio
import contextlib
from collections.abc import Iterable
from typing import Protocol

from engine import History, Question, Refusal, State, make_bot
from engine.refusals import pending
from fool_tui.storage.recording import Recording
from fool_tui.table.chat import Person, new_chat
from fool_tui.table.log import Log
from fool_tui.table.pace import PACES, Pace
from fool_tui.table.tasks import in_thread, spawn
from fool_tui.table.updates import (
    Appended,
    Changed,
    Notice,
    Publisher,
    Rewound,
    Said,
    SaveFailed,
    Stopped,
    Update,
)
from fool_tui.words.phrases import listed


class Viewer(Protocol):
    """What a table needs to know of a `Place`."""

    person: Person
    pace: Pace
    is_owner: bool

    @property
    def seats(self) -> frozenset[int]: ...


class Table(Publisher):
    """A `shared` table is open to other terminals, so it has chat and no take-backs."""

    def __init__(
        self, log: Log, *, shared: bool, hints: bool = True, chat: Iterable[Said] = ()
    ) -> None:
        super().__init__()
        self.log, self.shared, self.hints = log, shared, hints
        self.chat = new_chat(chat)
        self.places: list[Viewer] = []
        self.pace = PACES["instant"]  # for bots, while no player is here
        self.held: str | None = None  # why the last record could not be saved
        self.stopped: str | None = None  # why nothing more will happen, though nobody has won
        self.people: frozenset[int] = frozenset()  # the seats that no bot has
        self.absent: frozenset[int] = frozenset()
        self._running = False
        self._votes: dict[int, set[int]] = {}  # for each absent seat, who would give it to a bot
        self._bot: tuple[State, asyncio.Task[None]] | None = None
        self._hurried = asyncio.Event()
        self._review()
        log.subscribe(self._hear)

    @property
    def recording(self) -> Recording:
        return self.log.file.recording

    @property
    def history(self) -> History:
        return self.recording.history

    @property
    def open_question(self) -> Question | None:
        """The pending question, unless it can't be answered just now."""
        return None if self.log.busy or self.held or self.stopped else self.history.state.question

    @property
    def seated_here(self) -> frozenset[int]:
        return frozenset(seat for place in self.places for seat in place.seats)

    @property
    def awaited(self) -> frozenset[int]:
        """The seats that the game can't go on without."""
        question, late = self.history.state.question, self.log.elsewhere.holding_up
        if late and self.log.busy:
            return late
        return late | {question.seat} if question else late

    def start(self) -> None:
        if not self._running:
            self._running = True
            self.log.start()
            self._review()

    def arrive(self, place: Viewer) -> None:
        self.places.append(place)
        self._hear(Changed())

    def leave(self, place: Viewer) -> None:
        self.places.remove(place)
        self._hear(Changed())

    def vote(self, voter: str, seats: frozenset[int], absent: int) -> None:
        """Count a vote to give an absent seat to a bot. It needs everyone who plays here."""
        names, votes = self.history.setup.names, self._votes.setdefault(absent, set())
        if seats <= votes:
            return
        votes |= seats
        if others := [names[seat] for seat in sorted(self.seated_here - votes)]:
            wish = f"{voter} would let a bot play for {names[absent]}"
            self.publish(Notice(f"{wish}; {listed(others)} must agree."))
        else:
            self.log.hand_over(absent)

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
            case Appended() | Rewound():
                self.held = None
        self._review(after_event=isinstance(update, Appended))
        self.publish(update)

    def _review(self, after_event: bool = False) -> None:
        """Work out who plays and who is here, and set a bot going if one is asked."""
        recording, state = self.recording, self.history.state
        seats = range(len(state.pawns))
        self.people = frozenset(seat for seat in seats if recording.bot_level(seat) is None)
        absent = self.people - self.seated_here - self.log.elsewhere.present
        self._note_absent(absent if state.question else frozenset())

        question = self.open_question if self._running and self.log.plays_bots else None
        level = question and recording.bot_level(question.seat)
        if self._bot and not (level and self._bot[0] is state):
            self._bot[1].cancel()
            self._bot = None
        if level and not self._bot:
            pace = self._slowest_pace()
            pause = pace.pause_after(self.history.steps[-1]) if after_event else pace.beat
            self._hurried.clear()
            self._bot = state, spawn(self._play_bot(state, level, pause))

    def _note_absent(self, absent: frozenset[int]) -> None:
        before, self.absent = self.absent, absent
        if (before ^ absent) & self.people:
            self._votes.clear()  # someone whose line has dropped has not agreed
        if self._running and self.history.state.question:
            for seat in sorted((before ^ absent) & self.people):
                news = "is away" if seat in absent else "is back"
                self.publish(Notice(f"{self.history.setup.names[seat]} {news}."))

    def _slowest_pace(self) -> Pace:
        """Bots wait for the players. A guest who only watches can't slow a game down."""
        paces = (place.pace for place in self.places if place.seats or place.is_owner)
        return max(paces, default=self.pace)

    async def _play_bot(self, state: State, level: str, pause: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(pause):
                await self._hurried.wait()
        option = None
        if pending(state).options:  # in a thread, because the first decision may solve the board
            option = await in_thread(make_bot(level).decide, state, self.log.chance())
        self._bot = None
        try:
            self.log.answer(option)
        except Refusal as limit:
            self._hear(Stopped(str(limit)))
