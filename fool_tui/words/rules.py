"""The rules as played on one board with one set of house rules, in plain text."""

from typing import NamedTuple

from engine import Board, HouseRules, cards
from engine.board import FIRST_TILE, HOME_TILE, LAST_TILE
from engine.house_rules import HOUSE_RULES
from engine.setup import MAX_PLAYERS, MIN_PLAYERS
from fool_tui.words.tiles import card_effect, card_meaning, tile_title


class Section(NamedTuple):
    """The `table`, of terms and their meanings, follows the paragraphs."""

    title: str
    paragraphs: list[str]
    table: list[tuple[str, str]]


# The two ways to play, by their value of the house rule `move`. `HOUSE_RULES` explains each.
MOVE_NAMES = {"total": "Classic", "either": "Free will"}

_TURNS = {
    "total": "throw two dice and walk the total",
    "either": "throw two dice and choose: walk the low die, the high die or both",
}
_ENDINGS = {
    "bounce": f"Steps left over at {LAST_TILE} are walked back, and that alone can win the game.",
    "stop": f"Steps left over at {LAST_TILE} are lost.",
    "exact": (
        f"Steps left over at {LAST_TILE} are lost. Homeward you throw one die, and a roll that "
        f"would pass {HOME_TILE} is lost."
    ),
}
_DEATHS = {
    "override": "It takes any pawn that stops here, even a shifted one, and no shield helps.",
    "ordinary": "Only a landing wakes it, and a shield cancels it.",
}
_SWAPS = {
    "both": (
        "A swap needs both dice, so that nobody can creep up on one. After you take one die, and "
        "until the next throw, the Magician and Justice sleep, even if a footstep or the "
        "Hierophant brings you to them."
    ),
    "any": "The Magician and Justice swap after one die, as they do after both.",
}
_FINE_PRINT = {
    cards.MAGICIAN: "Shields and what is owed stay with their owners.",
    cards.HIEROPHANT: "It counts anyone's, even one that a shield blocked, but never itself.",
    cards.LOVERS: "You go first.",
    cards.STRENGTH: "You can hold only one.",
    cards.HERMIT: "That walk is a shift.",
    cards.TEMPERANCE: "You choose after the throw, and a half is rounded up.",
    cards.DEVIL: "They choose after the throw.",
    cards.STAR: "If there is none, stay.",
    cards.JUDGEMENT: "That is a landing, so the new tile acts.",
}


def rule_sections(board: Board, rules: HouseRules) -> list[Section]:
    return [
        _in_a_minute(rules),
        *([_free_will(rules)] if rules.move == "either" else []),
        _going_home(rules),
        _landing(),
        _footsteps_and_arrows(board),
        _duels(),
        _cards(rules),
        _shields(rules),
        _house_rules(rules),
    ]


def section_lines(section: Section) -> list[str]:
    """A line for each paragraph and row, unwrapped, as a screen reader likes them."""
    rows = [f"{term}: {meaning}" for term, meaning in section.table]
    return [f"{section.title}.", *section.paragraphs, *rows]


def _in_a_minute(rules: HouseRules) -> Section:
    paragraphs = [
        f"{MIN_PLAYERS} to {MAX_PLAYERS} players race along one path, from tile {FIRST_TILE} out "
        f"to {LAST_TILE} and then back. The first to stop on {HOME_TILE}, the World, on the way "
        "back has won.",
        f"On your turn, {_TURNS[rules.move]}. If you land on a tarot card, a "
        "footstep or an arrow, it acts on you. If you land on another pawn, you duel.",
        "There is nothing to remember: the game says what each tile does, and asks when there is "
        "something to choose.",
        "Fool's Journey is a game by NotBored.",
    ]
    return Section("In a minute", paragraphs, [])


