"""The pending question in words, and what is special about a pawn."""

from typing import assert_never

from engine import Pawn, Question, State
from engine.refusals import pending
from engine.rules import steps_of
from fool_tui.words.duels import duel_prompt
from fool_tui.words.tiles import CARD_WORDS, in_sentence


def prompt(state: State) -> str:
    """What is wanted of the asked player, to follow their name: "roll two dice"."""
    question, names = pending(state), state.setup.names
    match about := question.about:
        case "roll":
            if question.card:
                return f"roll again for {in_sentence(question.card)}"
            return "roll two dice" if question.dice == 2 else "roll one die"
        case "arrow":
            return f"throw one die to go {'forward' if question.direction > 0 else 'back'}"
        case "duel" | "duel_reply":
            return duel_prompt(state)
        case "move":
            # No numbers here: typed back, they would be taken for an option's place in the list.
            return "move by one die, or by both?"
        case "player":
            assert question.card
            return CARD_WORDS[question.card].whom
        case "halving":
            return f"take your {question.held} in full, or halve it?"
        case "direction":
            return f"which way does {names[state.turn]}'s {question.held} go?"
        case _:
            assert_never(about)


def option_label(question: Question, option: str) -> str:
    """An option as a list shows it. Under Free will it carries its steps: "high (6)"."""
    return f"{option} ({steps_of(question, option)})" if question.about == "move" else option


def pawn_status(pawn: Pawn) -> list[str]:
    """All that is special about a pawn, in a word or two each."""
    status = ["homeward"] if pawn.homeward else []
    if pawn.shield:
        status.append("shield")
    if pawn.owed:
        status.append(CARD_WORDS[pawn.owed].owed_label)
    return status
