"""The one moment that a short account of a win should tell."""

from typing import NamedTuple

from engine import History
from engine.odds import Review
from fool_tui.analysis.wording import story_of
from fool_tui.words.narrator import Sentence
from fool_tui.words.phrases import percent

_NOTABLE = 0.05  # of the chance of winning


class TurningPoint(NamedTuple):
    number: int
    story: list[Sentence]


def turning_point(history: History, review: Review, winner: int) -> TurningPoint | None:
    """The event that did most for the winner. The last turn counts only if no other did much."""
    chances = [each[winner] for each in review.chances]
    gains = {number: chances[number] - chances[number - 1] for number in range(1, len(chances))}
    if not gains:
        return None
    turns = [step.state.turn_number for step in history.steps]
    earlier = [n for n in gains if turns[n - 1] < turns[-1] and gains[n] >= _NOTABLE]
    number = max(earlier or gains, key=gains.__getitem__)
    lines = story_of(history, number)
    # The last moves say where the event left the pawns, and what took them there.
    moves = [line for line in lines if line.tone == "move"][-2:] or lines[-1:]
    swing = f"{{{winner}}} from {percent(chances[number - 1])} to {percent(chances[number])}"
    heading = Sentence("win", f"Turning point: turn {turns[number - 1]} took {swing}.", (winner,))
    return TurningPoint(number, [heading, *moves])
