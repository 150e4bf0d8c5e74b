"""What each tile does, in a sentence."""

from engine import Board, HouseRules, cards
from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.cards import CARD_AT, Card
from engine.house_rules import HOUSE_RULES

_EFFECTS = {
    cards.FOOL: "Throw the dice once more.",
    cards.MAGICIAN: "Swap tiles with a player of your choice.",
    cards.HIGH_PRIESTESS: "You sit out your next turn.",
    cards.EMPRESS: "Every pawn goes 1 forward.",
    cards.EMPEROR: "Send a player of your choice 2 back.",
    cards.HIEROPHANT: "The last card, footstep or arrow acts again, for you.",
    cards.LOVERS: "You and a player of your choice go 2 forward.",
    cards.CHARIOT: "Ride 3 more tiles forward.",
    cards.STRENGTH: "Gain a shield that cancels one penalty.",
    cards.HERMIT: "Next turn, walk 2 forward instead of rolling.",
    cards.WHEEL: "Spin on: throw the dice once more.",
    cards.JUSTICE: "Swap tiles with whoever plays after you.",
    cards.HANGED_MAN: "Slip 3 back, then throw once more.",
    cards.DEATH: "Start over from tile 1.",
    cards.TEMPERANCE: "Next turn, take your roll in full or halved.",
    cards.DEVIL: "Next turn, the player after you picks your roll's way.",
    cards.TOWER: "Fall 5 tiles back.",
    cards.STAR: "Glide to the next free plain tile.",
    cards.MOON: "Send a player 3 back; then all others drift 1 toward 72.",
    cards.SUN: "Everyone but you goes 1 back.",
    cards.JUDGEMENT: "Go forward by your last throw once more.",
    cards.WORLD: "Going out, leap to 86. Coming home, stop here to win.",
}
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def numeral(card: Card) -> str:
    return "X" * (card.number // 10) + _ONES[card.number % 10] or "0"


def short_name(card: Card) -> str:
    """The name in one or two words, for a tile or a panel."""
    return card.name.removeprefix("The ").removeprefix("High ").removesuffix(" of Fortune")


def in_sentence(card: Card) -> str:
    return "the Wheel" if card == cards.WHEEL else card.name.replace("The ", "the ")


def card_effect(card: Card) -> str:
    return _EFFECTS[card]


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
    return "The way home" if tile > HOME_TILE else "Plain tile"


def tile_effect(board: Board, rules: HouseRules, tile: int) -> str:
    if tile == cards.DEATH.tile:
        return f"{card_effect(cards.DEATH)} {HOUSE_RULES['death'][rules.death]}"
    if tile in CARD_AT:
        return card_effect(CARD_AT[tile])
    if tile in board.footsteps:
        return f"Go {board.footsteps[tile]} more, the way you were walking."
    if tile in board.arrows:
        return f"Throw one die and go that far {board.arrows[tile]}."
    if tile == LAST_TILE:
        return f"Turn for home here. {HOUSE_RULES['ending'][rules.ending]}"
    if tile > HOME_TILE:
        return f"Touch {LAST_TILE} first, then come back to stop on {HOME_TILE}."
    return "Nothing acts here. Land on another pawn and you duel."
