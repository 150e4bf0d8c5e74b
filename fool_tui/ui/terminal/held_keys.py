"""Tells a key that is held down from one that is pressed again.

A terminal doesn't report releases, so timing is all there is. A held key comes once, pauses, and
then comes many times a second. Its first repeat looks like a second press, and only a short wait
for another shows which it was.
"""

from enum import Enum, auto
from math import inf

# All in seconds, and wide enough for the default settings of Linux, macOS and Windows.
LONGEST_INTERVAL = 0.11  # between two repeats
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.18, 1.1  # before the first repeat
_QUICKEST_FINGER = 0.05


class Press(Enum):
    FRESH = auto()
    DOUBTFUL = auto()  # fresh, unless the same key follows within LONGEST_INTERVAL
    HELD = auto()


class HeldKeys:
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
