"""Finds what a person meant by a key, which may be held down or on another layout."""

import unicodedata
from collections.abc import Callable, Container
from enum import Enum, auto
from math import inf

from textual import events

from engine.text import is_control
from fool_tui.ui.terminal.textual_private import key_name

# All in seconds, and wide enough for the default settings of Linux, macOS and Windows.
LONGEST_INTERVAL = 0.11  # between two repeats
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.18, 1.1  # before the first repeat
_QUICKEST_FINGER = 0.05
# What each layout types, and the key in the same place on a US keyboard.
_CYRILLIC = "йцукенгшщзхъфывапролджэячсмитьбюіїўЖ", "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]o:"
_GREEK = "ςερτυθιοπασδφγηξκλζχψωβνμ¨", "wertyuiopasdfghjklzxcvbnm:"
_AZERTY = "&é\"'(-è_çà§", "12345678906"
_LATIN = {
    typed: latin
    for layout in (_CYRILLIC, _GREEK, _AZERTY)
    for typed, latin in zip(*layout, strict=True)
}
_GREEK_Q = ";"


class Press(Enum):
    FRESH = auto()
    DOUBTFUL = auto()  # fresh, unless the same key follows within LONGEST_INTERVAL
    HELD = auto()


class HeldKeys:
    """Tells a key that is held down from one that is pressed again.

    A terminal doesn't report releases, so timing is all there is. A held key comes once, pauses,
    and then comes many times a second. Its first repeat looks like a second press, and only a short
    wait for another shows which it was.
    """

    def __init__(self) -> None:
        self._key, self._time, self._press = "", -inf, Press.FRESH

    def judge(self, key: str, time: float) -> Press:
        gap = time - self._time if key == self._key else inf
        self._key, self._time = key, time
        if self._press is Press.HELD and gap < _SHORTEST_PAUSE:
            return Press.HELD
        if gap == 0 and key.isdecimal():  # dice that were typed ahead arrive in one piece
            return self._press
        if self._press is Press.DOUBTFUL and gap < LONGEST_INTERVAL:
            self._press = Press.HELD
        elif gap < _QUICKEST_FINGER or _SHORTEST_PAUSE <= gap <= _LONGEST_PAUSE:
            self._press = Press.DOUBTFUL
        else:
            self._press = Press.FRESH
        return self._press


class Layouts:
    """Reads keys through Caps Lock and other keyboard layouts."""

    def __init__(self) -> None:
        self._greek = False  # whether the last letter was; only then is a semicolon the Q key

    def meant(self, event: events.Key, bound_keys: Callable[[], Container[str]]) -> events.Key:
        """The key itself if it is bound, or else the first likely reading of it that is."""
        modifier, plus, char = event.key.rpartition("+")
        if event.character and not is_control(event.character):
            modifier, plus, char = "", "", event.character
        if len(char) != 1:
            return event
        if char.isalpha():
            self._greek = char.lower() in _GREEK[0]
        latin = self._latin(char)
        if char == latin.lower() or event.key in (bound := bound_keys()):
            return event
        for reading in (latin, latin.lower()):
            if len(reading) == 1 and (name := modifier + plus + key_name(reading)) in bound:
                meant = events.Key(name, None if modifier else reading)
                meant.time = event.time
                return meant
        return event

    def _latin(self, char: str) -> str:
        if char == _GREEK_Q and self._greek:
            return "q"
        if char.isdecimal():  # in any script
            return str(int(char))
        if char in _LATIN:
            return _LATIN[char]
        if char.lower() in _LATIN:
            return _LATIN[char.lower()].upper()
        return unicodedata.normalize("NFKC", char)  # an input method's full-width forms
