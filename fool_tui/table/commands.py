"""All that a person can ask of a game or a waiting room.

A typed word, a key, a JSON line and a tap each become one of these. The class gives the JSON its
"do" and its keys, and `help` gives prose its word. The first field takes what follows that word.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar

import msgspec

from engine import Refusal
from engine.errors import quote


def _snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class Command(msgspec.Struct, frozen=True, tag_field="do", tag=_snake_case):
    help: ClassVar[str] = ""  # without it, the command has no word and is in no list


class Say(Command, frozen=True):
    help = "say TEXT: chat with everyone here."
    text: str = ""


class Quit(Command, frozen=True):
    """The reply has the last words. The front end then closes the place."""

    help = "quit: leave. A game that has begun is saved."


class Answer(Command, frozen=True):
    """It names its event, so that one which is sent twice or late answers nothing else."""

    event: int | None = None
    given: str | int | tuple[int | str, ...] | None = msgspec.field(default=None, name="with")


class TakeBack(Command, frozen=True):
    help = "undo: take back the last throw or choice."


class HandOver(Command, frozen=True):
    help = "bot NAME: agree that a bot plays for someone who is away."
    player: str = ""


class GoOn(Command, frozen=True):
    help = "skip: agree to go on without someone who has taken a minute."


class ComeBack(Command, frozen=True):
    help = "back: take your seat back from the bot that plays it."


class Resign(Command, frozen=True):
    help = "resign: give your seat to a bot for good, as a loss."
    player: str = ""


class TakeWin(Command, frozen=True):
    help = "win: end the game, now that the others have resigned."


class PlayOn(Command, frozen=True):
    help = "play: play on against the bots instead."


class Find(Command, frozen=True):
    help = "find ADDRESS: look there for a player who is away."
    address: str = ""


class Save(Command, frozen=True):
    help = "save NAME: keep a copy under that name, or at that path."
    file: str = ""


class Retry(Command, frozen=True):
    help = "retry: try to save again."


class Hurry(Command, frozen=True):
    """Cut a bot's pause short, unless another player is following the game too."""


class Rematch(Command, frozen=True):
    """It leads to the next game, or to a room in which to wait for the others.

    To `change` the game first, it leads to a room that waits to be started or, at one keyboard, to
    a roster to edit.
    """

    change: bool = False


class Rename(Command, frozen=True, tag="name"):
    help = "name NAME: change your name."
    name: str = ""
    pawn: str = ""


class Sit(Command, frozen=True):
    help = "sit: take an open seat."


class AddBot(Command, frozen=True):
    help = "add: seat a bot. You may give its level, as in: add random."
    level: str = ""
    seat: int | None = None  # by default the first that is open


class Start(Command, frozen=True):
    help = "start: begin with those who are seated."


class Free(Command, frozen=True):
    help = "free NAME: open that seat again."
    player: str = ""


class Invite(Command, frozen=True):
    help = "invite NAME: keep a seat for them, and tell them."
    player: str = ""


class Set(Command, frozen=True):
    help = "set move=either: change the game. 'set' lists what can be."
    setting: str = ""


class Share(Command, frozen=True):
    help = "share: get a link that seats browsers here. 'share new' replaces it."
    which: str = ""

    @property
    def renews(self) -> bool:
        return self.which.lower() == "new"


CommandType = type[Command]

GAME_COMMANDS: tuple[CommandType, ...] = (
    *(Answer, TakeBack, Say, HandOver, GoOn, ComeBack, Resign, TakeWin, PlayOn, Find),
    *(Save, Retry, Hurry, Rematch, Share, Quit),
)
ROOM_COMMANDS: tuple[CommandType, ...] = (
    Say,
    Rename,
    Sit,
    AddBot,
    Start,
    Free,
    Invite,
    Set,
    Share,
    Quit,
)


@cache
def tag_of(kind: CommandType) -> str:
    """What JSON gives under "do"."""
    return str(kind.__struct_config__.tag)


def word_of(kind: CommandType) -> str:
    return re.split("[ :]", kind.help)[0]


def with_argument(kind: CommandType, argument: str) -> Command:
    """The command that its word and the rest of the line give."""
    values: dict[str, Any] = dict.fromkeys(kind.__struct_fields__[:1], argument)
    return kind(**values)


def read_command(message: object, kinds: Iterable[CommandType]) -> Command:
    """One of these commands, from JSON or from the wire. Raises Refusal."""
    by_tag = {tag_of(kind): kind for kind in kinds}
    if not isinstance(message, dict):
        raise Refusal('a command is a JSON object, such as {"do": "help"}')
    tag = message.get("do")
    if not isinstance(tag, str) or tag not in by_tag:
        raise Refusal(f'"do" must be one of {", ".join(by_tag)}, not {quote(tag)}')
    try:
        return msgspec.convert(message, by_tag[tag])
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(f"that is not how to write {quote(tag)}: {error}") from error
