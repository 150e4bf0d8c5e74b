"""What people type in answer to a question."""

import re

from engine import Question, Refusal
from engine.errors import quote
from engine.text import fold_name

MAX_ANSWER = 1000

# The faces of real dice, an option, or None to throw the table's own dice.
Answer = tuple[int, ...] | str | None


def parse_answer(text: str, question: Question, manual_dice: bool) -> Answer:
    """Raises Refusal. Whether the faces fit the throw is left to the engine."""
    if len(text) > MAX_ANSWER:
        raise Refusal(f"an answer can have at most {MAX_ANSWER:,} characters")
    text = text.strip()
    if not question.dice:
        return _option(text, question.options)
    if manual_dice:
        return _faces(text, question.dice)
    if text:
        raise Refusal(f"the computer throws the dice, so send an empty line, not {quote(text)}")
    return None


def split_list(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,，]", text)] if text.strip() else []


def _faces(text: str, dice: int) -> tuple[int, ...]:
    if not re.fullmatch(r"\d(?:[\s,;+，、]*\d)*", text):
        example = "both faces, such as 3 4" if dice == 2 else "the face, such as 3"
        raise Refusal(f"type {example}" + (f", not {quote(text)}" if text else ""))
    return tuple(int(char) for char in text if char.isdecimal())


def _option(text: str, options: tuple[str, ...]) -> str:
    # A name wins over a number, since a player may be called "2".
    spellings = {str(number): option for number, option in enumerate(options, 1)}
    spellings |= {fold_name(option): option for option in options}
    if fold_name(text) not in spellings:
        raise Refusal(f"{quote(text)} is not an option; choose one of {', '.join(options)}")
    return spellings[fold_name(text)]
