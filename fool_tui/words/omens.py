"""What each card bodes for whoever lands on it, for everything that draws the board."""

from typing import Literal

from engine import cards
from engine.cards import Card

Omen = Literal["help", "harm", "twist", "death"]

# A mark goes with each omen's colour, so that none is told by colour alone.
OMEN_MARKS: dict[Omen, str] = {"help": "✦", "harm": "!", "twist": "?", "death": "†"}
OMEN_WORDS: dict[Omen, str] = {
    "help": "helps",
    "harm": "harms",
    "twist": "twists",
    "death": "back to 1",
}

_HARMS = (cards.HIGH_PRIESTESS, cards.HERMIT, cards.DEVIL, cards.TOWER)
_TWISTS = (cards.MAGICIAN, cards.EMPRESS, cards.HIEROPHANT, cards.JUSTICE, cards.HANGED_MAN)


def omen_of(card: Card) -> Omen:
    if card == cards.DEATH:
        return "death"
    if card in _HARMS:
        return "harm"
    return "twist" if card in _TWISTS else "help"
