"""Players that are programs. Throws need no skill, so a bot is one `decide` method."""

from random import Random
from typing import Protocol

from engine.errors import SetupError, quote
from engine.refusals import pending
from engine.rollouts import casual_option
from engine.setup import BOT_LEVELS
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
        return casual_option(state)


class ExpertBot:
    """Takes the option that leaves it the best chance of winning."""

    def decide(self, state: State, rng: Random) -> str:
        from engine.odds.chances import best_option  # most runs never need the odds

        return best_option(state)


_BOTS: dict[str, type[Bot]] = {"random": RandomBot, "casual": CasualBot, "expert": ExpertBot}


def make_bot(level: str) -> Bot:
    if level not in _BOTS:
        raise SetupError(f"unknown bot level {quote(level)}; use {', '.join(BOT_LEVELS)}")
    return _BOTS[level]()
