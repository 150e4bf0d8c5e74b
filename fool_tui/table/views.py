"""All that one person may see now, and the commands that are open to them.

A front end that has the latest view and the updates since can draw everything.
"""

import time
from pathlib import Path

import msgspec

from engine import Board, History, Player, Question
from fool_tui.storage.recording import Recording
from fool_tui.table.commands import ComeBack, CommandType, tag_of
from fool_tui.table.pace import Pace
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Said

_TOO_LATE = 1.5  # seconds after a timeout in which a key is taken to have come too late


class View(msgspec.Struct, frozen=True, kw_only=True):
    commands: dict[str, str | None]  # by tag: why each is closed, or None if it is open
    chat: tuple[Said, ...] = ()
    links: tuple[str, ...] = ()  # that seat browsers here, for whoever may share them

    def refusal(self, kind: CommandType) -> str | None:
        return self.commands.get(tag_of(kind), "that can't be done here")

    def can(self, kind: CommandType) -> bool:
        return self.refusal(kind) is None


class RoomView(View, frozen=True, kw_only=True):
    roster: Roster
    seat: int | None = None  # a watcher has none
    keeps_seat: bool = False  # whether it stays theirs if they leave
    freeable: frozenset[int] = frozenset()
    watchers: tuple[str, ...] = ()
    about: tuple[tuple[str, str], ...] = ()  # labelled lines, such as the code to tell friends
    # What can be set besides the house rules.
    boards: tuple[Board, ...] = ()
    clocks: tuple[int, ...] = ()
    switches: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.roster.seated]

    @property
    def me(self) -> Player | None:
        return None if self.seat is None else self.roster.players[self.seat]


class GameView(View, frozen=True, kw_only=True):
    """Times are by `time.monotonic`."""

    recording: Recording  # it grows as the game goes on
    claimed: frozenset[int]  # this person's seats, whether or not a bot plays them now
    seats: frozenset[int]  # those that are answered for here
    question: Question | None  # the pending one, if it is to be answered here now
    awaited: frozenset[int]  # the seats that the game can't go on without
    absent: frozenset[int]
    idle: frozenset[int]  # people whose turns don't wait for them
    win_offered: int | None  # the seat that must take the win or play on
    replaceable: frozenset[int]  # the seats that this person may agree to give to a bot
    resignable: frozenset[int]
    watchers: tuple[str, ...]
    shared: bool  # whether people take part from elsewhere
    pace: Pace  # that the bots keep to
    hints: bool  # whether winning chances may be shown during play
    about: tuple[tuple[str, str], ...]  # labelled lines on how others reach this game
    path: Path | None  # where the game is kept, if that is on this person's machine
    held: str | None  # why the game can't be saved, if it is for this person to mend that
    stopped: str | None  # why nothing more will happen, though nobody has won
    is_followed: bool  # whether its rematch has begun without waiting, so `Rematch` leads there
    others_here: bool  # whether anyone else has a place at the table, in this program
    deadline: float | None  # when a bot answers for the player who is asked
    allowed: float | None  # the seconds that the clock gave for this answer
    go_on_at: float | None  # when this person may agree to go on without that player
    interrupted_at: float | None  # when a bot last closed a question of this person's

    @property
    def history(self) -> History:
        return self.recording.history

    @property
    def names(self) -> tuple[str, ...]:
        return self.history.setup.names

    @property
    def over(self) -> bool:
        return self.recording.outcome is not None

    @property
    def next_event(self) -> int:
        return self.history.count + 1

    @property
    def manual_dice(self) -> bool:
        return self.recording.header.dice == "manual"

    @property
    def win_would_count(self) -> bool:
        """It wouldn't if the others only backed out, before their first answers."""
        return not all(seat.backed_out for seat in self.recording.result.seats if seat.resigned)

    @property
    def time_left(self) -> float | None:
        if self.deadline is None or self.allowed is None:
            return None
        return min(max(self.deadline - time.monotonic(), 0), self.allowed)

    @property
    def just_timed_out(self) -> bool:
        """Whether a key pressed now was probably meant for a question that has just closed."""
        at = self.interrupted_at
        return at is not None and time.monotonic() - at < _TOO_LATE

    @property
    def any_key_returns(self) -> bool:
        """At a shared keyboard nobody can tell whose key it was, so they must ask to come back."""
        return len(self.claimed) == 1 and self.can(ComeBack)
