"""Players that are programs. Throws need no skill, so a bot is one `decide` method."""

from random import Random
from typing import Protocol

from engine.errors import SetupError, quote
from engine.events import Choice
from engine.refusals import pending
from engine.rules import apply
from engine.setup import BOT_LEVELS
from engine.standings import progress
from engine.state import State


class Bot(Protocol):
    def decide(self, state: State, rng: Random) -> str:
        """One of `state.question.options`. All chance must come from `rng`."""


class RandomBot:
    def decide(self, state: State, rng: Random) -> str:
        options = pending(state).options
        # Only random() is promised to give the same numbers in every Python.
        return options[int(rng.random() * len(options))]


class CasualBot:
    """Takes the option that leaves it furthest ahead of its best rival."""

    def decide(self, state: State, rng: Random) -> str:
        question = pending(state)

        def lead(option: str) -> tuple[bool, bool, int]:
            after, _ = apply(state, Choice(question.seat, option))
            rivals = [progress(pawn) for pawn in after.pawns]
            mine = rivals.pop(question.seat)
            return after.winner == question.seat, after.winner is None, mine - max(rivals)

        return max(question.options, key=lead)


_BOTS: dict[str, type[Bot]] = {"random": RandomBot, "casual": CasualBot}


def make_bot(level: str) -> Bot:
    if level not in _BOTS:
        raise SetupError(f"unknown bot level {quote(level)}; use {', '.join(BOT_LEVELS)}")
    return _BOTS[level]()
