"""Winning chances for the screen, worked out off the UI thread."""

from dataclasses import dataclass
from random import Random

from textual.message import Message
from textual.widget import Widget
from textual.worker import get_current_worker

from engine import History, State

_ROLLOUTS = 1000
_BATCH = 50  # verdicts between two reports, so that a long game's chart grows as it is judged

Chances = tuple[float, ...]


@dataclass
class Estimated(Message):
    state: State
    chances: Chances


@dataclass
class Hinted(Message):
    state: State
    chances: dict[str, float]


@dataclass
class Reviewed(Message):
    chances: list[Chances]
    turning_points: tuple[int, ...]


def request_chances(owner: Widget, state: State, refined: bool) -> None:
    """Post the instant estimate, and then perhaps a better one."""

    def work() -> None:
        from engine.odds import estimate, refine

        owner.post_message(Estimated(state, estimate(state)))
        # A moment's wait: in a quick game the position is gone before rollouts could help.
        if refined and state.question and not get_current_worker().cancelled_event.wait(0.5):
            owner.post_message(Estimated(state, refine(state, _ROLLOUTS, Random(0))))

    owner.run_worker(work, group="chances", thread=True, exclusive=True)


def request_hint(owner: Widget, state: State) -> None:
    def work() -> None:
        from engine.odds import option_chances

        owner.post_message(Hinted(state, option_chances(state)))

    owner.run_worker(work, group="hint", thread=True, exclusive=True)


def request_review(owner: Widget, history: History) -> None:
    steps = history.steps[:]

    def work() -> None:
        from engine.odds.hindsight import judge, sum_up

        verdicts = []
        for verdict in judge(steps):
            if get_current_worker().is_cancelled:
                return
            verdicts.append(verdict)
            if len(verdicts) % _BATCH == 0:
                owner.post_message(Reviewed([each.chances for each in verdicts], ()))
        review = sum_up(steps, verdicts)
        owner.post_message(Reviewed(list(review.chances), review.turning_points))

    owner.run_worker(work, group="review", thread=True, exclusive=True)
