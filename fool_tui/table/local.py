"""A game whose dice and bots are in this process."""

import asyncio
from pathlib import Path
from random import Random

from engine import Choice, Event, Refusal, Setup, Throw
from engine.refusals import pending
from fool_tui.storage.errors import SaveError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Header, pack_event, pack_take_back
from fool_tui.table.base import Answer, Table
from fool_tui.table.chance import bot_event, chance_for, throw
from fool_tui.table.updates import Appended, Rewound, SaveFailed, Stopped


class LocalTable(Table):
    def __init__(self, file: GameFile) -> None:
        super().__init__(file)
        self._bot_timer: asyncio.TimerHandle | None = None
        self._running = False

    @classmethod
    def new(
        cls,
        setup: Setup,
        *,
        dice: str = "computer",
        seed: int | None = None,
        path: Path | None = None,
    ) -> "LocalTable":
        return cls(GameFile.create(Header(setup, dice, seed), path))

    @property
    def seats(self) -> frozenset[int]:
        seats = range(len(self.history.setup.players))
        return frozenset(seat for seat in seats if self.bot_level(seat) is None)

    def start(self) -> None:
        self._running = True
        self._cue_bot(self.pace.beat)

    def answer(self, answer: Answer = None) -> None:
        state = self.history.state
        question = pending(state)
        if question.seat not in self.seats:
            raise Refusal(f"it is for {state.setup.names[question.seat]} to answer")
        if isinstance(answer, str):
            self._play(Choice(question.seat, answer))
        elif question.dice and self.manual_dice != (answer is not None):
            raise Refusal("type the faces" if self.manual_dice else "the computer throws the dice")
        else:
            self._play(Throw(question.seat, answer) if answer else throw(state, self._chance()))

    def take_back(self) -> None:
        """Undo a person's last throw or choice, and whatever bots did after it."""
        number = self._last_by_person()
        if number is None:
            raise Refusal("there is nothing to take back")
        self.file.append(pack_take_back(number - 1))
        self._cue_bot(0)
        self.publish(Rewound(number - 1))

    def hurry(self) -> None:
        if self._bot_timer:
            self._cue_bot(0)

    def retry(self) -> None:
        self._cue_bot(0)

    async def close(self) -> None:
        self._running = False
        self._cue_bot(0)
        self.file.close()

    def _last_by_person(self) -> int | None:
        seats, steps = self.seats, self.history.steps
        for number in range(self.history.count if seats else 0, 0, -1):
            if (event := steps[number].event) and event.seat in seats:
                return number
        return None

    def _chance(self) -> Random:
        return chance_for(self.file.recording.header.seed, self.history.count + 1)

    def _play(self, event: Event) -> None:
        self.file.append(pack_event(event))
        step = self.history.steps[-1]
        self._cue_bot(self.pace.pause_after(step))
        self.publish(Appended(self.history.count, step))

    def _cue_bot(self, delay: float) -> None:
        """Drop any waiting bot move, and set up a new one if a bot is asked."""
        if self._bot_timer:
            self._bot_timer.cancel()
            self._bot_timer = None
        question = self.history.state.question
        if self._running and question and (level := self.bot_level(question.seat)):
            self._bot_timer = asyncio.get_running_loop().call_later(delay, self._bot_plays, level)

    def _bot_plays(self, level: str) -> None:
        self._bot_timer = None
        try:
            self._play(bot_event(self.history.state, level, self._chance()))
        except SaveError as error:
            self.publish(SaveFailed(str(error)))
        except Refusal as error:
            self.stopped = str(error)
            self.publish(Stopped(self.stopped))
