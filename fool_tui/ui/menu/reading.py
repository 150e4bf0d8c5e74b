"""Help and the rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from engine import CLASSIC, Board, HouseRules, Setup
from fool_tui.ui.menu.legend import legend
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit, wrap
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, QUIT, RULES, Page
from fool_tui.ui.widgets.pager import Pager
from fool_tui.words.rules import rule_sections

_GOAL = (
    "Roll and walk out to tile 86, then come back and stop on 82 to win. The tile that you land on "
    "acts, and landing on another pawn is a duel."
)
_TWO_COLUMNS = 56  # the least width for them


class Reading(Page[None]):
    def compose(self) -> ComposeResult:
        yield Pager(self.text)
        yield KeyBar()

    def text(self, width: int) -> list[Row]:
        raise NotImplementedError


class RulesScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "back", show=False), BACK, QUIT]

    def __init__(self, setup: Setup | None) -> None:
        super().__init__()
        self._game = (setup.board, setup.rules) if setup else (CLASSIC, HouseRules())

    def text(self, width: int) -> list[Row]:
        return _rules(self.app.look, *self._game, width)


class HelpScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "back", show=False),
        RULES,
        BACK,
        QUIT,
    ]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self.setup: Setup | None = getattr(about, "setup", None)
        bindings = (active.binding for active in about.active_bindings.values())
        self._keys = {each.action: each for each in reversed(list(bindings)) if each.tooltip}

    def text(self, width: int) -> list[Row]:
        look = self.app.look
        keys = [(self.app.get_key_display(each), each.tooltip) for each in self._keys.values()]
        return [
            *heading(look, "Help: the board"),
            *wrap([Segment(_GOAL)], width),
            [],
            *legend(look, width),
            *heading(look, "The keys"),
            *_terms(look, [*reversed(keys), (": or ^p", "The command palette")], width),
        ]


def heading(look: Look, title: str) -> list[Row]:
    return [[], [look.span(title, "accent")]]


@lru_cache(16)
def _rules(look: Look, board: Board, rules: HouseRules, width: int) -> list[Row]:
    rows: list[Row] = []
    for section in rule_sections(board, rules):
        rows += heading(look, section.title)
        for number, text in enumerate(section.paragraphs):
            if number:
                rows.append([])
            rows += wrap([Segment(text)], width)
        if section.table:
            rows += [[], *_terms(look, section.table, width)]
    return rows


def _terms(look: Look, terms: Sequence[tuple[str, str]], width: int) -> list[Row]:
    if width < _TWO_COLUMNS:
        joined = ([look.span(term, "mystic"), Segment(f"  {meaning}")] for term, meaning in terms)
        return [row for each in joined for row in wrap(each, width)]
    indent = max(cell_len(term) for term, _ in terms) + 2
    return [
        [*fit([] if y else [look.span(term, "mystic")], indent), *row]
        for term, meaning in terms
        for y, row in enumerate(wrap([Segment(meaning)], width - indent))
    ]
