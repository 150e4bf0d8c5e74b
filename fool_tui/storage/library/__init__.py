"""The saved games taken together. `games` is the way in; the rest is what makes it quick."""

from collections.abc import Callable

# Called with a line to show before each slow step. It may raise, to stop the work there.
OnProgress = Callable[[str], None]
