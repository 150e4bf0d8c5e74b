"""A game's review as it concerns its players, for the printed report, the page and the app."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine import History
from engine.odds import Review
from engine.odds.hindsight import Verdict, judge, sum_up
from fool_tui.analysis.choices import costliest, mistakes_in
from fool_tui.storage.recording import Recording
from fool_tui.words.narrator import Sentence, narrate
from fool_tui.words.phrases import percent, points

_NOTABLE = 0.005
_TELLING = 0.05  # a share of the chance of winning that is worth a remark
EXPLANATION = (
    "Luck is what the dice gave beyond their average; mistakes are what a player's own choices "
    "gave away. Both are estimates, and a point is one chance in a hundred of winning."
)


class Moment(NamedTuple):
    """An event that turned the game, and the chances of the seat that it concerned most."""

    number: int
    turn: int
    seat: int
    before: float
    after: float
    story: list[Sentence]


class Highlight(NamedTuple):
    number: int
    title: str
    story: str


def review_of(
    recording: Recording, on_verdict: Callable[[int, Verdict], None] = lambda number, verdict: None
) -> Review:
    """The engine's review, which knows only of play, brought into line with the result.

    A player's mistakes are those that they can try again: their own, and of a point or more.
    """
    steps, verdicts = recording.history.steps, []
    for number, verdict in enumerate(judge(steps)):
        verdicts.append(verdict)
        on_verdict(number, verdict)
    review = sum_up(steps, verdicts)
    mistakes = [0.0] * len(review.mistakes)
    for number in mistakes_in(recording, verdicts):
        mistakes[steps[number].happenings[0].seat] += verdicts[number].mistake
    last = recording.chances_at_end(len(steps) - 1) or review.chances[-1]
    return review._replace(chances=(*review.chances[:-1], last), mistakes=tuple(mistakes))


def highlights(recording: Recording, review: Review) -> dict[str, list[Highlight]]:
    """What a report lists, by heading. The reasons are slow, so use a thread."""
    found: dict[str, list[Highlight]] = defaultdict(list)
    names = recording.header.setup.names
    for mistake in costliest(recording, review.verdicts):
        title = f"Turn {mistake.turn}: {mistake.account}"
        found["The costliest choices"].append(Highlight(mistake.number, title, mistake.reason))
    for number, turn, seat, before, after, story in moments(recording.history, review):
        title = f"Turn {turn}: {names[seat]} from {percent(before)} to {percent(after)}"
        told = " ".join(line.text(names) for line in story)
        found["The moments that mattered most"].append(Highlight(number, title, told))
    return found


def moments(history: History, review: Review) -> list[Moment]:
    """Early in a game the turning points can be too slight to show in whole per cents."""
    found = (_moment(history, review, number) for number in review.turning_points)
    return [one for one in found if percent(one.before) != percent(one.after)]


def _moment(history: History, review: Review, number: int) -> Moment:
    before, after = review.verdicts[number - 1].chances, review.verdicts[number].chances
    step = history.steps[number]
    moves = [abs(now - then) for now, then in zip(after, before, strict=True)]
    moves[step.happenings[0].seat] *= 2  # prefer the player who threw or chose
    seat = moves.index(max(moves))
    turn = history.steps[number - 1].state.turn_number
    # Under Free will a roll moves nobody, so its choice is told with it.
    is_roll = step.state.question and step.state.question.about == "move"
    steps = history.steps[number : number + (2 if is_roll else 1)]
    story = [line for each in steps for line in narrate(each) if line.tone != "turn"]
    return Moment(number, turn, seat, before[seat], after[seat], story)


def dice_and_choices(review: Review, names: Sequence[str]) -> list[str]:
    """How much of the result came from each, for the winner or else the favourite."""
    first, last = review.chances[0], review.chances[-1]
    if last != review.verdicts[-1].chances:  # a resignation decided it, and not the board
        return []
    seat = last.index(max(last))
    dice, choices = review.luck[seat], review.choices[seat]
    if abs(dice) + abs(choices) < _NOTABLE:
        return []
    # A win goes unnamed, since it may be that of a bot in a person's seat.
    result = "The win" if last[seat] == 1 else f"{names[seat]}'s lead"
    if choices <= 0 < dice:
        despite = ", in spite of the choices" if choices < -_TELLING else ""
        verdict = f"{result} was all dice{despite}."
    elif dice <= 0 < choices:
        despite = ", in spite of the dice" if dice < -_TELLING else ""
        verdict = f"{result} was all choices{despite}."
    elif dice <= 0 and choices <= 0:
        verdict = f"{result} came from the starting position."
    else:
        share = dice / (dice + choices)
        verdict = f"{result} was {share:.0%} dice and {1 - round(share, 2):.0%} choices."
    own = review.mistakes[seat]
    sums = (
        f"From {percent(first[seat])}: dice {points(dice)} points, "
        f"others' choices {points(choices + own)}, own {points(-own)}."
    )
    return [verdict, sums]
