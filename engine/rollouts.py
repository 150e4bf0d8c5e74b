"""Playing a game on from a position, keeping only its final state."""

from collections.abc import Callable
from itertools import product
from random import Random

from engine.events import Choice, Event, Throw
from engine.refusals import SIDES, pending
from engine.rules import apply
from engine.setup import MAX_PLAYERS
from engine.standings import progress
from engine.state import State

Decide = Callable[[State, Random], str]

# By seat and number of dice, every throw there is: one random number picks one.
_THROWS = [
    [
        [Throw(seat, faces) for faces in product(range(1, SIDES + 1), repeat=dice)]
        for dice in range(3)
    ]
    for seat in range(MAX_PLAYERS)
]


def casual_option(state: State, rng: Random | None = None) -> str:
    """The option that leaves the chooser furthest ahead of their best rival."""
    question = pending(state)

    def lead(option: str) -> tuple[bool, bool, int]:
        after, _ = apply(state, Choice(question.seat, option))
        rivals = [progress(pawn) for pawn in after.pawns]
        mine = rivals.pop(question.seat)
        return after.winner == question.seat, after.winner is None, mine - max(rivals)

    return max(question.options, key=lead)


def next_event(state: State, rng: Random, decide: Decide = casual_option) -> Event:
    """A fair throw or a decision, whichever is asked for."""
    question = state.question or pending(state)
    if not question.dice:
        return Choice(question.seat, decide(state, rng))
    throws = _THROWS[question.seat][question.dice]
    # Only random() is promised to give the same numbers in every Python.
    return throws[int(rng.random() * len(throws))]


def play_out(state: State, rng: Random, rounds: int, decide: Decide = casual_option) -> State:
    """The end of the game, or the position once everyone has had `rounds` more turns."""
    last_turn = state.turn_number + rounds * len(state.pawns)
    while state.question and state.turn_number < last_turn:
        state, _ = apply(state, next_event(state, rng, decide))
    return state
