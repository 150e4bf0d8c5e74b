"""A guest's visit in lines: the lobby, and the rooms and games that they go to from it."""

import asyncio
from typing import cast

from engine import FoolError, Refusal
from fool_tui.lines.lobby.voice import LobbyVoice
from fool_tui.lines.visit import game_of, visit
from fool_tui.lines.voice import Command
from fool_tui.server.listing import Entry
from fool_tui.server.lobby_place import LOBBY_ACTIONS
from fool_tui.storage.recording import Recording
from fool_tui.table.actions import Controls
from fool_tui.table.updates import Notice, Said, Update

MAX_STRAY_LINES = 200  # in a row from a pipe, such as answers that a game left over
_TABLES_LISTED, _FINISHED_LISTED = 10, 3


class LobbyDialogue:
    def __init__(self, voice: LobbyVoice) -> None:
        self._voice, self._place, self._channel = voice, voice.place, voice.channel
        self._guest, self._lobby = voice.place.guest, voice.place.lobby
        self._table: Controls | None = None  # where the guest is, or was last
        self._in_lobby, self._stale = True, False
        self._news = asyncio.Event()
        self._strays = 0

    async def run(self) -> None:
        """Until the guest quits or their input ends. Cancel it to end the visit."""
        self._voice.welcome()
        self._list()
        self._guest.subscribe(self._hear_own)
        self._lobby.subscribe(self._hear_lobby)
        telling = asyncio.create_task(self._tell_news())
        try:
            while (line := await self._channel.next_line()) is not None and await self._take(line):
                await asyncio.sleep(0)  # a long pipe mustn't starve the other guests
            await self._channel.flush()
        finally:
            telling.cancel()
            self._channel.close()
            self._lobby.unsubscribe(self._hear_lobby)
            self._guest.unsubscribe(self._hear_own)
            await self._place.close()

    async def _take(self, line: str) -> bool:
        """Obey a line, and return whether the guest stays."""
        self._strays += not self._channel.typed
        try:
            if line.strip() or self._channel.typed:
                command = self._voice.command(line)
                self._strays = 0
                if command.name == "quit":
                    return False
                if place := await self._obey(command):
                    await self._go_to(place)
        except FoolError as error:
            self._voice.table.error(str(error))
        return self._strays < MAX_STRAY_LINES

    async def _obey(self, command: Command) -> Controls | Recording | None:
        """Returns where the command leads, if anywhere."""
        place, voice, argument = self._place, self._voice, command.argument
        match command.name:
            case "next":
                return place.next()
            case "go":
                return await place.go(self._entry(command))
            case "watch":
                place.require("watch", entry := self._entry(command))
                return await place.go(entry, sit=False)
            case "quick":
                return await place.quick(argument)
            case "open":
                return place.open()
            case "rematch":
                return await self._rematch(command)
            case "seat":
                if game := await self._lobby.redeem(self._guest, argument):
                    return game.place_for(self._guest)
                self._list()
            case "invite" | "challenge":
                voice.table.notice(place.invite(argument, free_will=command.name == "challenge"))
            case "decline":
                place.decline(self._entry(command))
                self._list()
            case "say":
                self._lobby.say(self._guest, argument)
            case "list":
                self._list(everything=argument.lower() == "all")
            case "who":
                voice.people()
            case "ladder":
                voice.ladder(self._lobby.store.results.ladder(), place.standing())
            case "player":
                account = place.account_named(argument)
                voice.player(account, self._lobby.store.results.page(account))
            case "code":
                voice.code(await self._lobby.names.new_code(self._guest))
            case "help":
                voice.help()
            case _:
                await self._change_account(command)
                voice.account()
        return None

    async def _rematch(self, command: Command) -> Controls:
        """With no argument, ask for a rematch of the game just played. That needs no account."""
        if command.argument:
            return await self._place.rematch(self._entry(command))
        if self._table and (last := game_of(self._table)) and last.can("rematch"):
            return cast(Controls, await last.rematch())
        return await self._place.rematch(self._place.last_game())

    async def _change_account(self, command: Command) -> None:
        names, guest, argument = self._lobby.names, self._guest, command.argument
        match command.name:
            case "link":
                await names.redeem(guest, argument)
            case "remove":
                await names.remove_key(guest, argument)
            case "passphrase":
                await names.set_passphrase(guest, None if argument.lower() == "off" else argument)
            case "name":
                await names.pick(guest, argument)

    async def _go_to(self, place: Controls | Recording) -> None:
        if isinstance(place, Recording):
            self._voice.replay(place)
            return
        self._table, self._in_lobby = place, False
        self._lobby.unsubscribe(self._hear_lobby)
        try:
            await visit(place, self._voice.table, speed="instant")
        except FoolError as error:  # the table was closed
            self._voice.table.error(str(error))
        self._in_lobby = True
        self._lobby.subscribe(self._hear_lobby)
        if self._channel.lines or not self._channel.ended:
            self._list()

    def _entry(self, command: Command) -> Entry:
        if not command.argument:
            raise Refusal(f"say which table. {LOBBY_ACTIONS[command.name].help}")
        return self._place.find(self._voice.id_of(command.argument))

    def _list(self, everything: bool = False) -> None:
        mine, tables, over = self._place.lists()
        shown = tables + over if everything else tables[:_TABLES_LISTED] + over[:_FINISHED_LISTED]
        self._voice.tables(mine, shown, len(tables) + len(over) - len(shown))

    def _hear_own(self, update: Update) -> None:
        game = game_of(self._table) if self._table and not self._in_lobby else None
        if not isinstance(update, Notice):
            self._stale = self._in_lobby
        elif not game or update.your_turn != game.recording.header.id:
            self._voice.news(update, self._in_lobby)
        self._news.set()

    def _hear_lobby(self, update: Update) -> None:
        match update:
            case Said(name=name, text=text):
                self._voice.table.said(name, text)
            case Notice(text=text):
                self._voice.table.notice(text)
            case _:
                return
        self._news.set()

    async def _tell_news(self) -> None:
        while await self._news.wait():
            self._news.clear()
            stale, self._stale = self._stale and self._in_lobby, False
            if stale and self._voice.own_rows_changed():
                self._list()
            await self._channel.flush()
