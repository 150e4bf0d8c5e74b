"""Plurals, lists, figures and sentences."""

from collections.abc import Mapping, Sequence

from engine import FoolError


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def either(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} or {items[-1]}" if len(items) > 1 else "".join(items)


def scores(wins: Mapping[str, int]) -> dict[str, str]:
    """Each name with its wins, which are in brackets if a number ends any of the names."""
    form = "{} ({})" if any(name[-1:].isdigit() for name in wins) else "{} {}"
    return {name: form.format(name, count) for name, count in wins.items()}


def with_article(numbers: str) -> str:
    """Words that begin with a throw's number: "a 4 or 9", "an 8"."""
    return f"{'an' if numbers.startswith(('8', '11')) else 'a'} {numbers}"


def percent(chance: float) -> str:
    """Only what is settled shows as 0% or 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    # A sum of all the throws can fall just short of 1.
    return ">99%" if 0.99 < round(chance, 9) < 1 else f"{chance:.0%}"


def points(change: float) -> str:
    """A change of chance, with its sign."""
    return f"{100 * change:+z.1f}"


def luck_in_words(luck: float) -> str:
    """What the dice added to a player's chance of winning."""
    if abs(luck) < 0.05:
        return "even"
    word = "lucky" if luck > 0 else "unlucky"
    return f"very {word}" if abs(luck) >= 0.4 else word


def sentence(error: FoolError | str) -> str:
    """An error's line with a capital letter, unless it starts with a path or a quoted value."""
    text = str(error)
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.replace("'", "").isalpha() else text
