"""Finds the key that a person meant, when Caps Lock or another keyboard layout is on."""

import unicodedata
from collections.abc import Callable, Container

from textual import events

from engine.text import is_control
from fool_tui.ui.terminal.textual_private import key_name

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


class Layouts:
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
