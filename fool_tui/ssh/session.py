"""What a guest gets once they are in: the app, the lobby in lines, or the answer to a word."""

import asyncio
import contextlib
import json
import logging
from collections.abc import Callable

from engine import FoolError, Refusal, SetupError
from engine.errors import quote
from fool_tui.lines.channel import Channel
from fool_tui.lines.json_voice import JsonVoice
from fool_tui.lines.lobby import LobbyDialogue
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.server import commands as c
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.server.replies import FileReply
from fool_tui.ssh.app import GuestApp, Terminal
from fool_tui.ssh.line import GOODBYE, LINGER, Line
from fool_tui.table.commands import CommandType, with_argument
from fool_tui.table.tasks import in_thread
from fool_tui.table.updates import Reply

log = logging.getLogger(__name__)

CRASHED = "Sorry, something went wrong. Your games are saved; connect again to go on."
# The words that may follow `ssh NAME@HOST`, what each takes, and the lobby's command that it is.
WORDS: dict[str, tuple[str, CommandType | None]] = {
    "plain": ("", None),
    "json": ("", None),
    "wait": ("[--json]", None),
    "whoami": ("", c.ShowAccount),
    "games": ("[--json]", c.ListGames),
    "get": ("ID", c.GetFile),
    "ladder": ("[--json]", c.ShowLadder),
    "code": ("", c.NewCode),
    "link": ("CODE", c.UseCode),
}


