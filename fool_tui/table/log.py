"""The one part of a table that differs between home, a server and a LAN."""

from abc import ABC, abstractmethod
from random import Random
from typing import NamedTuple

from fool_tui.storage.game_file import GameFile
from fool_tui.storage.records import Kind
from fool_tui.table.answers import Answer
from fool_tui.table.commands import CommandType, Find
from fool_tui.table.updates import Publisher, Said, Signal


class Elsewhere(NamedTuple):
    """What goes on at the other programs of a game."""

    present: frozenset[int] = frozenset()
    holding_up: frozenset[int] = frozenset()  # seats whose share of the dice is overdue
    watchers: tuple[str, ...] = ()
    resigning: frozenset[int] = frozenset()  # seats whose resignations wait for the pending throw
    writes_next: bool = False  # whether one of them records the next event, and keeps its clock


class Log(Publisher, ABC):
    """Throws the dice and makes records durable. It publishes a record once that is on disk."""

    def __init__(self, file: GameFile) -> None:
        super().__init__()
        self.file = file

    @property
    @abstractmethod
    def busy(self) -> bool:
        """Whether an answer is on its way to the disk, so that no other may be given."""

    @property
    def elsewhere(self) -> Elsewhere:
        return Elsewhere()

    @property
    def invitation(self) -> list[tuple[str, str]]:
        """The address and code by which other programs reach this one."""
        return []

    @abstractmethod
    def chance(self) -> Random:
        """The source for a bot's next choice. It is the same after a restart if it must be."""

    @abstractmethod
    def answer(self, answer: Answer, timed_out: bool = False) -> None:
        """Record an answer to the pending question. Raises Refusal if it doesn't fit."""

    @abstractmethod
    def change_seat(self, seat: int, kind: Kind) -> None:
        """Record what a person has decided about their seat, or everyone here about a stand-in."""

    @abstractmethod
    def retry(self) -> None:
        """Write again what could not be saved."""

    @abstractmethod
    async def close(self) -> None: ...

    def start(self) -> None:
        """A front end is now there to show events."""

    def refusal(self, kind: CommandType) -> str | None:
        """Why this log can't carry out a command that the table would allow."""
        return "only a LAN game has players to find" if kind is Find else None

    def signal(self, what: Signal) -> None:
        """Tell the tables in other programs, if there are any, what the player here has done."""

    def note_idle(self, seats: frozenset[int]) -> None:
        """Note the idle seats, so that a vote which the log gathers doesn't wait for them."""

    def say(self, said: Said) -> None:
        self.publish(said)

    def take_back(self, count: int) -> None:
        """Keep only so many events. It is asked only of a log that no other terminal shares."""
        raise NotImplementedError

    def find(self, address: str) -> None:
        """Look for an absent player. It is asked only of a log that allows `Find`."""
        raise NotImplementedError
