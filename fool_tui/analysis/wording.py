"""A review in words, for the printed report and the app alike."""

from typing import NamedTuple

from engine import History
from engine.odds import Review
from fool_tui.words.narrator import Sentence, narrate

EXPLANATION = (
    "Luck is what the dice gave beyond their average; mistakes are what choices gave away. "
    "Both are estimates, in points of winning chance."
)


class Moment(NamedTuple):
    """An event that turned the game, and the chances of the seat that it concerned most."""

    number: int
    turn: int
    seat: int
    before: float
    after: float
    story: list[Sentence]


def moments(history: History, review: Review) -> list[Moment]:
    return [_moment(history, review, number) for number in review.turning_points]


def _moment(history: History, review: Review, number: int) -> Moment:
    before, after = review.chances[number - 1], review.chances[number]
    step = history.steps[number]
    moves = [abs(now - then) for now, then in zip(after, before, strict=True)]
    moves[step.happenings[0].seat] *= 2  # it is the actor's moment, unless clearly another's
    seat = moves.index(max(moves))
    story = [line for line in narrate(step) if line.tone != "turn"]
    turn = history.steps[number - 1].state.turn_number
    return Moment(number, turn, seat, before[seat], after[seat], story)


def percent(chance: float) -> str:
    """Only what is settled shows as 0% or 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def points(change: float) -> str:
    """A change of chance, with its sign."""
    return f"{100 * change:+z.1f}"
