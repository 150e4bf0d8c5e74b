"""Who is likely to win, and where a game turned. The names here are public; all are estimates.

They stay out of `engine` itself, so that a program that shows no odds never loads them.
"""

from engine.odds.chances import estimate, option_chances, refine
from engine.odds.hindsight import Review, review

__all__ = ["Review", "estimate", "option_chances", "refine", "review"]
