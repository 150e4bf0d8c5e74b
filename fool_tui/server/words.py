"""The words that a guest may put after `ssh NAME@HOST`. No shell sees them."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from engine import Refusal
from fool_tui.server import commands as c
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.server.replies import FileReply
from fool_tui.table.commands import CommandType, with_argument
from fool_tui.table.tasks import in_thread
from fool_tui.table.updates import Reply

# What may follow each word, and the lobby's command that it stands for. A visit has none.
WORDS: dict[str, tuple[str, CommandType | None]] = {
    "plain": ("", None),
    "json": ("", None),
    "whoami": ("", c.ShowAccount),
    "games": ("[--json]", c.ListGames),
    "get": ("ID", c.GetFile),
    "ladder": ("[--json]", c.ShowLadder),
    "code": ("", c.NewCode),
    "link": ("CODE", c.Link),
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
    takes = WORDS[word][0] if word in WORDS else None
    if takes is None or not (argument if takes.isupper() else argument in ("", takes[1:-1])):
        words = ", ".join(f"{word} {takes}".strip() for word, (takes, _) in WORDS.items())
        raise Refusal(f"this server runs no commands; its words are {words}")
    return Request(word, argument)


async def answer(lobby: Lobby, guest: Guest, request: Request) -> bytes:
    """What a word that is not a visit prints."""
    as_json, kind = request.argument == "--json", WORDS[request.word][1]
    if kind is c.Link and not guest.keys:
        raise Refusal("this computer showed no key to add; make one with ssh-keygen")
    if kind is c.ShowLadder and as_json:
        kind = c.WholeLadder
    assert kind
    lobby.recognise(guest)
    reply = await LobbyPlace(lobby, guest).do(with_argument(kind, request.argument))
    assert isinstance(reply, Reply)
    if isinstance(reply, FileReply):
        return reply.data
    lines = await in_thread(_rows, reply) if as_json else reply.prose()
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _rows(reply: Reply) -> Iterable[str]:
    (rows,) = reply.json().values()
    return list(map(json.dumps, rows))
