"""A guest's visit in lines: the lobby, and the rooms and games that they go to from it."""

import asyncio
from typing import Any

from msgspec.structs import replace

from engine import FoolError, Refusal
from engine.errors import quote
from fool_tui.lines.visit import visit
from fool_tui.lines.voice import Help, Unreadable, Voice
from fool_tui.server.commands import Go, ListTables, Next, RowCommand
from fool_tui.server.replies import Listing
from fool_tui.server.views import LobbyView
from fool_tui.table.commands import Command, Quit
from fool_tui.table.place import Place
from fool_tui.table.updates import Notice, Reply, Said, Update, Waiting
from fool_tui.typed import masked

MAX_STRAY_LINES = 200  # in a row from a pipe, such as answers that a game left over


class LobbyDialogue:
    def __init__(self, place: Place[LobbyView], voice: Voice) -> None:
        self._place, self._voice, self._channel = place, voice, voice.channel
        self._listed: Listing | None = None  # rows keep their numbers until the next list
        self._in_lobby, self._stale = True, False
        self._news = asyncio.Event()
        self._strays = 0

    async def run(self) -> None:
        """Until the guest quits or their input ends. Cancel it to end the visit."""
        if self._voice.is_prose:  # a program has all this in its first list
            view = self._place.view()
            welcome = f"Welcome to Fool's Journey, {view.you}."
            self._channel.send(welcome, *view.greeting, *view.message)
        await self._obey(ListTables())
        self._place.subscribe(self._hear)
        self._place.start()
        telling = asyncio.create_task(self._tell_news())
        try:
            while (line := await self._channel.next_line()) is not None and await self._take(line):
                await asyncio.sleep(0)  # a long pipe mustn't starve the other guests
            await self._channel.flush()
        finally:
            telling.cancel()
            self._channel.close()
            await self._place.close()

    async def _take(self, line: str) -> bool:
        """Obey a line, and return whether the guest stays."""
        self._strays += not self._channel.typed
        try:
            if line.strip() or self._channel.typed:
                if isinstance(command := self._command(line), Quit):
                    return False
                self._strays = 0
                await self._obey(command)
        except FoolError as error:
            self._voice.error(str(error))
        return self._strays < MAX_STRAY_LINES

    def _command(self, line: str) -> Command:
        command, typed = self._voice.command(line, self._place.kinds), line.strip()
        if isinstance(command, Unreadable):
            raise Refusal(command.reason)
        if not self._voice.is_prose:
            if command is None:
                raise Refusal('the lobby takes a JSON object a line, such as {"do": "quick"}')
            return command
        if typed.isdecimal():
            command = Go(typed)
        elif not typed:
            waiting = [row for row in self._place.view().mine if row.status == "your_turn"]
            command = Next() if len(waiting) == 1 else ListTables()
        if command is None:
            word = quote(masked(typed.split()[0]))
            raise Refusal(f"{word} is not a command of the lobby; type help for the list")
        if isinstance(command, RowCommand) and self._listed:
            ids = {str(number): entry.id for number, entry in enumerate(self._listed.entries, 1)}
            return replace(command, id=ids.get(command.id, command.id))
        return command

    async def _obey(self, command: Command) -> None:
        if isinstance(command, Help):
            self._voice.help(self._place.view(), self._place.kinds)
        elif isinstance(response := await self._place.do(command), Place):
            await self._go_to(response)
        elif isinstance(response, Reply):
            self._listed = response if isinstance(response, Listing) else self._listed
            self._voice.tell(response)

    async def _go_to(self, place: Place[Any]) -> None:
        self._in_lobby, chat, you = False, place.view().chat, self._place.view().you
        # Prose takes up the table's chat from the guest's own last line.
        own = [index for index, said in enumerate(chat) if said.name == you]
        heard = chat[: own[-1]] if own and self._voice.is_prose else ()
        try:
            await visit(place, self._voice, speed="instant", heard=heard)
        except FoolError as error:  # the table was closed
            self._voice.error(str(error))
        self._in_lobby = True
        if self._channel.lines or not self._channel.ended:
            await self._obey(ListTables())

    def _hear(self, update: Update) -> None:
        match update:
            case Waiting():
                self._stale = self._in_lobby and not self._voice.is_prose
            case Notice(text=text, your_turn=str(), aside=False) if self._voice.is_prose:
                how = "Type next." if self._in_lobby else "To go there, type quit and then next."
                self._channel.send(f"{text} {how}")
            case Notice(text=text, invitation=str(id)) if self._voice.is_prose:
                how = "type" if self._in_lobby else "type quit and then"
                self._channel.send(f"{text} To accept, {how}: go {id[:8]}")
            case Notice(aside=False):
                self._voice.tell(update)
            case Said() | Notice(your_turn=None) if self._in_lobby:
                self._voice.tell(update)
            case _:
                return
        self._news.set()

    async def _tell_news(self) -> None:
        """A program is sent the list again, unasked, when its own rows have changed."""
        while await self._news.wait():
            self._news.clear()
            stale, self._stale = self._stale and self._in_lobby, False
            if stale and self._listed and _own(self._place.view()) != _own(self._listed.view):
                await self._obey(ListTables())
            await self._channel.flush()


def _own(view: LobbyView) -> set[tuple[str, str]]:
    return {(entry.id, entry.status) for entry in view.mine}
