"""Winning chances for the screen, worked out off the UI thread."""

from dataclasses import dataclass
from random import Random

from textual.message import Message
from textual.widget import Widget
from textual.worker import get_current_worker

from engine import State

_ROLLOUTS = 1000

Chances = tuple[float, ...]


@dataclass
class Estimated(Message):
    state: State
    chances: Chances


@dataclass
class Hinted(Message):
    state: State
    chances: dict[str, float]
    reason: str


def request_chances(owner: Widget, state: State, refined: bool) -> None:
    """Post the instant estimate, and then perhaps a better one."""

    def work() -> None:
        from engine.odds import estimate, refine

        owner.post_message(Estimated(state, estimate(state)))
        # Rollouts under Free will are played by experts, which takes far too long for a screen.
        wanted = refined and state.question and state.setup.rules.move == "total"
        # A moment's wait: in a quick game the position is gone before rollouts could help.
        if wanted and not get_current_worker().cancelled_event.wait(0.5):
            owner.post_message(Estimated(state, refine(state, _ROLLOUTS, Random(0))))

    owner.run_worker(work, group="chances", thread=True, exclusive=True)


def request_hint(owner: Widget, state: State) -> None:
    def work() -> None:
        from engine.odds import option_chances
        from fool_tui.analysis.choices import hint_reason

        chances = option_chances(state)
        owner.post_message(Hinted(state, chances, hint_reason(state, chances)))

    owner.run_worker(work, group="hint", thread=True, exclusive=True)
