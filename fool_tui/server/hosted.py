"""A game on the server, and each connection's view of it."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine import Event, FoolError, Question, Refusal
from engine.setup import DEFAULT_LEVEL
from fool_tui.server.folder import Seating
from fool_tui.server.guest import Guest
from fool_tui.server.relay import Relay, in_thread, remember, spawn
from fool_tui.storage.errors import SaveError
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import pack_event, pack_hand_over
from fool_tui.table.base import Answer, Table
from fool_tui.table.chance import bot_event
from fool_tui.table.local import LocalTable
from fool_tui.table.pace import Pace
from fool_tui.table.updates import Appended, Changed, Notice, Stopped, Update

log = logging.getLogger(__name__)

RETRY_SECONDS = 5
# The cause names a path, so it goes to the log alone.
NOT_SAVED = "The server can't save the game just now. Nothing is lost; try again soon."


class HostedTable(LocalTable):
    """A local table whose bots think, and whose records are synced, off the event loop.

    It publishes Changed when the lobby has something new to show.
    """

    def __init__(self, file: GameFile, seating: Seating) -> None:
        super().__init__(file)
        self.seating = seating
        self.views: list[SeatView] = []
        # Both are asked for many times a frame.
        self.present: frozenset[int] = frozenset()
        self._people = super().seats
        self.last_visited = time.time()
        self.writing: asyncio.Task[None] | None = None
        self._votes: dict[int, set[int]] = {}  # for each absent seat, who would give it to a bot

    @property
    def seats(self) -> frozenset[int]:
        return self._people

    @property
    def absent(self) -> frozenset[int]:
        return self.seats - self.present

    def seats_of(self, guest: Guest) -> frozenset[int]:
        claims = self.seating.claims
        return frozenset(s for s in self.seats if s in claims and claims[s].code in guest.codes)

    def tell(self, update: Update) -> None:
        for view in list(self.views):
            view.publish(update)

    def arrive(self, view: "SeatView") -> None:
        returning = view.seats - self.present
        for seat in returning:
            self._votes.pop(seat, None)
        if returning and self.history.count:
            self.tell(Notice(f"{view.name} is back."))
        self.views.append(view)
        self._presence_changed()

    def leave(self, view: "SeatView") -> None:
        self.views.remove(view)
        self._presence_changed()
        if view.seats - self.present and self.history.state.question:
            self.tell(Notice(f"{view.name} has left the table."))

    def vote(self, view: "SeatView", seat: int) -> None:
        if not view.seats:
            raise Refusal("only the players can give a seat to a bot")
        if seat not in self.absent or self.history.state.question is None:
            raise Refusal("only an absent player's seat can go to a bot")
        votes = self._votes.setdefault(seat, set())
        if view.seats <= votes:
            return
        votes |= view.seats
        names = self.history.setup.names
        if others := ", ".join(names[other] for other in sorted(self.present - votes)):
            wish = f"{view.name} would let a bot play for {names[seat]}"
            self.tell(Notice(f"{wish}; {others} must agree."))
        self._count_votes()

    async def close(self) -> None:
        self._running = False
        if self.writing:
            await self.writing
        await super().close()

    def _presence_changed(self) -> None:
        self.present = frozenset(seat for view in self.views for seat in view.seats)
        self.last_visited = time.time()
        self.tell(Changed())
        self.publish(Changed())
        self._count_votes()

    def _count_votes(self) -> None:
        present = self.present
        for seat, votes in self._votes.items():
            if present and present <= votes and self.history.state.question:
                self._write(partial(pack_hand_over, seat, DEFAULT_LEVEL))

    def _cue_bot(self, delay: float) -> None:
        # The timer would otherwise keep alive the app of the guest who moved last.
        contextvars.Context().run(super()._cue_bot, delay)

    def _play(self, event: Event) -> None:
        self.history.preview(event)  # so that a refusal reaches the one who answered
        self._write(partial(pack_event, event))

    def _bot_plays(self, level: str) -> None:
        self._bot_timer = None
        state, chance = self.history.state, self._chance()
        self._write(lambda: pack_event(bot_event(state, level, chance)))

    def _write(self, make: Callable[[], Record]) -> None:
        """One record at a time. Bots and votes that come meanwhile are taken up after it."""
        if self._running and not self.writing:
            self.writing = spawn(self._record(make))

    async def _record(self, make: Callable[[], Record]) -> None:
        count = self.history.count
        try:
            accept = await in_thread(lambda: self.file.write(make()))
        except SaveError as error:
            log.error("%s", error)
            self.tell(Notice(NOT_SAVED))
            self._votes.clear()
            self._cue_bot(RETRY_SECONDS)
            return
        except FoolError as error:  # the limit on a game's length
            self.stopped = str(error)
            self.tell(Stopped(self.stopped))
            self.publish(Changed())
            return
        finally:
            self.writing = None
        accept()
        if self.history.count > count:
            self._announce_event()
        else:
            self._announce_hand_over()
        self._count_votes()

    def _announce_event(self) -> None:
        step = self.history.steps[-1]
        self._cue_bot(self._slowest_pace().pause_after(step))
        self.tell(Appended(self.history.count, step))
        if step.state.question is None:
            self.publish(Changed())

    def _announce_hand_over(self) -> None:
        seat = self.file.recording.hand_overs[-1].seat
        name = self.history.setup.names[seat]
        log.info("game %s: a bot plays for %s", self.file.path.stem, name)
        self._votes.pop(seat, None)
        self._people -= {seat}
        self._cue_bot(self._slowest_pace().beat)
        self.tell(Notice(f"A bot now plays for {name}."))
        self._presence_changed()

    def _slowest_pace(self) -> Pace:
        """Bots wait for the players. A watcher can't slow a game down."""
        return max((view.pace for view in self.views if view.seats), default=self.pace)


