"""What each tile does and bodes, in a sentence."""

from pathlib import Path
from typing import Literal, NamedTuple

import tomli

from engine import Board, HouseRules, cards
from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, Card
from engine.house_rules import HOUSE_RULES

Omen = Literal["help", "harm", "twist", "death"]

# A mark goes with each omen's colour, so that none is told by colour alone.
OMEN_MARKS: dict[Omen, str] = {"help": "✦", "harm": "!", "twist": "?", "death": "†"}
OMEN_WORDS = {"help": "helps", "harm": "harms", "twist": "twists", "death": "back to 1"}


class CardWords(NamedTuple):
    """A card's entry in `cards.toml`. In a sentence, {} stands for the player."""

    effect: str
    meaning: str  # what it has long stood for, to those who read the cards
    omen: Omen  # what it bodes for whoever lands on it
    fine_print: str = ""  # for the rules
    whom: str = ""  # its question, if it acts on a chosen player
    crowd: str = ""  # if it moves every other pawn alike, which is too much to list
    deed: str = ""  # what it did besides moving pawns, looking back
    # The rest are for a card that is owed to the player's next turn.
    owed_label: str = ""  # a word or two beside the pawn
    owed_status: str = ""  # the same as a sentence
    owed_ahead: str = ""  # what an option that lands on the card would bring
    owed_gained: str = ""  # the narrator's sentence


_ENTRIES = tomli.loads(Path(__file__).with_name("cards.toml").read_text(encoding="ascii"))
CARD_WORDS = {card: CardWords(**_ENTRIES[card.name]) for card in cards.ARCANA}
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def numeral(card: Card) -> str:
    tens, ones = divmod(card.number, 10)
    return "X" * tens + _ONES[ones] if card.number else "0"


def short_name(card: Card) -> str:
    """The name in one or two words, for a tile or a panel."""
    return card.name.removeprefix("The ").removeprefix("High ").removesuffix(" of Fortune")


def in_sentence(card: Card) -> str:
    return "the Wheel" if card == cards.WHEEL else card.name.replace("The ", "the ")


def tile_in_sentence(board: Board, tile: int) -> str:
    """What can befall a pawn there. On a plain tile, that is a duel."""
    if tile in CARD_AT:
        return in_sentence(CARD_AT[tile])
    if tile in board.arrows:
        return f"the {board.arrows[tile]} arrow on {tile}"
    return f"the footstep on {tile}" if tile in board.footsteps else f"a duel on {tile}"


def card_effect(card: Card, rules: HouseRules) -> str:
    if card in cards.SWAPS and (rules.move, rules.swap) == ("either", "both"):
        return f"{CARD_WORDS[card].effect} Sleeps if you took one die."
    return CARD_WORDS[card].effect


def omen_of(card: Card) -> Omen:
    return CARD_WORDS[card].omen


def card_meaning(card: Card) -> str:
    return CARD_WORDS[card].meaning


def card_text(card: Card, rules: HouseRules) -> str:
    """All that a card says, where there is room for it."""
    rule = f" {HOUSE_RULES['death'][rules.death]}" if card == cards.DEATH else ""
    return f"{card_effect(card, rules)}{rule} In tarot: {card_meaning(card)}"


def tile_title(board: Board, tile: int) -> str:
    if tile in CARD_AT:
        return CARD_AT[tile].name
    if tile in board.footsteps:
        return f"Footstep {board.footsteps[tile]}"
    if tile in board.arrows:
        return f"{board.arrows[tile].capitalize()} arrow"
    if tile == FIRST_TILE:
        return "The start"
    if tile == LAST_TILE:
        return "The far end"
    return "The way home" if tile > HOME_TILE else "The open road"


def tile_effect(board: Board, rules: HouseRules, tile: int) -> str:
    if tile in CARD_AT:
        return card_text(CARD_AT[tile], rules)
    if tile in board.footsteps:
        return f"Go {board.footsteps[tile]} more, the way you were walking."
    if tile in board.arrows:
        return f"Throw one die and go that far {board.arrows[tile]}."
    if tile == LAST_TILE:
        return f"Turn for home here. {HOUSE_RULES['ending'][rules.ending]}"
    if tile > HOME_TILE:
        return f"Touch {LAST_TILE} first, then come back to stop on {HOME_TILE}."
    return "Nothing acts here. Land on another pawn and you duel."
