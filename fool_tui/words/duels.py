"""What a duel is for. Next to the World or to Death, the higher die may be the worse one."""

from engine import State, cards
from engine.board import HOME_TILE
from engine.outlook import duel_ends
from engine.refusals import SIDES, pending

_USUAL = "Higher goes 1 forward, lower 1 back."


def duel_prompt(state: State) -> str:
    """What is wanted of the duellist who is asked, to follow their name."""
    question = pending(state)
    rival, (better_lost, _) = state.setup.names[question.rival or 0], _stakes(state)
    if question.about == "duel":
        return f"throw {'low' if better_lost else 'one die'} to duel {rival}"
    if question.held == (1 if better_lost else SIDES):
        return f"throw one die to tie {rival}'s {question.held}"
    return f"throw one die to {'go under' if better_lost else 'beat'} {rival}'s {question.held}"


def duel_note(state: State) -> str:
    """What hangs on the pending duel, as the one who is asked sees it."""
    return _stakes(state)[1]


def duel_is_unusual(state: State) -> bool:
    return duel_note(state) != _USUAL


def _stakes(state: State) -> tuple[bool, str]:
    """Whether the duel is better lost, and why."""
    seat, rival = pending(state).seat, pending(state).rival or 0
    won, lost = duel_ends(state)
    name, tile = state.setup.names[rival], state.pawns[seat].tile
    if lost.winner == seat:
        return True, f"Throw lower, and you step back to {HOME_TILE} and win."
    if won.winner == rival:
        return True, f"Throw higher, and {name} steps back to {HOME_TILE} to win."
    if state.setup.rules.death == "override":
        if tile + 1 == cards.DEATH.tile:
            return True, "The higher die steps forward onto Death."
        if tile - 1 == cards.DEATH.tile and not state.pawns[seat].shield:
            return False, "Throw lower, and you step back onto Death."
    return False, _USUAL
