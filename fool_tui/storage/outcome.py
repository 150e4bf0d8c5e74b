"""Who plays each seat of a recorded game, and how the game ended."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import State
from engine.errors import quote
from engine.setup import BOT_LEVELS, DEFAULT_LEVEL
from fool_tui.storage.errors import FileError
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need, pack_hand_over

# A hand-over and a resignation last for the game. A stand-in plays until the person returns.
Kind = Literal["hand_over", "resigned", "stand_in", "returned", "took_win"]
FOR_GOOD: tuple[Kind, ...] = ("hand_over", "resigned")
_PROOF_KINDS: tuple[Kind, ...] = ("resigned", "stand_in", "returned", "took_win")
_CHANGES = {
    "hand_over": "A {level} bot takes over from {name}.",
    "resigned": "{name} resigns, and a bot takes the seat.",
    "stand_in": "A bot now plays for {name}, who can take the seat back.",
    "returned": "{name} takes the seat back.",
    "took_win": "{name} takes the win, as the others have resigned.",
}


class SeatChange(NamedTuple):
    """What became of a person's seat just after the event numbered `after`."""

    after: int
    seat: int
    kind: Kind
    level: str = DEFAULT_LEVEL  # of the bot that plays it from then on


class Outcome(NamedTuple):
    winner: int | None  # None if everyone has left the game
    by: Literal["play", "resignation", "abandoned"]
    credited: bool  # False if a bot won in a seat that it took from a person


def pack_change(seat: int, kind: Kind, level: str = DEFAULT_LEVEL) -> Record:
    """Release 1.0 passes over `proof` records and unknown keys, so it still sees a sound game."""
    if kind in FOR_GOOD:
        record = pack_hand_over(seat, level)
        return record | ({"resigned": True} if kind == "resigned" else {})
    return {"type": "proof", kind: seat}


def read_change(record: Record, after: int, seats: int) -> SeatChange | None:
    """The change that a `hand_over` or `proof` record makes, if any. Raises FileError."""
    if record["type"] == "hand_over":
        kind: Kind = "resigned" if record.get("resigned") else "hand_over"
        change = SeatChange(after, need(record, "seat", int), kind, need(record, "level", str))
    elif named := [each for each in _PROOF_KINDS if each in record]:
        change = SeatChange(after, need(record, named[0], int), named[0])
    else:
        return None
    if change.seat not in range(seats) or change.level not in BOT_LEVELS:
        raise FileError(f"seat {quote(change.seat)} can't go to a bot of {quote(change.level)}")
    return change


def outcome_of(state: State, count: int, latest: dict[int, SeatChange]) -> Outcome | None:
    """`latest` is the change that holds for each seat now, after `count` events."""
    kinds = {seat: change.kind for seat, change in latest.items()}
    if state.winner is not None:
        own = kinds.get(state.winner, "returned") in ("returned", "took_win")
        return Outcome(state.winner, "play", own)
    for change in latest.values():
        if change.kind == "took_win" and change.after == count:  # unless 1.0 has played on
            return Outcome(change.seat, "resignation", True)
    if "resigned" in kinds.values():
        people = (seat for seat, player in enumerate(state.setup.players) if not player.bot)
        if all(kinds.get(seat) in FOR_GOOD for seat in people):
            return Outcome(None, "abandoned", False)
    return None


def change_words(change: SeatChange, names: Sequence[str]) -> str:
    return _CHANGES[change.kind].format(name=names[change.seat], level=change.level)


def headline(outcome: Outcome, names: Sequence[str]) -> str:
    if outcome.winner is None:
        return "The game is abandoned"
    if not outcome.credited:
        return f"A bot wins in {names[outcome.winner]}'s seat"
    return f"{names[outcome.winner]} wins{' by resignation' * (outcome.by == 'resignation')}"
