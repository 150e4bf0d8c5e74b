"""A local game's dice and bots."""

from random import Random, SystemRandom

from engine import History, State, Throw
from engine.refusals import SIDES, pending


def chance_for(seed: int | None, number: int) -> Random:
    """The source for one event. Each has its own, so a resumed game needs only the seed."""
    return SystemRandom() if seed is None else Random(f"fools-journey {seed} {number}")


def daily_chance(number: int, history: History) -> Random:
    """Each seat's rolls, arrows and duels are counted apart, so that no choice shifts them."""
    questions = (pending(step.state) for step in history.steps)
    asked = [(question.seat, question.kind) for question in questions]
    seat, kind = asked[-1]
    return Random(f"fools-journey daily {number} {seat} {kind} {asked.count((seat, kind))}")


def throw(state: State, rng: Random) -> Throw:
    question = pending(state)
    # Only random() is promised to give the same numbers in every Python.
    faces = tuple(1 + int(rng.random() * SIDES) for _ in range(question.dice))
    return Throw(question.seat, faces)
