"""Who plays each seat of a recorded game, and how the game ended."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine import State
from fool_tui.storage.records import FOR_GOOD, SeatChange

_CHANGES = {
    "hand_over": "A {level} bot takes over from {name}.",
    "resigned": "{name} resigns, and a bot takes the seat.",
    "stand_in": "A bot now plays for {name}, who can take the seat back.",
    "returned": "{name} takes the seat back.",
    "took_win": "{name} takes the win, as the others have resigned.",
}


class Outcome(NamedTuple):
    winner: int | None  # None if everyone has left the game
    by: Literal["play", "resignation", "abandoned"]
    credited: bool  # False if a bot won in a seat that it took from a person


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
