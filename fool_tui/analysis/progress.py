"""A line on standard error that says how far a long job is."""

import sys
import time

_EVERY = 0.2  # seconds, on a terminal
_EVERY_IN_A_LOG = 10


class Progress:
    """On a terminal the line is rewritten, and gone at the end; a log gets one now and then."""

    def __init__(self, total: int, unit: str, hint: str = "") -> None:
        self._total, self._unit, self._hint = total, unit, hint
        self._terminal = sys.stderr.isatty()
        self._began = self._shown = time.monotonic()
        self._width = 0

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            # Two more cells, for the ^C that the terminal may have echoed.
            print(f"\r{'':{self._width + 2}}\r", end="", file=sys.stderr, flush=True)

    def show(self, done: int) -> None:
        now = time.monotonic()
        if not done or now - self._shown < (_EVERY if self._terminal else _EVERY_IN_A_LOG):
            return
        self._shown = now
        minutes, seconds = divmod(round((now - self._began) * (self._total - done) / done), 60)
        line = f"{done:,} of {self._total:,} {self._unit}, {minutes}:{seconds:02} to go"
        if self._terminal:
            line = (line + self._hint).ljust(self._width)
            self._width = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