class SeatView(Table, Relay):
    """One connection's place at a table: a seat, or a spectator's."""

    networked = True

    def __init__(self, hosted: HostedTable, guest: Guest) -> None:
        super().__init__(hosted.file)
        self._hosted, self._guest = hosted, guest
        self.hints = hosted.seating.hints
        self.chat, self.pace = hosted.chat, hosted.pace
        self.stopped = hosted.stopped

    @property
    def name(self) -> str:
        names = self.history.setup.names
        return names[min(self.seats)] if self.seats else self._guest.as_watcher

    @property
    def seats(self) -> frozenset[int]:
        return self._hosted.seats_of(self._guest)

    @property
    def my_question(self) -> Question | None:
        return None if self._hosted.writing else super().my_question

    @property
    def absent(self) -> frozenset[int]:
        return self._hosted.absent - self.seats

    @property
    def watchers(self) -> tuple[str, ...]:
        return tuple(view._guest.name for view in self._hosted.views if not view.seats)

    def publish(self, update: Update) -> None:
        self.stopped = self._hosted.stopped
        super().publish(update)

    def start(self) -> None:
        if self not in self._hosted.views:
            self._guest.places.append(self)
            self._hosted.arrive(self)
        for seat in self.seats:
            code = self._hosted.seating.claims[seat].code
            self.publish(Notice(f"Your seat code is {code}, should the line drop."))

    def answer(self, answer: Answer = None) -> None:
        if self.my_question is None:
            raise Refusal("it is not for you to answer now")
        self._hosted.answer(answer)

    def say(self, text: str) -> None:
        said = self._guest.says(text, self.name)
        remember(self.chat, said)
        self._hosted.tell(said)

    def hand_over(self, seat: int) -> None:
        self._hosted.vote(self, seat)

    def hurry(self) -> None:
        if self._hosted.present == self.seats:
            self._hosted.hurry()

    def move_to(self, path: Path) -> None:
        raise Refusal("the server keeps this game")

    async def close(self) -> None:
        if self in self._hosted.views:
            self._guest.places.remove(self)
            self._hosted.leave(self)
