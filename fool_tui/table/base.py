"""The one interface between a game and its front ends."""

from abc import ABC, abstractmethod
from pathlib import Path

from engine import History, Question, Refusal
from fool_tui.storage.game_file import GameFile
from fool_tui.table.pace import PACES, Pace
from fool_tui.table.updates import Publisher, Said

# Faces of real dice, an option, or None for the table's own dice.
Answer = tuple[int, ...] | str | None


class Table(Publisher, ABC):
    """A hot-seat game, a LAN peer or a seat on the SSH server. Methods raise FoolError."""

    networked = False  # other terminals take part: there is chat, and people come and go
    finds = False  # absent players are dialled, so a new address can be given to `find`
    hints = True  # whether winning chances may be shown during play

    def __init__(self, file: GameFile) -> None:
        super().__init__()
        self.file = file
        self.pace: Pace = PACES["instant"]  # how long bots wait, so that people can follow
        self.chat: list[Said] = []
        self.stopped: str | None = None  # the text of a `Stopped` update, for latecomers

    @property
    def history(self) -> History:
        return self.file.recording.history

    @property
    def manual_dice(self) -> bool:
        return self.file.recording.header.dice == "manual"

    def bot_level(self, seat: int) -> str | None:
        return self.file.recording.bot_level(seat)

    @property
    @abstractmethod
    def seats(self) -> frozenset[int]:
        """The seats that the people at this terminal answer for. A spectator has none."""

    @property
    def my_question(self) -> Question | None:
        """The pending question, if it is for this terminal to answer now."""
        question = self.history.state.question
        return question if question and question.seat in self.seats and not self.stopped else None

    @property
    def absent(self) -> frozenset[int]:
        """People's seats with nobody connected."""
        return frozenset()

    @property
    def awaited(self) -> frozenset[int]:
        """The seats that the game can't go on without."""
        question = self.history.state.question
        return frozenset([question.seat] if question else [])

    @property
    def watchers(self) -> tuple[str, ...]:
        return ()

    @property
    def invitation(self) -> list[tuple[str, str]]:
        """How others reach this terminal, as in a Room."""
        return []

    @abstractmethod
    def start(self) -> None:
        """Let bots and peers play. Call it on the event loop, after subscribing."""

    @abstractmethod
    def answer(self, answer: Answer = None) -> None:
        """Answer `my_question`. The event arrives as an `Appended` update, now or later."""

    def take_back(self) -> None:
        raise Refusal("nothing can be taken back in a network game")

    def say(self, text: str) -> None:
        raise Refusal("there is no chat at this table")

    def hand_over(self, seat: int) -> None:
        """Agree that a bot takes an absent seat. It does once all who remain agree."""
        raise Refusal("nobody is absent at this table")

    def find(self, address: str) -> None:
        """Look for an absent player at an address that was typed."""
        raise Refusal("only a LAN game has players to find")

    def hurry(self) -> None:
        """Cut a bot's pause short, where that is up to this terminal alone."""

    def retry(self) -> None:
        """Go on after `SaveFailed`."""

    def move_to(self, path: Path) -> None:
        """Record in a new file from now on."""
        self.file.move_to(path)
        self.retry()

    @abstractmethod
    async def close(self) -> None:
        """Leave the table. The game is on disk already."""
