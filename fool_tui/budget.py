"""How often something may happen."""

import time
from collections.abc import Callable

Clock = Callable[[], float]


class Budget:
    """Allows a burst, and after it a steady rate."""

    def __init__(self, burst: int, per_second: float, clock: Clock = time.monotonic) -> None:
        self._burst, self._per_second, self._clock = burst, per_second, clock
        self._left: float = burst
        self._when = clock()

    def spend(self, amount: int = 1) -> bool:
        """Take the amount if it is there."""
        now = self._clock()
        if self._left < self._burst:
            self._left = min(self._burst, self._left + (now - self._when) * self._per_second)
        self._when = now
        if self._left < amount:
            return False
        self._left -= amount
        return True

    def grant(self, more: int) -> None:
        self._left += more