def _free_will(rules: HouseRules) -> Section:
    paragraphs = [
        "You choose after every roll on the way out, a roll again included. With doubles the "
        "choice is one die or both. A homeward roll, an arrow's die and a duel leave no choice.",
        "A roll that Temperance or the Devil holds asks only that card's question, about the "
        "total. Judgement repeats the total of both dice, whichever you took.",
        _SWAPS[rules.swap],
    ]
    return Section(MOVE_NAMES["either"], paragraphs, [])


def _going_home(rules: HouseRules) -> Section:
    paragraphs = [
        f"Forward always means toward {LAST_TILE}, and back toward {FIRST_TILE}. No move goes "
        f"below {FIRST_TILE}. Your pawn is outward, and rolls take it forward, until it touches "
        f"{LAST_TILE}. From then on it is homeward, and rolls take it back.",
        _ENDINGS[rules.ending],
        f"A homeward pawn that stops on {HOME_TILE} wins at once, whatever moved it and in "
        f"anyone's turn. One that stops below {HOME_TILE} is outward again, and must return to "
        f"{LAST_TILE}.",
    ]
    return Section("Going home", paragraphs, [])


def _landing() -> Section:
    paragraphs = [
        "You land at the end of a move by dice, a footstep, an arrow or Judgement, and the tile "
        "then acts. Any other move, such as a card's steps, a swap or a duel's step, is a shift: "
        "the tile does nothing, and there is no duel.",
        "A tile acts at most once between two throws, so nothing goes round for ever.",
    ]
    return Section("Landing and shifting", paragraphs, [])


def _footsteps_and_arrows(board: Board) -> Section:
    tiles = sorted([*board.footsteps, *board.arrows])
    paragraphs = [
        "A footstep carries you its number of tiles further, the way you were walking. On an "
        "arrow, throw one die and go that far the way it points. Either way, you land again.",
        f"The board {board.name} has {'these' if tiles else 'none'}. NotBored's sheet leaves "
        "their places open, so each board picks its own.",
    ]
    table = [(f"Tile {tile}", tile_title(board, tile)) for tile in tiles]
    return Section("Footsteps and arrows", paragraphs, table)


def _duels() -> Section:
    paragraphs = [
        "When a landing leaves you on another pawn's tile, and it is not a card, the two of you "
        "duel. If several are there, your rival is the first to play after you.",
        "You throw one die, then your rival does; a tie is thrown again. The higher die shifts 1 "
        "forward, then the lower shifts 1 back.",
    ]
    return Section("Duels", paragraphs, [])


def _cards(rules: HouseRules) -> Section:
    paragraphs = [
        "The 22 Major Arcana stand on the same tiles of every board. To choose a player is to "
        "choose someone else, and you can't decline. When several pawns move, they go in turn "
        "order, starting with yours. What a card says of your next turn holds wherever you are "
        "moved meanwhile."
    ]
    fine_print = _FINE_PRINT | {cards.DEATH: _DEATHS[rules.death]}
    table = []
    for card in cards.ARCANA:
        parts = card_effect(card, rules), fine_print.get(card), f"In tarot: {card_meaning(card)}"
        table.append((f"{card.tile} {card.name}", " ".join(filter(None, parts))))
    return Section("The cards", paragraphs, table)


def _shields(rules: HouseRules) -> Section:
    death = "Death, " if rules.death == "ordinary" else ""
    paragraphs = [
        "Strength's shield cancels your next penalty by itself, and is then gone. The penalties "
        f"are the High Priestess, the Devil, {death}a backward arrow, a lost duel's step, and the "
        "steps back of the Emperor, the Hanged Man, the Tower, the Sun and the Moon's 3.",
        "A homeward pawn wants to go back, so its shield is neither used nor lost.",
    ]
    return Section("Shields", paragraphs, [])


def _house_rules(rules: HouseRules) -> Section:
    table = [
        (f"{name}={value}", f"{meaning}{' In play.' if getattr(rules, name) == value else ''}")
        for name, values in HOUSE_RULES.items()
        for value, meaning in values.items()
    ]
    return Section("House rules", ["A table settles these before the game begins."], table)
