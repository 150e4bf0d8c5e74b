"""What one guest may see of the lobby."""

import time
from typing import Literal

from msgspec import Struct

from engine import State
from fool_tui.table.clock import UNITS
from fool_tui.table.commands import CommandType
from fool_tui.table.views import View
from fool_tui.words.phrases import counted

# In the order of the lobby. The first five are a guest's own.
Status = Literal["your_turn", "invited", "result", "waiting", "accepted", "open", "playing", "over"]


class LobbyRow(Struct, frozen=True, kw_only=True):
    """A row of the lobby: an invitation, a table or a finished game."""

    id: str
    status: Status
    label: str
    players: tuple[str, ...]
    free_will: bool
    since: float
    mine: frozenset[int] = frozenset()  # the guest's own, among `players`
    rated: bool = False
    extras: tuple[str, ...] = ()  # what else sets it apart, such as a board or a clock
    note: str = ""
    turn: int | None = None
    winner: str | None = None
    position: State | None = None  # of the guest's own game
    commands: tuple[CommandType, ...] = ()  # what can be done to it, besides going there

    @property
    def needs_you(self) -> bool:
        return self.status in ("your_turn", "invited")

    @property
    def who(self) -> str:
        return ", ".join(name for seat, name in enumerate(self.players) if seat not in self.mine)

    @property
    def game(self) -> str:
        return "Rated" if self.rated else "Free will" if self.free_will else "Classic"

    @property
    def age(self) -> tuple[int, str] | None:
        """How many whole days, hours or minutes, unless it is under a minute."""
        seconds = int(time.time() - self.since)
        return next(((seconds // size, unit) for unit, size in UNITS[:-1] if seconds >= size), None)

    def prose(self) -> str:
        who = f"with {self.who}" if self.mine and self.who else self.who
        game = "rated Free will" if self.rated else self.game
        turn = f"turn {self.turn}" if self.turn else ""
        age = f"{counted(*self.age)} ago" if self.age else ""
        parts = filter(None, (who, game, *self.extras, turn, self.note, age))
        return f"{self.label.removesuffix('?')}: {'; '.join(parts)}."

    def json(self) -> dict[str, object]:
        keys = ("id", "status", "players", "winner", "free_will", "rated", "turn")
        return {key: getattr(self, key) for key in keys} | {
            "your_turn": self.status == "your_turn",
            "since": int(self.since),
            "about": list(filter(None, (*self.extras, self.note))),
        }


class LobbyView(View, frozen=True, kw_only=True):
    you: str
    name_taken: bool  # whether the name that they asked for is someone else's
    seat_code: str | None  # for a guest whose name isn't kept
    rating: int | None
    ssh_command: str
    greeting: tuple[str, ...]
    message: tuple[str, ...]  # of the day
    mine: list[LobbyRow]  # what waits for them comes first
    tables: list[LobbyRow]
    finished: list[LobbyRow]
    people: list[tuple[str, str]]  # who is here, the guest first, and what each is doing
