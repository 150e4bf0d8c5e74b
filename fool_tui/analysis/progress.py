"""A line on standard error that says how far a long job is."""

import contextlib
import sys
import time
from typing import Self

_EVERY = 0.2  # seconds, on a terminal
_EVERY_IN_A_LOG = 10


def _write(text: str) -> None:
    with contextlib.suppress(OSError):  # the job must go on even if nobody reads its progress
        print(text, end="", file=sys.stderr, flush=True)


class StatusLine:
    """On a terminal the line is rewritten, and gone at the end; a log gets one now and then."""

    def __init__(self, every_in_a_log: float = 2) -> None:
        self._terminal = sys.stderr.isatty()
        self._every = _EVERY if self._terminal else every_in_a_log
        self._shown = time.monotonic()
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            # Two more cells, for the ^C that the terminal may have echoed.
            _write(f"\r{'':{self._width + 2}}\r")

    def say(self, line: str) -> None:
        now = time.monotonic()
        if now - self._shown < self._every:
            return
        self._shown = now
        if self._terminal:
            line = line.ljust(self._width)
            self._width = len(line)
            _write(f"\r{line}")
        else:
            _write(f"{line}\n")


class Progress(StatusLine):
    """How much of a known total is done, and how long the rest will take."""

    def __init__(self, total: int, unit: str, hint: str = "") -> None:
        super().__init__(_EVERY_IN_A_LOG)
        self._total, self._unit = total, unit
        self._hint = hint if self._terminal else ""
        self._began = time.monotonic()

    def show(self, done: int) -> None:
        if not done:
            return
        left = (time.monotonic() - self._began) * (self._total - done) / done
        minutes, seconds = divmod(round(left), 60)
        self.say(
            f"{done:,} of {self._total:,} {self._unit}, {minutes}:{seconds:02} to go{self._hint}"
        )
