"""Who plays each seat of a recorded game, and how the game ended."""

from collections.abc import Sequence
from typing import Literal

from engine import State
from fool_tui.storage.records import FOR_GOOD, SeatChange

Outcome = Literal["play", "resignation", "abandoned"]
_CHANGES = {
    "hand_over": "A {level} bot takes over from {name}.",
    "resigned": "{name} resigns, and a bot takes the seat.",
    "stand_in": "A bot now plays for {name}, who can take the seat back.",
    "returned": "{name} takes the seat back.",
    "took_win": "{name} takes the win, as the others have resigned.",
}


def outcome_of(state: State, count: int, latest: dict[int, SeatChange]) -> Outcome | None:
    """`latest` is the change that holds for each seat now, after `count` events."""
    if state.winner is not None:
        return "play"
    # Release 1.0 knew nothing of a win that was taken, and may have played on.
    if any(change.kind == "took_win" and change.after == count for change in latest.values()):
        return "resignation"
    kinds = {seat: change.kind for seat, change in latest.items()}
    people = (seat for seat, player in enumerate(state.setup.players) if not player.bot)
    if "resigned" in kinds.values() and all(kinds.get(seat) in FOR_GOOD for seat in people):
        return "abandoned"
    return None


def change_words(change: SeatChange, names: Sequence[str]) -> str:
    return _CHANGES[change.kind].format(name=names[change.seat], level=change.level)
