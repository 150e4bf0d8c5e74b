"""What differs between the line front ends: how things are said, and how commands are read."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from fool_tui.lines.channel import Channel
from fool_tui.table.place import Place
from fool_tui.table.room import RoomPlace
from fool_tui.table.updates import Appended, Rewound

WIN_OPTIONS = ("win", "play")


class Command(NamedTuple):
    """A command that a line gives. The name is as the JSON protocol spells it."""

    name: str
    argument: str = ""
    event: int | None = None  # for "answer", the event that it is meant for


class Voice(ABC):
    hint = ""  # follows the refusal of a word that may have been meant as a command

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    @abstractmethod
    def forget(self) -> None:
        """Forget what was told of the last room or game, so that the next is told in full."""

    @abstractmethod
    def command(self, line: str) -> Command | None:
        """The command that the line gives, if it is one."""

    @abstractmethod
    def look_up(self, command: Command, place: Place | RoomPlace) -> None:
        """Carry out a command that changes nothing. Raises Refusal for an unknown one."""

    @abstractmethod
    def room(self, room: RoomPlace) -> None:
        """Tell whatever is new in the waiting room."""

    @abstractmethod
    def begin(self, place: Place) -> None: ...

    @abstractmethod
    def event(self, place: Place, update: Appended) -> None: ...

    @abstractmethod
    def rewound(self, place: Place, update: Rewound) -> None: ...

    @abstractmethod
    def presence(self, place: Place) -> None:
        """Tell whatever is new about who is away and whom the game waits for."""

    @abstractmethod
    def ask(self, place: Place) -> None: ...

    @abstractmethod
    def offer_win(self, place: Place) -> None:
        """Ask the last person, whose rivals have resigned, to take the win or to play on."""

    @abstractmethod
    def ask_where_to_save(self, place: Place) -> None: ...

    @abstractmethod
    def said(self, name: str, text: str) -> None: ...

    @abstractmethod
    def notice(self, text: str) -> None: ...

    @abstractmethod
    def error(self, text: str) -> None: ...

    @abstractmethod
    def saved(self, path: Path, moved: bool) -> None: ...

    @abstractmethod
    def end(self, place: Place) -> None:
        """The last words, whether the game is won or only left."""
