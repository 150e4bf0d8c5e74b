"""The interface of a waiting room, where a network game gathers its players."""

from abc import ABC, abstractmethod

from engine import CLASSIC, Board, HouseRules, Player
from fool_tui.table.base import Table
from fool_tui.table.updates import Publisher, Said


class Room(Publisher, ABC):
    """Publishes Changed, Said, Notice and Stopped. Methods raise FoolError.

    When the game begins, `table` is set, not yet started, and a last Changed is published.
    """

    def __init__(self) -> None:
        super().__init__()
        self.players: list[Player | None] = []  # by seat; None while it is open
        self.my_seat: int | None = None
        self.board: Board = CLASSIC
        self.rules = HouseRules()
        self.hints = False
        self.is_opener = False  # the opener arranges bots, board and rules, and starts the game
        self.invitation: list[tuple[str, str]] = []  # what to tell friends, such as a code
        self.chat: list[Said] = []
        self.table: Table | None = None

    @abstractmethod
    def set_me(self, name: str, pawn: str) -> None:
        """Ask for another name or pawn."""

    @abstractmethod
    def set_bot(self, seat: int, level: str | None) -> None:
        """Seat a bot, or with None open its seat again."""

    @abstractmethod
    def set_game(self, board: Board, rules: HouseRules, hints: bool) -> None: ...

    @abstractmethod
    def begin(self) -> None:
        """Start with those who are seated, dropping the open seats."""

    @abstractmethod
    def say(self, text: str) -> None: ...

    @abstractmethod
    async def close(self) -> None:
        """Leave before the game begins; after that it is the table that is closed."""
