"""What a person can do besides answering. Keys, help and typed commands all follow from this."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from engine import Refusal
from fool_tui.table.updates import Publisher


class Action(NamedTuple):
    word: str  # what is typed in plain mode
    key: str  # the key of a JSON command that holds the argument, if there is one
    help: str


# By the name that a JSON command gives under "do".
ACTIONS = {
    "take_back": Action("undo", "", "undo: take back the last throw or choice."),
    "say": Action("say", "text", "say TEXT: chat with the table."),
    "hand_over": Action(
        "bot", "player", "bot NAME: agree that a bot plays for someone who is away."
    ),
    "go_on": Action("skip", "", "skip: agree to go on without someone who has taken a minute."),
    "come_back": Action("back", "", "back: take your seat back from the bot that plays it."),
    "resign": Action("resign", "player", "resign: give your seat to a bot for good, as a loss."),
    "take_win": Action("win", "", "win: take the win, now that the others have resigned."),
    "play_on": Action("play", "", "play: play on against the bots instead."),
    "find": Action("find", "address", "find ADDRESS: look there for a player who is away."),
    "name": Action("name", "name", "name NAME: change your name."),
    "sit": Action("sit", "", "sit: take an open seat."),
    "add_bot": Action(
        "add", "level", "add: seat a bot. You may give its level, as in: add random."
    ),
    "start": Action("start", "", "start: begin with those who are seated."),
    "free": Action("free", "player", "free NAME: open that seat again."),
    "invite": Action("invite", "player", "invite NAME: keep a seat for them, and tell them."),
    "set": Action("set", "setting", "set move=either: change the game. 'set' lists what can be."),
    "save": Action("save", "file", "save NAME: keep a copy under that name, or at that path."),
    "retry": Action("retry", "", "retry: try to save again."),
    "quit": Action("quit", "", "quit: leave. A game that has begun is saved."),
}


class Controls(Publisher, ABC):
    """One terminal's handle on a game or a waiting room. Its methods raise FoolError."""

    @abstractmethod
    def refusal(self, action: str) -> str | None:
        """Why one of ACTIONS, or "rematch", can't be done now, or None if it can."""

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    async def close(self) -> None:
        """Leave. A game that has begun is on disk already."""

    def can(self, action: str) -> bool:
        return self.refusal(action) is None

    def require(self, action: str) -> None:
        if reason := self.refusal(action):
            raise Refusal(reason)
