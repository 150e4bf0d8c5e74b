"""What every front end must know of typed input: where a line ends, and what in it is secret."""

import re

# Telnet's habit is CR NUL. Windows makes CR CR LF of a program's own CR LF.
_ENTER = re.compile(rb"(?:\r?\r\n|\r|\n)\0?")
_FULL_WIDTH = ord("ａ") - ord("a")  # an input method may type these letters


def _in_any_width(word: str) -> str:
    return "".join(f"[{letter}{chr(ord(letter) + _FULL_WIDTH)}]" for letter in word)


_PASSPHRASE = re.compile(
    rf"\W*{_in_any_width('pass')}[\W_]?(?:{_in_any_width('phrase')}|{_in_any_width('word')})\s?",
    re.IGNORECASE,
)


class LineEnds:
    """Makes one `end` of each Enter, at once, even if its second byte comes in the next piece."""

    def __init__(self, end: bytes = b"\n") -> None:
        self._end = end
        self._last = b""

    def unify(self, data: bytes) -> bytes:
        last, self._last = self._last, data[-1:] or self._last
        if last + data[:1] in (b"\r\n", b"\r\0", b"\n\0"):
            data = data[1:]
        return _ENTER.sub(self._end, data)


def holds_secret(line: str) -> bool:
    """Whether the line begins with the word that sets a passphrase, or a likely slip for it."""
    return _PASSPHRASE.match(line) is not None


def masked(line: str) -> str:
    """The line as it may be shown."""
    word = _PASSPHRASE.match(line)
    return word[0].ljust(len(line), "*") if word else line
