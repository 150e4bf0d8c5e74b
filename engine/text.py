"""The one check on text that people type: names, board titles and chat."""

import unicodedata

from engine.errors import SetupError, quote

_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
# These reorder the rest of a line. Joiners stay legal: Persian and Indic names need them.
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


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
    """What two names share when they count as the same."""
    return unicodedata.normalize("NFC", name.strip().casefold())
