"""The review of a game: the chances after each event, luck and mistakes."""

from collections.abc import Iterator, Mapping
from heapq import nlargest
from itertools import pairwise
from operator import add, sub
from typing import NamedTuple

from engine.events import Choice
from engine.history import History, Step
from engine.odds.chances import Chances, after_throws, blend, estimate, option_chances

TURNING_POINTS = 3
_UNMOVED = 1e-9


class Verdict(NamedTuple):
    """One step: the chances after it, each seat's luck in it, and what its chooser gave away."""

    chances: Chances
    luck: Chances
    mistake: float = 0.0
    best: str | None = None  # for a choice, the option that was best
    options: Mapping[str, float] = {}  # for a choice, the chooser's chance after each option


class Review(NamedTuple):
    """Luck and mistakes are in chances of winning, added up over the game: 0.1 is ten points."""

    chances: tuple[Chances, ...]  # for each step, from step 0
    luck: tuple[float, ...]  # for each seat: what all the dice gave it beyond their average
    mistakes: tuple[float, ...]  # for each seat: what its choices gave away, never below 0
    turning_points: tuple[int, ...]  # the events that moved the chances most, in game order
    verdicts: tuple[Verdict, ...]  # for each step
    choices: tuple[float, ...] = ()  # for each seat: what everyone's choices gave it or cost it


def review(history: History) -> Review:
    """The game so far, finished or not."""
    steps = history.steps[:]  # the game may go on in another thread
    return sum_up(steps, list(judge(steps)))


def judge(steps: list[Step]) -> Iterator[Verdict]:
    """A verdict for each step in turn, so that a caller can stop early."""
    no_luck = (0.0,) * len(steps[0].state.pawns)
    yield Verdict(estimate(steps[0].state), no_luck)
    for (_, before, _), (event, after, _) in pairwise(steps):
        chances = estimate(after)
        if isinstance(event, Choice):
            options = option_chances(before)
            mistake = max(options.values()) - options[event.option]
            best = max(options, key=options.__getitem__) if mistake else event.option
            yield Verdict(chances, no_luck, mistake, best, options)
        else:
            # Against the mean of all throws, not the last estimate: fair dice then average 0.
            yield Verdict(chances, tuple(map(sub, chances, blend(after_throws(before)))))


def sum_up(steps: list[Step], verdicts: list[Verdict]) -> Review:
    chances = tuple(verdict.chances for verdict in verdicts)
    luck = tuple(map(sum, zip(*[verdict.luck for verdict in verdicts], strict=True)))
    mistakes, choices = [0.0] * len(luck), [0.0] * len(luck)
    for step, (before, verdict) in zip(steps[1:], pairwise(verdicts), strict=True):
        if isinstance(step.event, Choice):
            mistakes[step.event.seat] += verdict.mistake
            choices = list(map(add, choices, map(sub, verdict.chances, before.chances)))
    swings = {number: swing(*pair) for number, pair in enumerate(pairwise(chances), 1)}
    moved = [number for number in swings if swings[number] > _UNMOVED]
    turning_points = sorted(nlargest(TURNING_POINTS, moved, key=swings.__getitem__))
    return Review(
        chances, luck, tuple(mistakes), tuple(turning_points), tuple(verdicts), tuple(choices)
    )


def swing(before: Chances, after: Chances) -> float:
    """How much of the chance of winning changed hands."""
    return sum(map(abs, map(sub, after, before))) / 2
