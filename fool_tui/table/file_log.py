"""The log of a game at home or on a server: our own dice, and one file."""

import asyncio
from collections import deque
from collections.abc import Callable
from random import Random

from engine import Choice, Event, FoolError, Throw
from engine.refusals import pending
from fool_tui.storage.errors import SaveError
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Kind, pack_change, pack_event, pack_take_back
from fool_tui.table.answers import Answer
from fool_tui.table.chance import chance_for, daily_chance, throw
from fool_tui.table.log import Log
from fool_tui.table.tasks import in_thread, spawn
from fool_tui.table.updates import Appended, Notice, Resaved, Rewound, SaveFailed, Stopped, Update
from fool_tui.words.phrases import counted


class FileLog(Log):
    """A server's log is `threaded`, so that one slow sync holds up no other table."""

    def __init__(self, file: GameFile, threaded: bool = False) -> None:
        super().__init__(file)
        self._history = file.recording.history
        self._threaded = threaded
        self._unwritten: deque[Record] = deque()
        self._writing: asyncio.Task[None] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._unwritten)

    def chance(self) -> Random:
        header = self.file.recording.header
        if header.daily:
            return daily_chance(header.daily.number, self._history)
        return chance_for(header.seed, self._history.count + 1)

    def answer(self, answer: Answer, timed_out: bool = False) -> None:
        state = self._history.state
        event: Event
        if isinstance(answer, str):
            event = Choice(pending(state).seat, answer)
        else:
            event = Throw(pending(state).seat, answer) if answer else throw(state, self.chance())
        self._history.preview(event)  # so that a refusal reaches the one who answered
        self._add(pack_event(event) | ({"timed_out": True} if timed_out else {}))

    def change_seat(self, seat: int, kind: Kind) -> None:
        if (record := pack_change(seat, kind)) not in self._unwritten:
            self._add(record)

    def take_back(self, count: int) -> None:
        self._unwritten.clear()
        self._add(pack_take_back(count))

    def retry(self) -> None:
        if not self._unwritten or self._writing:
            return
        try:
            count = self.file.write(self._unwritten[0])
        except FoolError as error:
            self._report(error)
        else:
            if self._threaded:
                self._writing = spawn(self._sync_in_thread(count))
            else:
                self._finish(self.file.sync, count)

    async def close(self) -> None:
        while self._writing:
            await self._writing
        self._unwritten.clear()
        self.file.close()

    def _add(self, record: Record) -> None:
        self._unwritten.append(record)
        self.retry()

    async def _sync_in_thread(self, count: Callable[[], None]) -> None:
        """Only the sync, since each system call in a thread takes the interpreter from the loop."""
        await asyncio.wait([synced := in_thread(self.file.sync)])
        self._writing = None
        self._finish(synced.result, count)

    def _report(self, error: FoolError) -> None:
        """Any error but a failed save is a limit on the game's length."""
        self.publish((SaveFailed if isinstance(error, SaveError) else Stopped)(str(error)))

    def _finish(self, sync: Callable[[], None], count: Callable[[], None]) -> None:
        record = self._unwritten[0]
        undone = self._undone(record["to"]) if record["type"] == "take_back" else ""
        try:
            sync()
            count()
        except FoolError as error:
            self._report(error)
            return
        self._unwritten.popleft()
        if self.file.recording.outcome:
            self._unwritten.clear()  # whatever was waiting has come too late
        if notice := self.file.take_notice():
            self.publish(Resaved(notice))
        self.publish(self._update_for(record, undone))
        self.retry()

    def _update_for(self, record: Record, undone: str) -> Update:
        history = self._history
        if record["type"] == "take_back":
            return Rewound(history.count, undone)
        if record["type"] in ("throw", "choice"):
            return Appended(history.count, history.steps[-1])
        return Notice(self.file.recording.seat_changes[-1].words(history.setup.names))

    def _undone(self, count: int) -> str:
        first, *later = self._history.events[count:]
        if isinstance(first, Throw):
            what = f"throw of {'+'.join(map(str, first.faces))}"
        else:
            what = f"choice of {first.option}"
        more = f", and {counted(len(later), 'move')} after it" if later else ""
        return f"Took back {self._history.setup.names[first.seat]}'s {what}{more}."
