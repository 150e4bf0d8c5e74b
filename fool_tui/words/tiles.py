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
# What each card has long stood for, to those who read them.
_MEANINGS = {
    cards.FOOL: "A light heart at the start of the road.",
    cards.MAGICIAN: "Skill and will that make things happen.",
    cards.HIGH_PRIESTESS: "What you know only by keeping still.",
    cards.EMPRESS: "Plenty, and care for all that grows.",
    cards.EMPEROR: "Order, and the power to keep it.",
    cards.HIEROPHANT: "Custom, handed down and followed.",
    cards.LOVERS: "A bond, and the choice that makes it.",
    cards.CHARIOT: "Victory for a firm hand on the reins.",
    cards.STRENGTH: "Courage that tames by gentleness.",
    cards.HERMIT: "A slow search, alone, by a small light.",
    cards.WHEEL: "Luck turns, and nobody stays on top.",
    cards.JUSTICE: "Each deed is weighed, and repaid.",
    cards.HANGED_MAN: "Let go, and see it the other way up.",
    cards.DEATH: "One thing ends so another can begin.",
    cards.TEMPERANCE: "Patience, and the right measure.",
    cards.DEVIL: "A craving that has become a chain.",
    cards.TOWER: "What was built on pride falls at a stroke.",
    cards.STAR: "Hope, when the storm has passed.",
    cards.MOON: "Dreams and fears in a doubtful light.",
    cards.SUN: "Joy, with nothing to hide.",
    cards.JUDGEMENT: "A call to rise and answer for the past.",
    cards.WORLD: "The circle closed, the journey whole.",
}
_ONES = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def numeral(card: Card) -> str:
    return "X" * (card.number // 10) + _ONES[card.number % 10] or "0"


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
        return f"{_EFFECTS[card]} Sleeps if you took one die."
    return _EFFECTS[card]


def card_meaning(card: Card) -> str:
    return _MEANINGS[card]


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
    return "The way home" if tile > HOME_TILE else "Plain tile"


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
