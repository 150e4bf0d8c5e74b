"""What a duel is for. Next to the World or to Death, the higher die may be the worse one."""

from typing import NamedTuple

from engine import State, cards
from engine.board import HOME_TILE
from engine.outlook import duel_ends
from engine.refusals import SIDES, pending

_USUAL = "Higher goes 1 forward, lower 1 back."


class Stakes(NamedTuple):
    better_lost: bool
    note: str


def duel_prompt(state: State) -> str:
    """What is wanted of the duellist who is asked, to follow their name."""
    question = pending(state)
    rival, better_lost = state.setup.names[question.rival or 0], _stakes(state).better_lost
    if question.about == "duel":
        return f"throw {'low' if better_lost else 'one die'} to duel {rival}"
    if question.held == (1 if better_lost else SIDES):
        return f"throw one die to tie {rival}'s {question.held}"
    return f"throw one die to {'go under' if better_lost else 'beat'} {rival}'s {question.held}"


def duel_note(state: State) -> str:
    """What hangs on the pending duel, as the one who is asked sees it."""
    return _stakes(state).note


def duel_is_unusual(state: State) -> bool:
    return duel_note(state) != _USUAL


def _stakes(state: State) -> Stakes:
    seat, rival = pending(state).seat, pending(state).rival or 0
    won, lost = duel_ends(state)
    name, tile = state.setup.names[rival], state.pawns[seat].tile
    if lost.winner == seat:
        return Stakes(True, f"Throw lower, and you step back to {HOME_TILE} and win.")
    if won.winner == rival:
        return Stakes(True, f"Throw higher, and {name} steps back to {HOME_TILE} to win.")
    if state.setup.rules.death == "override":
        if tile + 1 == cards.DEATH.tile:
            return Stakes(True, "The higher die steps forward onto Death.")
        if tile - 1 == cards.DEATH.tile and not state.pawns[seat].shield:
            return Stakes(False, "Throw lower, and you step back onto Death.")
    return Stakes(False, _USUAL)
