"""A theme at one colour depth: Rich styles for what we paint, a Textual theme for the rest."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

import tomli
from rich.color import ANSI_COLOR_NAMES, Color
from rich.segment import Segment
from rich.style import Style
from textual.theme import Theme

from engine import Player, Setup
from engine.cards import WORLD, Card
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.rows import Cell, Row, shorten
from fool_tui.words.colours import colours_of
from fool_tui.words.narrator import Sentence
from fool_tui.words.tiles import omen_of

Depth = Literal["true", "256", "16", "none"]

# For text that goes with a card's ground.
NAME_ROLES = {"help": "good", "harm": "bad", "twist": "mystic", "death": "death", "world": "accent"}
_ANSI_NAMES = {number: name for name, number in ANSI_COLOR_NAMES.items() if number < 16}
_FILE = tomli.loads(Path(__file__).with_name("palettes.toml").read_text(encoding="ascii"))


class Look:
    """`look["accent"]` is a style. The roles are listed in `palettes.toml`."""

    def __init__(self, theme: str, depth: Depth, unicode: bool) -> None:
        self.name = theme
        self.depth = depth
        self.unicode = unicode
        self.has_shades = depth in ("true", "256") and theme != "contrast"
        self._styles = {role: Style.parse(text) for role, text in palette(theme, depth).items()}

    def __getitem__(self, role: str) -> Style:
        return self._styles[role]

    def span(self, text: str, role: str | None = None) -> Segment:
        return Segment(text, self._styles[role] if role else None)

    def from_cells(self, cells: Iterable[Cell]) -> Row:
        runs = groupby(cells, key=itemgetter(1))
        return [self.span("".join(map(itemgetter(0), run)), role) for role, run in runs]

    def token(self, player: Player, colour: int) -> Segment:
        """The player's pawn, three cells wide."""
        return self.span(f" {PAWN_GLYPHS[player.pawn]} ", f"pawn{colour}")

    def player(self, setup: Setup, seat: int, width: int | None = None) -> Segment:
        """The player's name in their colour, cut to this width."""
        name = setup.names[seat]
        return self.span(name if width is None else shorten(name, width), name_role(setup, seat))

    def sentence(
        self, line: Sentence, setup: Setup, role: str | None, name_width: int | None = None
    ) -> Row:
        return [
            self.player(setup, part, name_width) if isinstance(part, int) else self.span(part, role)
            for part in line.parts()
        ]

    def theme(self) -> Theme:
        page, panel, button = self["page"], self["panel"], self["button"]
        ink, paper, accent = _css(page.color), _css(page.bgcolor), _css(self["accent"].color)
        road, dim = _css(self["road"].color), _css(self["dim"].color)
        cursor = {
            "foreground": _css(button.color),
            "background": _css(button.bgcolor),
            "text-style": {"none": "reverse", "16": "none"}.get(self.depth, "bold"),
        }
        variables = {
            "dim": dim,
            "road": road,
            "field": _css(self["plain"].bgcolor),
            "field-style": "underline" if self.depth in ("16", "none") else "none",
            "text": ink,
            "text-disabled": dim,
            "border": accent,
            "border-blurred": road,
            "scrollbar": road,
            "scrollbar-hover": accent,
            "scrollbar-active": accent,
            "scrollbar-background": paper,
            "scrollbar-background-hover": paper,
            "scrollbar-background-active": paper,
            "ansi-foreground": ink,
            "ansi-background": paper,
            "block-hover-background": _css(self["plain"].bgcolor),
            "block-cursor-blurred-foreground": ink,
            "block-cursor-blurred-background": _css(self["plain"].bgcolor),
            "block-cursor-blurred-text-style": "bold underline" if self.depth == "16" else "bold",
            "input-selection-foreground": cursor["foreground"],
            "input-selection-background": cursor["background"],
        }
        for owner in ("block-cursor", "input-cursor"):
            variables |= {f"{owner}-{name}": value for name, value in cursor.items()}
        if self.depth == "none":
            # Textual's lists drop "reverse".
            variables["block-cursor-text-style"] = "bold underline"
            variables["block-cursor-blurred-text-style"] = "bold underline"
        return Theme(
            name=f"{self.name}-{self.depth}",
            primary=accent,
            error=_css(self["bad"].color),
            foreground=ink,
            background=paper,
            surface=paper,
            panel=_css(panel.bgcolor),
            dark=self.name != "light",
            ansi=self.depth in ("16", "none"),
            variables=variables,
        )


# One object for each combination, so that every app in a process shares what it paints.
look_for = cache(Look)


def card_role(card: Card) -> str:
    """For a ground that tells what the card bodes."""
    return "world" if card == WORLD else omen_of(card)


def name_role(setup: Setup, seat: int) -> str:
    """For text in a player's colour."""
    return f"name{colours_of(setup.players)[seat]}"


def pawn_role(setup: Setup, seat: int) -> str:
    """For a ground in a player's colour."""
    return f"pawn{colours_of(setup.players)[seat]}"


def palette(theme: str, depth: Depth) -> dict[str, str]:
    """The styles by role."""
    own = _FILE["palettes"][_FILE["themes"][theme][depth]]
    roles: dict[str, Any] = _FILE["palettes"].get(own.get("like"), {}) | own
    roles.pop("like", None)
    name, pawn = roles.pop("name"), roles.pop("pawn")
    for seat, colour in enumerate(roles.pop("seats")):
        roles.setdefault(f"name{seat}", name.format(colour))
        roles.setdefault(f"pawn{seat}", pawn.format(colour))
    return roles


def _css(colour: Color | None) -> str:
    if colour is None:
        return "ansi_default"
    return colour.triplet.hex if colour.triplet else f"ansi_{_ANSI_NAMES[colour.number or 0]}"
