"""The library of saved games. Start at `games`; `index` caches what it reads."""

from collections.abc import Callable

# Called with a line to show before each slow step. It may raise, to stop the work there.
OnProgress = Callable[[str], None]
