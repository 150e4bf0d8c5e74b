"""What differs between the line front ends: how things are said, and how commands are read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from fool_tui.lines.channel import Channel
from fool_tui.table.commands import Command, CommandType
from fool_tui.table.updates import Appended, Notice, Reply, Rewound, Said
from fool_tui.table.views import GameView, RoomView, View

WIN_OPTIONS = ("win", "play")
ALIASES = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "w": "where"}  # in prose


class Help(Command, frozen=True):
    """A front end answers this itself, from its view."""


class Unreadable(Command, frozen=True):
    """A line that was meant as a command. It is refused when its turn comes."""

    reason: str


class Voice(ABC):
    is_prose = True
    hint = ""  # follows the refusal of a word that may have been meant as a command

    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    @abstractmethod
    def command(self, line: str, kinds: Sequence[CommandType]) -> Command | None:
        """The command that the line gives, if it is one."""

    @abstractmethod
    def help(self, view: View, kinds: Sequence[CommandType]) -> None: ...

    @abstractmethod
    def room(self, view: RoomView, before: RoomView | None) -> None:
        """Tell whatever is new in a waiting room."""

    @abstractmethod
    def begin(self, view: GameView) -> None: ...

    @abstractmethod
    def presence(self, view: GameView, before: GameView | None) -> None:
        """Tell whatever is new about who is away, who watches and whom the game waits for."""

    @abstractmethod
    def move(self, view: GameView, update: Appended | Rewound) -> None: ...

    @abstractmethod
    def ask(self, view: GameView) -> None:
        """Ask the question, or where to save a held game, or whether to take the win."""

    @abstractmethod
    async def end(self, view: GameView, farewell: Reply | None) -> None:
        """The last words, whether the game is over or only left."""

    @abstractmethod
    def tell(self, news: Said | Notice | Reply) -> None: ...

    @abstractmethod
    def error(self, text: str) -> None: ...