class Session:
    def __init__(self, lobby: Lobby, line: Line) -> None:
        self._lobby, self._line = lobby, line
        self._term = line.channel.get_terminal_type() or ""

    async def run(self, who: Callable[[], Guest]) -> None:
        line, status = self._line, 1
        try:
            word, argument = self._request()
            guest = await self._log_in(who, word)
            if kind := WORDS.get(word, ("", None))[1]:
                log.info("%s: %s asked for %s", guest.address, guest.name, word)
                await self._answer(guest, kind, argument)
                status = 0
            elif word == "wait":
                await self._wait(guest, as_json=bool(argument))
                status = 0
            else:
                status = await self._stay(guest, word)
        except FoolError as error:
            log.warning("%s: refused: %s", line.address, error)
            line.print(f"Sorry, {error}.", aside=True)
        except Exception:
            log.exception("%s: a visit crashed", line.address)
            line.print(CRASHED, aside=True)
        line.channel.exit(status)
        # What is still buffered, such as a game for a slow reader, gets a little longer.
        line.close_after(LINGER * (12 if line.backed_up() else 1))

    def _request(self) -> tuple[str, str]:
        """The word and its argument. With no word it is "app", if the terminal can show that."""
        if not (typed := (self._line.channel.get_command() or "").split()):
            return "plain" if self._term in ("", "dumb", "unknown") else "app", ""
        word, argument = typed[0].lower(), " ".join(typed[1:])
        takes = WORDS[word][0] if word in WORDS else None
        if takes is None or not (argument if takes.isupper() else argument in ("", takes[1:-1])):
            words = ", ".join(f"{word} {takes}".strip() for word, (takes, _) in WORDS.items())
            raise Refusal(f"this server runs no commands; its words are {words}")
        return word, argument

    async def _log_in(self, who: Callable[[], Guest], word: str) -> Guest:
        """If the name is taken, the app and `link` go on. Others need a seat or its passphrase."""
        try:
            guest = who()
        except SetupError as error:
            raise Refusal(f"{error}; connect as NAME@HOST with another") from None
        guest.disconnect = self._line.end
        await self._lobby.names.log_in(guest)
        owner = self._lobby.store.accounts.find(guest.asked_name)
        if not (owner and guest.name_taken) or word in ("app", "link"):
            return guest
        self._lobby.recognise(guest)
        if self._lobby.games.of(guest):  # a seat from before the name was owned
            return guest
        prompt, seconds = f"Passphrase of {owner.name}: ", self._lobby.limits.login_timeout
        if owner.passphrase and (typed := await self._line.ask_secret(prompt, seconds)):
            await self._lobby.names.give_passphrase(guest, typed)
            return guest
        raise Refusal(
            f"the name {owner.name} belongs to someone else; connect under another, "
            "or if it is yours, add this computer's key with the word 'link CODE'"
        )

    async def _answer(self, guest: Guest, kind: CommandType, argument: str) -> None:
        line, as_json = self._line, argument == "--json"
        if kind is c.GetFile and line.has_terminal:
            raise Refusal("a game is not text; leave out -t, and end with > game.fool")
        if kind is c.UseCode and not guest.keys:
            raise Refusal("this computer showed no key to add; make one with ssh-keygen")
        if kind is c.ShowLadder and as_json:
            kind = c.WholeLadder
        self._lobby.recognise(guest)
        reply = await LobbyPlace(self._lobby, guest).do(with_argument(kind, argument))
        assert isinstance(reply, Reply)
        for text in guest.greeting:
            line.print(text, aside=True)
        if isinstance(reply, FileReply):
            line.send(reply.data)
        elif lines := await in_thread(_rows, reply) if as_json else reply.prose():
            line.print("\n".join(lines))

    async def _wait(self, guest: Guest, as_json: bool) -> None:
        """It has no idle timeout, since a turn may take days to come."""
        lobby, line, news = self._lobby, self._line, asyncio.Event()
        guest.only_waits, place = True, LobbyPlace(lobby, guest)
        log.info("%s: %s waits", guest.address, guest.name)
        lobby.arrive(guest)
        guest.subscribe(lambda _: news.set())
        line.ended.add_done_callback(lambda _: news.set())
        try:
            while not (row := next((each for each in place.view().mine if each.needs_you), None)):
                if line.ended.done():
                    raise Refusal(f"the wait was cut short ({line.ended.result().rstrip('.')})")
                news.clear()
                await news.wait()
        finally:
            await lobby.leave(guest)
        line.print(json.dumps(row.json()) if as_json else row.prose())

    async def _stay(self, guest: Guest, word: str) -> int:
        lobby, line, status, farewell = self._lobby, self._line, 0, GOODBYE
        lobby.arrive(guest)
        key = f"key {guest.keys[0]}" if guest.keys else "no key"
        how = f"TERM {quote(self._term)}" if word == "app" else word
        log.info("%s: %s came in (%s, %s)", guest.address, guest.name, key, how)
        # Standard error isn't ordered with the app's last frame, and JSON has no room for prose.
        aside = word == "json"
        idling = asyncio.create_task(line.end_when_idle(lobby.limits.idle_timeout))
        try:
            if guest.identity is None:
                # On the ordinary screen, where it outlasts a dropped line.
                line.print(f"Your seat code is {guest.code}. It gets your seat back.", aside=aside)
            if word == "app":
                await GuestApp(lobby, guest, Terminal.of(self._term, line.environment)).run_on(line)
            else:
                await self._converse(guest, as_json=word == "json")
            farewell = line.ended.result() if line.ended.done() else GOODBYE
        except Exception:
            log.exception("%s: the app of %s crashed", guest.address, guest.name)
            farewell, status = CRASHED, 1
        finally:
            idling.cancel()
            await lobby.leave(guest, unseen_for=0 if farewell == GOODBYE else line.idle_for)
        log.info("%s: %s left (%s)", guest.address, guest.name, farewell)
        if lobby.games.of(guest) and not lobby.names.is_under("ban", guest):
            how = "" if guest.account else f", under the code {guest.code}"
            farewell += f" Your seat is kept{how}."
        line.print(farewell, aside=aside)
        return status

    async def _converse(self, guest: Guest, as_json: bool) -> None:
        line = self._line
        line.edit_lines(echo=not as_json)  # a program would take an echo for our own line
        channel = Channel(line.read, line.write, typed=line.has_terminal and not as_json)
        voice = JsonVoice(channel) if as_json else PlainVoice(channel)
        dialogue = asyncio.create_task(LobbyDialogue(LobbyPlace(self._lobby, guest), voice).run())
        line.ended.add_done_callback(lambda _: dialogue.cancel())
        with contextlib.suppress(asyncio.CancelledError):
            await dialogue


def _rows(reply: Reply) -> list[str]:
    (rows,) = reply.json().values()
    return list(map(json.dumps, rows))
