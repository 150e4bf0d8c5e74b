"""The log of a game at home or on a server: our own dice, and one file."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random

from engine import Choice, Event, FoolError, Throw
from engine.refusals import pending
from engine.setup import DEFAULT_LEVEL
from fool_tui.storage.errors import SaveError
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import pack_event, pack_hand_over, pack_take_back
from fool_tui.table.answers import Answer
from fool_tui.table.chance import chance_for, throw
from fool_tui.table.log import Log
from fool_tui.table.tasks import in_thread, spawn
from fool_tui.table.updates import Appended, Notice, Resaved, Rewound, SaveFailed, Stopped, Update


class FileLog(Log):
    """A server's is `threaded`, so that one slow disk write holds up no other table."""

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
        return chance_for(self.file.recording.header.seed, self._history.count + 1)

    def answer(self, answer: Answer) -> None:
        state = self._history.state
        event: Event
        if isinstance(answer, str):
            event = Choice(pending(state).seat, answer)
        else:
            event = Throw(pending(state).seat, answer) if answer else throw(state, self.chance())
        self._history.preview(event)  # so that a refusal reaches the one who answered
        self._add(pack_event(event))

    def hand_over(self, seat: int) -> None:
        self._add(pack_hand_over(seat, DEFAULT_LEVEL))

    def take_back(self, count: int) -> None:
        self._unwritten.clear()
        self._add(pack_take_back(count))

    def retry(self) -> None:
        if self._unwritten and not self._writing:
            write = partial(self.file.write, self._unwritten[0])
            if self._threaded:
                self._writing = spawn(self._write_in_thread(write))
            else:
                self._finish(write)

    async def close(self) -> None:
        while self._writing:
            await self._writing
        self._unwritten.clear()
        self.file.close()

    def _add(self, record: Record) -> None:
        self._unwritten.append(record)
        self.retry()

    async def _write_in_thread(self, write: Callable[[], Callable[[], None]]) -> None:
        await asyncio.wait([written := asyncio.create_task(in_thread(write))])
        self._writing = None
        self._finish(written.result)

    def _finish(self, write: Callable[[], Callable[[], None]]) -> None:
        try:
            accept = write()
        except SaveError as error:
            self.publish(SaveFailed(str(error)))
        except FoolError as error:  # a limit on the game's length
            self.publish(Stopped(str(error)))
        else:
            accept()
            if notice := self.file.take_notice():
                self.publish(Resaved(notice))
            self.publish(self._update_for(self._unwritten.popleft()))
            self.retry()

    def _update_for(self, record: Record) -> Update:
        history = self._history
        if record["type"] == "take_back":
            return Rewound(history.count)
        if record["type"] == "hand_over":
            return Notice(f"A bot now plays for {history.setup.names[record['seat']]}.")
        return Appended(history.count, history.steps[-1])
