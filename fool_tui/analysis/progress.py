"""A line on standard error that says how far a simulation is."""

import sys
import time

_EVERY = 0.2  # seconds, on a terminal
_EVERY_IN_A_LOG = 10


class Progress:
    """On a terminal the line is rewritten, and gone at the end; a log gets one now and then."""

    def __init__(self, games: int) -> None:
        self._games = games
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
        if now - self._shown < (_EVERY if self._terminal else _EVERY_IN_A_LOG):
            return
        self._shown = now
        minutes, seconds = divmod(round((now - self._began) * (self._games - done) / done), 60)
        line = f"{done:,} of {self._games:,} games, {minutes}:{seconds:02} to go"
        if self._terminal:
            line = f"{line}; Ctrl-C stops and reports".ljust(self._width)
            self._width = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
