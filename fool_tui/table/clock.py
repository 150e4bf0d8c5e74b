"""How long the pending question has kept the table waiting."""

import time

from fool_tui.words.phrases import counted

PATIENCE = 60  # seconds before the others may agree to go on
GRACE = 10  # seconds that a player still has once they have agreed
# A clock this long is for play over days, so it runs while everyone is away.
LONG_CLOCK = 3600
EVENING_CLOCKS = (15, 30, 60, 120, 300)  # those that a form offers
UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


class TurnClock:
    """A stopwatch with no timer of its own. `limit` is the seconds for each answer, if any."""

    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.allowed: float | None = limit  # for this question
        self._before = 0.0
        self._since: float | None = None

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def waited(self) -> float:
        return self._before + (0 if self._since is None else time.monotonic() - self._since)

    @property
    def left(self) -> float | None:
        return None if self.allowed is None else max(self.allowed - self.waited, 0)

    @property
    def warning(self) -> float:
        """With how many seconds left the player is warned."""
        return (self.limit or 0) / 4

    def restart(self, waited: float) -> None:
        """Start timing a question. A negative `waited` allows for the animation before it."""
        self.allowed, self._before = self.limit, waited
        self._since = time.monotonic() if self.running else None

    def run(self, on: bool) -> None:
        if on != self.running:
            self._before, self._since = self.waited, time.monotonic() if on else None

    def cut_short(self, patience: float) -> None:
        """Allow GRACE more seconds, counted from no sooner than `patience` by this clock."""
        self.allowed = min(max(self.waited, patience) + GRACE, self.allowed or float("inf"))


def in_words(seconds: float) -> str:
    """A time in the largest unit that counts it to within a twentieth: "90 seconds"."""
    whole = max(round(seconds), 1)
    unit, size = next(
        (unit, size) for unit, size in UNITS if min(whole % size, -whole % size) <= whole / 20
    )
    return counted(round(whole / size), unit)
