"""What each card bodes for whoever lands on it, for everything that draws the board."""

from engine.cards import Card
from fool_tui.words.tiles import CARD_WORDS, Omen

# A mark goes with each omen's colour, so that none is told by colour alone.
OMEN_MARKS: dict[Omen, str] = {"help": "✦", "harm": "!", "twist": "?", "death": "†"}
OMEN_WORDS: dict[Omen, str] = {
    "help": "helps",
    "harm": "harms",
    "twist": "twists",
    "death": "back to 1",
}


def omen_of(card: Card) -> Omen:
    return CARD_WORDS[card].omen
