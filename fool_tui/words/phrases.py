"""Plurals, lists and sentences."""

from collections.abc import Sequence

from engine import FoolError


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(error: FoolError | str) -> str:
    """An error's line as the app shows it. One that starts with a path or a name stays as it is."""
    text = str(error)
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.replace("'", "").isalpha() else text
