"""The loop that tables and waiting rooms share: tell the updates, take a line, wait."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence

from engine import FoolError
from engine.text import fold_name
from fool_tui.lines.voice import Command, Voice
from fool_tui.table.actions import ACTIONS
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Notice, Said, Stopped, Update
from fool_tui.typed import holds_secret

MAX_LINES_AHEAD = 1000
# These mean "after the answers before me"; other commands may pass answers that are waiting.
_IN_ORDER = ("quit", "save", "take_back", "resign")


class Dialogue(ABC):
    def __init__(self, place: Place | RoomPlace, voice: Voice) -> None:
        self.controls = place
        self.voice = voice
        self.channel = voice.channel
        self.left = False
        self._updates: deque[Update] = deque()
        self._news = asyncio.Event()

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def names(self) -> Sequence[str]: ...

    @property
    def asking(self) -> bool:
        """Whether the next line is wanted, whatever it is."""
        return False

    @property
    @abstractmethod
    def seated(self) -> bool:
        """Whether others count on answers from here, so that the end of input means leaving."""

    @property
    def shared(self) -> bool:
        """Whether other terminals take part."""
        return True

    @property
    def slow(self) -> bool:
        """Whether a person would notice the waits between questions."""
        return self.shared

    @property
    def listening(self) -> bool:
        """Whether to read lines while nothing is asked, because any line brings a player back."""
        return False

    def waits_its_turn(self, command: Command) -> bool:
        """Whether a command is an answer, which is kept until something is asked."""
        return False

    @abstractmethod
    def open(self) -> None: ...

    @abstractmethod
    def prompt(self) -> None:
        """Say what is wanted now, unless it has been said."""

    @abstractmethod
    def answer(self, line: str) -> None: ...

    @abstractmethod
    def perform(self, command: Command) -> None:
        """Carry out one of ACTIONS that is open now."""

    async def run(self) -> None:
        """Raises FoolError if the game stops, or can't be saved."""
        self.controls.subscribe(self._hear)
        try:
            self.voice.forget()
            self.open()
            while not self.left:
                # Nothing is awaited from here to `_take_line`, so what is asked is still open.
                self._news.clear()
                while self._updates:
                    self.tell(self._updates.popleft())
                if self.over:
                    break
                self.prompt()
                if self._take_line():
                    await asyncio.sleep(0)  # an endless pipe mustn't starve peers and signals
                    await self.channel.flush()
                elif self.channel.ended and (
                    self.asking or (self.seated and not self.channel.lines)
                ):
                    self.end_of_input()
                else:
                    await self._wait()
        finally:
            self.controls.unsubscribe(self._hear)

    def tell(self, update: Update) -> None:
        match update:
            case Said(name=name, text=text):
                self.voice.said(name, text)
            case Notice(text=text):
                self.voice.notice(text)
            case Stopped(text=text):
                raise FoolError(text)

    def obey(self, command: Command) -> None:
        # A retry or a vote that is not needed any more does nothing, and is no error.
        if command.name in ACTIONS and command.name not in ("retry", "hand_over", "come_back"):
            self.controls.require(command.name)
        if command.name == "quit":
            self.left = True
        elif command.name == "say":
            self.controls.say(command.argument)
        elif command.name in ACTIONS:
            self.perform(command)
        else:
            self.voice.look_up(command, self.controls)

    def take(self, line: str) -> None:
        try:
            if command := self.command(line):
                self.obey(command)
            else:
                self.answer(line)
        except FoolError as error:
            self.refuse(
                "a passphrase is set in a server's lobby" if holds_secret(line) else str(error)
            )

    def refuse(self, reason: str) -> None:
        self.voice.error(reason)

    def end_of_input(self) -> None:
        self.left = True

    def command(self, line: str) -> Command | None:
        # A player may be called "quit", and must still be open to choice.
        is_name = fold_name(line) in map(fold_name, self.names)
        return None if is_name else self.voice.command(line)

    @property
    def _live(self) -> bool:
        # A stray Enter while a friend thinks is dealt with at once, not kept to roll with later.
        return self.slow and self.channel.typed

    @property
    def _attentive(self) -> bool:
        # Piped lines wait for a question, so that they mean the same however fast the bots are.
        return self.asking or self.shared or self._live or self.listening

    def _take_line(self) -> bool:
        lines = self.channel.lines
        for index, line in enumerate(lines if self._attentive else ()):
            if self._is_due(line, first=index == 0):
                del lines[index]
                self.take(line)
                return True
        return False

    def _is_due(self, line: str, first: bool) -> bool:
        if self.asking or self._live:
            return True
        command = self.command(line)
        if command is None or self.waits_its_turn(command):
            return False
        return first or command.name not in _IN_ORDER

    async def _wait(self) -> None:
        channel = self.channel
        reading = None
        if self._attentive and not channel.ended and len(channel.lines) < MAX_LINES_AHEAD:
            reading = channel.listen()
            reading.add_done_callback(self._wake)
        try:
            await channel.flush()
            await self._news.wait()
        finally:
            if reading:
                reading.remove_done_callback(self._wake)
        if reading and reading.done():
            reading.result()  # a reader's failure is raised, not tried again for ever

    def _wake(self, _: object) -> None:
        self._news.set()

    def _hear(self, update: Update) -> None:
        self._updates.append(update)
        self._news.set()
