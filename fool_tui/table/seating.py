"""Names for those who bring none."""

from collections.abc import Iterable

from engine import Player
from engine.text import fold_name

DEFAULT_NAME = "Traveller"
# The court cards, and two suits for a full table.
BOT_NAMES = ("Page", "Knight", "Queen", "King", "Ace", "Cups", "Wands")


def bot_name(taken: Iterable[str]) -> str:
    """The first bot's name that nobody at the table has."""
    folded = set(map(fold_name, taken))
    return next((name for name in BOT_NAMES if fold_name(name) not in folded), BOT_NAMES[0])


def with_bots(people: Iterable[Player], levels: Iterable[str]) -> list[Player]:
    """The people, then a bot of each level."""
    players = list(people)
    for level in levels:
        players.append(Player(bot_name(player.name for player in players), bot=level))
    return players
