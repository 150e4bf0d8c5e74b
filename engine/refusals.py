"""Whether an event answers the pending question, and if not, why."""

from engine.errors import Refusal, quote
from engine.events import Event, Throw
from engine.state import Question, State

SIDES = 6


def pending(state: State) -> Question:
    """The open question. Raises Refusal once the game is over."""
    if state.question is None:
        raise Refusal(f"the game is over: {state.setup.names[state.winner or 0]} has won")
    return state.question


def check(state: State, event: Event) -> Question:
    """The question that the event answers. Raises Refusal."""
    question = state.question or pending(state)
    names = state.setup.names
    if event.seat != question.seat or type(event.seat) is not int:
        seated = type(event.seat) is int and 0 <= event.seat < len(names)
        who = names[event.seat] if seated else f"seat {quote(event.seat)}"
        raise Refusal(f"it is for {names[question.seat]} to answer, not {who}")
    if isinstance(event, Throw):
        if not question.dice:
            options = ", ".join(question.options)
            raise Refusal(f"{names[question.seat]} must choose, not throw: one of {options}")
        if type(event.faces) is not tuple:
            raise Refusal(f"a throw's faces must be a tuple, not {quote(event.faces)}")
        if len(event.faces) != question.dice:
            dice = "one die" if question.dice == 1 else "two dice"
            raise Refusal(f"this throw takes {dice}, not {len(event.faces)}")
        for face in event.faces:
            if type(face) is not int or not 1 <= face <= SIDES:
                raise Refusal(f"a die shows 1 to {SIDES}, not {quote(face)}")
    elif question.dice:
        raise Refusal(f"{names[question.seat]} must throw, not choose")
    elif event.option not in question.options:
        options = ", ".join(question.options)
        raise Refusal(f"{quote(event.option)} is not an option; choose one of {options}")
    return question
