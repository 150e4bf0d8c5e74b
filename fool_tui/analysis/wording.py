"""A review in words, for the printed report and the app alike."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import History
from engine.odds import Review
from fool_tui.words.narrator import Sentence, narrate
from fool_tui.words.phrases import percent, points

_NOTABLE = 0.005
_TELLING = 0.05  # a share of the chance of winning that is worth a remark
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
    """Early in a game the turning points can be too slight to show in whole per cents."""
    found = (_moment(history, review, number) for number in review.turning_points)
    return [one for one in found if percent(one.before) != percent(one.after)]


def _moment(history: History, review: Review, number: int) -> Moment:
    before, after = review.chances[number - 1], review.chances[number]
    step = history.steps[number]
    moves = [abs(now - then) for now, then in zip(after, before, strict=True)]
    moves[step.happenings[0].seat] *= 2  # prefer the player who threw or chose
    seat = moves.index(max(moves))
    turn = history.steps[number - 1].state.turn_number
    return Moment(number, turn, seat, before[seat], after[seat], story_of(history, number))


def story_of(history: History, number: int) -> list[Sentence]:
    """An event's sentences. Under Free will a roll moves nobody, so its choice is included."""
    question = history.steps[number].state.question
    steps = history.steps[number : number + 1 + bool(question and question.about == "move")]
    return [line for step in steps for line in narrate(step) if line.tone != "turn"]


def dice_and_choices(review: Review, names: Sequence[str]) -> list[str]:
    """How much of the result came from each, for the winner or else the favourite."""
    first, last = review.chances[0], review.chances[-1]
    seat = last.index(max(last))
    dice, choices = review.luck[seat], review.choices[seat]
    if abs(dice) + abs(choices) < _NOTABLE:
        return []
    # A win goes unnamed, since it may be that of a bot in a person's seat.
    result = "The win" if last[seat] == 1 else f"{names[seat]}'s lead"
    if choices <= 0 < dice:
        verdict = f"{result} was all dice{', in spite of the choices' * (choices < -_TELLING)}."
    elif dice <= 0 < choices:
        verdict = f"{result} was all choices{', in spite of the dice' * (dice < -_TELLING)}."
    elif dice <= 0 and choices <= 0:
        verdict = f"{result} came from the starting position."
    else:
        share = dice / (dice + choices)
        verdict = f"{result} was {share:.0%} dice and {1 - round(share, 2):.0%} choices."
    own = review.mistakes[seat]
    sums = (
        f"From {percent(first[seat])}: dice {points(dice)} points, "
        f"rivals' choices {points(choices + own)}, own {points(-own)}."
    )
    return [verdict, sums]
