"""The rules as played on one board with one set of house rules, in plain text."""

from pathlib import Path
from typing import NamedTuple

import tomli

from engine import Board, HouseRules
from engine.cards import ARCANA, DEATH, Card
from engine.house_rules import HOUSE_RULES
from fool_tui.words.tiles import CARD_WORDS, card_effect, card_meaning, tile_title

# The two ways to play, by their value of the house rule `move`. `HOUSE_RULES` explains each.
MOVE_NAMES = {"total": "Classic", "either": "Free will"}

_TEXT = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="ascii"))


class Section(NamedTuple):
    """The `table`, of terms and their meanings, follows the paragraphs."""

    title: str
    paragraphs: list[str]
    table: list[tuple[str, str]]


def rule_sections(board: Board, rules: HouseRules) -> list[Section]:
    tiles = sorted([*board.footsteps, *board.arrows])
    blanks = {name: wordings[getattr(rules, name)] for name, wordings in _TEXT["wordings"].items()}
    blanks |= {"board": board.name, "these": "these" if tiles else "none"}
    tables = {
        "Footsteps and arrows": [(f"Tile {tile}", tile_title(board, tile)) for tile in tiles],
        "The cards": [(f"{card.tile} {card.name}", _in_full(card, rules)) for card in ARCANA],
        "House rules": [
            (f"{name}={value}", f"{meaning}{' In play.' if getattr(rules, name) == value else ''}")
            for name, values in HOUSE_RULES.items()
            for value, meaning in values.items()
        ],
    }
    return [
        Section(title, [text.format_map(blanks) for text in paragraphs], tables.get(title, []))
        for title, paragraphs in _TEXT["sections"].items()
        if title != MOVE_NAMES["either"] or rules.move == "either"
    ]


def section_lines(section: Section) -> list[str]:
    """A line for each paragraph and row, unwrapped, as a screen reader likes them."""
    rows = [f"{term}: {meaning}" for term, meaning in section.table]
    return [f"{section.title}.", *section.paragraphs, *rows]


def _in_full(card: Card, rules: HouseRules) -> str:
    fine_print = _TEXT["death"][rules.death] if card == DEATH else CARD_WORDS[card].fine_print
    parts = card_effect(card, rules), fine_print, f"In tarot: {card_meaning(card)}"
    return " ".join(filter(None, parts))
