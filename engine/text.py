"""Checks on text that people type: names, board titles and chat."""

import re
import unicodedata
from collections.abc import Iterable

from engine.errors import SetupError, quote

_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
# These reorder the rest of a line. Joiners stay legal: Persian and Indic names need them.
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
# Characters outside the category Cf that draw nothing: variation selectors and fillers.
_INVISIBLE = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_BLANK = re.compile(r"[\s\u115f\u1160\u2800]+")
# The flags of England, Scotland and Wales differ only in the invisible tags after a black flag.
_FLAG = re.compile("\U0001f3f4[\U000e0020-\U000e007f]+")


def is_control(char: str) -> bool:
    """Whether a terminal would act on the character instead of showing it."""
    return (
        unicodedata.category(char) in _UNPRINTABLE or unicodedata.bidirectional(char) in _REORDERING
    )


def clean_text(text: object, what: str, limit: int) -> str:
    """The text trimmed and in NFC, or a SetupError that calls it `what`."""
    if not isinstance(text, str):
        raise SetupError(f"{what} must be text, not {quote(text)}")
    cleaned = unicodedata.normalize("NFC", text.strip())
    if len(cleaned) > limit:
        raise SetupError(f"{what} can have at most {limit} characters: {quote(cleaned)}")
    if any(map(is_control, cleaned)):
        raise SetupError(f"{what} can't hold control characters: {quote(cleaned)}")
    if not any(
        unicodedata.category(char)[0] not in "MZ" and unicodedata.category(char) != "Cf"
        for char in cleaned
    ):
        raise SetupError(f"{what} can't be empty")
    return cleaned


def fold_name(name: str) -> str:
    """The name without its letter case. No game has two names that fold to the same text."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def name_key(name: str) -> str:
    """A key that is equal for names that look alike.

    It ignores letter case, invisible characters, the width of spaces, and the difference between
    letters that look the same in two scripts. Games from 1.0 can hold two names with one key, so
    use it only to turn down new names. It follows Unicode's data, so work it out; don't store it.
    """
    return _appearance(fold_name(_visible(name)).title())


def name_forms(name: str) -> tuple[str, str]:
    """Two names look alike if their first forms are equal, or their second forms are."""
    # Greek Ν looks like N and ν like v, so the case that each name is written in matters too.
    return name_key(name), _appearance(name)


def look_alike(name: str, other: str) -> bool:
    return any(a == b for a, b in zip(name_forms(name), name_forms(other), strict=True))


def check_new_name(name: str, taken: Iterable[str]) -> None:
    """Raise SetupError if the name is blank, or if it looks like one of those that are taken."""
    if not name_key(name):
        raise SetupError(f"a player's name can't be blank: {quote(name)}")
    for other in taken:
        if fold_name(name) == fold_name(other):
            raise SetupError(f"two players are named {name}; give each their own name")
        if look_alike(name, other):
            raise SetupError(
                f"the name {quote(name)} looks just like {quote(other)}; choose one that differs"
            )


def _visible(text: str) -> str:
    text = _FLAG.sub(lambda flag: ascii(flag[0]), unicodedata.normalize("NFKD", text))
    shown = (char for char in _INVISIBLE.sub("", text) if unicodedata.category(char) != "Cf")
    return _BLANK.sub(" ", "".join(shown)).strip()


def _appearance(text: str) -> str:
    return _visible("".join(map(_usual_form, _visible(text)))).casefold()


def _usual_form(char: str) -> str:
    """The one character that stands for all that look like this one, by Unicode's UTS 39."""
    # Terminal fonts tell I from l and m from rn. Latin names also never wait for the data to load.
    if char.isascii() or unicodedata.combining(char):
        return char
    # The usual form lists all the others, and each of those lists only the usual form.
    if len(alike := _confusables(char)) != 1:
        return char
    (other,) = alike
    if other == "l" and char.isupper():
        return "I"
    return other if len(_confusables(other)) > 1 else min(char, other)


def _confusables(text: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data as data

    # The data wraps whatever is written from right to left in U+200E.
    found = data.get(text) or data.get(f"\u200e{text}\u200e", ())
    return [each["c"].strip("\u200e") for each in found]
