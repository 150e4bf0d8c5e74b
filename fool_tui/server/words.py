"""The words that a guest may put after `ssh NAME@HOST`. No shell sees them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine import Refusal
from engine.errors import quote
from fool_tui.server.limits import CODE_SECONDS
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.reports import game_lines, game_rows, ladder_lines, standing_row
from fool_tui.server.tables.archive import read_for_guest
from fool_tui.server.tables.ids import find_by_id
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.frames import MAX_FILE_BYTES
from fool_tui.table.tasks import in_thread

WORDS = {
    "plain": "",
    "json": "",
    "whoami": "",
    "games": "[--json]",
    "get": "ID",
    "ladder": "[--json]",
    "code": "",
    "link": "CODE",
}


class Request(NamedTuple):
    word: str  # "app" if there was none, and the terminal can show it
    argument: str = ""

    @property
    def is_visit(self) -> bool:
        return self.word in ("app", "plain", "json")


def parse_request(command: str, full_screen: bool) -> Request:
    """Read an SSH command. Raises Refusal, with the list of words, if it is not one of them."""
    if not command.strip():
        return Request("app" if full_screen else "plain")
    word, *rest = command.split()
    word, argument = word.lower(), " ".join(rest)
    takes = WORDS.get(word)
    if takes is None or not (argument if takes.isupper() else argument in ("", takes[1:-1])):
        words = ", ".join(f"{word} {takes}".strip() for word, takes in WORDS.items())
        raise Refusal(f"this server runs no commands; its words are {words}")
    return Request(word, argument)


async def answer(lobby: Lobby, guest: Guest, request: Request) -> bytes:
    """What a word that is not a visit prints."""
    as_json = request.argument == "--json"
    lobby.recognise(guest)
    lines: Iterable[str]
    match request.word:
        case "get":
            return await _game_file(lobby, request.argument)
        case "games":
            rows = game_rows(lobby, guest)
            lines = map(json.dumps, rows) if as_json else game_lines(rows)
        case "ladder" if as_json:
            everyone = await lobby.store.results.whole_ladder()
            lines = await in_thread(list, map(json.dumps, map(standing_row, everyone)))
        case "ladder":
            own = lobby.store.results.standing(guest.account) if guest.account else None
            lines = ladder_lines(lobby.store.results.ladder(), own)
        case "code":
            code = await lobby.names.new_code(guest)
            lines = [
                f"Within {CODE_SECONDS // 60} minutes, run this on the other computer:",
                f"{guest.ssh_command} link {code}",
            ]
        case "link":
            if not guest.keys:
                raise Refusal("this computer showed no key to add; make one with ssh-keygen")
            await lobby.names.redeem(guest, request.argument)
            lines = lobby.names.describe(guest)
        case _:
            lines = lobby.names.describe(guest)
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


async def _game_file(lobby: Lobby, typed: str) -> bytes:
    """The id is only ever compared with those of the games that the lobby knows."""
    await lobby.archive.loaded.wait()
    paths: dict[str, Path] = {game.id: game.path for game in lobby.archive.games}
    paths |= {game.id: game.path for game in lobby.games}
    if (path := find_by_id(paths, typed)) is None:
        raise Refusal(f"the server keeps no game {quote(typed)}; the word 'games' lists yours")
    return await read_for_guest(lambda path: read_bytes(path, MAX_FILE_BYTES), path)
