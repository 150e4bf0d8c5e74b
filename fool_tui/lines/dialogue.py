"""The loop that tables and waiting rooms share: tell the updates, take a line, wait."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from typing import Generic, TypeVar

from engine import FoolError, Refusal
from engine.text import fold_name
from fool_tui.lines.look_ups import LookUp, look_up
from fool_tui.lines.voice import Help, Unreadable, Voice
from fool_tui.table import commands as c
from fool_tui.table.place import Place
from fool_tui.table.updates import Notice, Reply, Said, Shared, Stopped, Update
from fool_tui.table.views import GameView, RoomView
from fool_tui.typed import holds_secret

V = TypeVar("V", GameView, RoomView)

MAX_LINES_AHEAD = 1000
# These mean "after the answers before me"; other commands may pass answers that are waiting.
_IN_ORDER = (c.Quit, c.Save, c.TakeBack, c.Resign)


class Dialogue(ABC, Generic[V]):
    def __init__(self, place: Place[V], voice: Voice, heard: tuple[Said, ...]) -> None:
        """The chat that is `heard` already is not told again."""
        self._heard = heard
        self._told: V | None = None  # the view as it was last described
        self.place: Place[V] = place
        self.view: V = place.view()
        self.voice, self.channel = voice, voice.channel
        self.left = False
        self._updates: deque[Update] = deque()
        self._news = asyncio.Event()

    @property
    def _kinds(self) -> list[c.CommandType]:
        """A game's words are known in a room, and a room's in a game, so that they get a reason."""
        return [*dict.fromkeys(c.GAME_COMMANDS + c.ROOM_COMMANDS + self.place.kinds), LookUp]

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    def asking(self) -> bool:
        """Whether the next line is wanted, whatever it is."""
        return False

    @property
    @abstractmethod
    def seated(self) -> bool:
        """Whether others count on answers from here, so that the end of input means leaving."""

    @property
    def live(self) -> bool:
        """Whether a stray Enter is dealt with at once, and not kept to roll with later."""
        return self.channel.typed

    @property
    def attentive(self) -> bool:
        """Whether lines are read now."""
        return True

    @abstractmethod
    def waits_its_turn(self, command: c.Command) -> bool:
        """Whether a command is an answer, which is kept until something is asked."""

    def open(self) -> None:
        if self.view.links:
            self.voice.tell(Shared(self.view.links[0]))

    @abstractmethod
    async def prompt(self) -> None:
        """Say what is new and what is wanted now, unless it has been said."""

    @abstractmethod
    def answer(self, line: str) -> c.Command:
        """What a line that is no command asks for. Raises Refusal."""

    async def run(self) -> None:
        """Raises FoolError if the game stops, or can't be saved."""
        channel = self.channel
        self.place.subscribe(self._hear)
        try:
            self.open()
            for index, said in enumerate(self.view.chat):
                if said not in self._heard[index:]:  # a line only ever moves towards the start
                    self.voice.tell(said)
            self.place.start()
            while not self.left:
                # Nothing waits from here to `_take_line`, so what is asked is still open.
                self._news.clear()
                self.view = self.place.view()
                while self._updates:
                    self.tell(self._updates.popleft())
                if self.over:
                    break
                await self.prompt()
                if await self._take_line():
                    await asyncio.sleep(0)  # an endless pipe mustn't starve peers and signals
                    await channel.flush()
                elif channel.ended and (self.asking or (self.seated and not channel.lines)):
                    self.end_of_input()
                else:
                    await self._wait()
        finally:
            self.place.unsubscribe(self._hear)

    def tell(self, update: Update) -> None:
        if isinstance(update, Stopped):
            raise FoolError(update.text)
        if isinstance(update, Said | Notice):
            self.voice.tell(update)

    async def obey(self, command: c.Command) -> None:
        match command:
            case Unreadable(reason=reason):
                raise Refusal(reason)
            case c.Quit():
                self.left = True
            case Help():
                self.voice.help(self.view, self._kinds)
            case LookUp():
                self.channel.send(*look_up(command, self.view))
            case _ if isinstance(reply := await self.place.do(command), Reply):
                self.voice.tell(reply)

    async def take(self, line: str) -> None:
        command = self.command(line)
        try:
            await self.obey(command or self.answer(line))
        except FoolError as error:
            is_word = command is None and any(map(str.isalpha, line))
            reason = f"{error}{self.voice.hint}" if is_word else str(error)
            self.refuse("a passphrase is set in a server's lobby" if holds_secret(line) else reason)

    def refuse(self, reason: str) -> None:
        self.voice.error(reason)

    def end_of_input(self) -> None:
        self.left = True

    def command(self, line: str) -> c.Command | None:
        # A player may be called "quit", and must still be open to choice.
        is_name = fold_name(line) in map(fold_name, self.view.names)
        return None if is_name else self.voice.command(line, self._kinds)

    async def _take_line(self) -> bool:
        lines = self.channel.lines
        for index, line in enumerate(lines if self.attentive else ()):
            if self._is_due(line, first=index == 0):
                del lines[index]
                await self.take(line)
                return True
        return False

    def _is_due(self, line: str, first: bool) -> bool:
        if self.asking or self.live:
            return True
        command = self.command(line)
        if command is None or self.waits_its_turn(command):
            return False
        return first or not isinstance(command, _IN_ORDER)

    async def _wait(self) -> None:
        """Until there is an update, or input that is wanted."""
        channel, news = self.channel, asyncio.create_task(self._news.wait())
        wanted = self.attentive and not channel.ended and len(channel.lines) < MAX_LINES_AHEAD
        awaited = [news, channel.listen()] if wanted else [news]
        try:
            await channel.flush()
            done, _ = await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*done)  # a reader's failure is raised, not tried again for ever
        finally:
            news.cancel()

    def _hear(self, update: Update) -> None:
        self._updates.append(update)
        self._news.set()


class RoomDialogue(Dialogue[RoomView]):
    @property
    def over(self) -> bool:
        return self.place.game is not None

    @property
    def seated(self) -> bool:
        # A full room is about to begin, and then there is a game to save.
        waits = self.view.roster.is_full or self.view.roster.series
        return self.view.keeps_seat or (self.view.seat is not None and not waits)

    def open(self) -> None:
        super().open()
        self.voice.room(self.view, None)
        self._told = self.view

    async def prompt(self) -> None:
        view = self.view
        self.voice.room(view, self._told)
        self._told = view
        if view.can(c.Start) and view.roster.is_full and not view.roster.awaited:
            await self.place.do(c.Start())

    def waits_its_turn(self, command: c.Command) -> bool:
        return isinstance(command, c.Answer | c.Resign)  # they are for the game to come

    def answer(self, line: str) -> c.Command:
        raise Refusal("the game hasn't begun")
