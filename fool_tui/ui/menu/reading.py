"""Help, with how to read the board, and the rules: long texts to scroll through."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from engine import CLASSIC, Board, HouseRules, Setup
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.page import BACK, QUIT, RULES, KeyBar, Page
from fool_tui.ui.widgets.painted import Painted
from fool_tui.ui.widgets.row_list import Scroller
from fool_tui.words.omens import OMEN_MARKS
from fool_tui.words.rules import rule_sections

_SIGNS = [
    (f" 29{OMEN_MARKS['help']}", "help", "a card that helps you"),
    (f" 64{OMEN_MARKS['harm']}", "harm", "a card that harms you"),
    (f" 43{OMEN_MARKS['twist']}", "twist", "a twist: it may do either"),
    (f" 49{OMEN_MARKS['death']}", "death", "Death: back to tile 1"),
    (" →→ ", "good", "an arrow on: throw one die"),
    (" !← ", "bad", "an arrow back: throw one die"),
    (" 86 ", "accent", "reach it first, and turn back"),
    (f" 82{OMEN_MARKS['help']}", "world", "then stop here to win"),
    (" +4 ", "good", "a footstep: 4 more tiles"),
    (f"  {SHIELD} ", "good", "a shield against one penalty"),
    ("  1 ", "offer", "on offer: press 1, or click it"),
    ("  ●→", "pawn0", "its heading, on the last tiles"),
]
_COLUMN = 37
_WIDEST = 96
_GOAL = (
    "Roll and walk out to tile 86, then come back and stop on 82 to win. The tile that you land on "
    "acts, and landing on another pawn is a duel."
)
_TWO_COLUMNS = 56  # the least width for them


class Legend(Painted):
    DEFAULT_CSS = "Legend { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.paint(width, 0))

    def paint(self, width: int, height: int) -> list[Row]:
        return legend(self.look, width)


def legend(look: Look, width: int) -> list[Row]:
    across = 2 if width >= 2 * _COLUMN else 1
    cells = [
        fit([look.span(sign, role), Segment(f" {meaning}")], width // across)
        for sign, role, meaning in _SIGNS
    ]
    pawns = [
        [look.span(f" {glyph} ", f"pawn{colour}"), look.span(f" {name:<8}", "dim")]
        for colour, (name, glyph) in enumerate(list(PAWN_GLYPHS.items())[:6])
    ]
    return [*_in_rows(cells, across), *_in_rows(pawns, 3 * across)]


def _in_rows(cells: list[Row], across: int) -> list[Row]:
    starts = range(0, len(cells), across)
    return [[part for cell in cells[start : start + across] for part in cell] for start in starts]


class Pager(Scroller):
    """`text` gives the rows for a width. Textual would lay all out several times for a page."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Scroll", key_display="↑↓"),
        Binding("space", "page(1)", show=False),
    ]
    WHEEL, KEPT = 2, 1

    def __init__(self, text: Callable[[int], list[Row]]) -> None:
        super().__init__()
        self._text = text
        self._all: list[Row] = []
        self._all_for: object = None
        self._top = 0

    def action_move(self, count: int) -> None:
        self._top += count
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= self.size.width - 2:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            height = self.size.height
            self._top = event.y * (len(self._all) - height) // max(height - 1, 1)
            self.redraw()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def paint(self, width: int, height: int) -> list[Row]:
        room = max(min(width - (3 if is_narrow(self.app.size) else 4), _WIDEST), 1)
        if self._all_for != (wanted := (room, self.look)):
            self._all, self._all_for = self._text(room), wanted
        hidden = max(len(self._all) - height, 0)
        top = self._top = max(min(self._top, hidden), 0)
        margin = Segment(" " * ((width - room) // 2))
        rows = [[margin, *row] for row in self._all[top : top + height]]
        if not hidden:
            return rows
        length = max(height * height // len(self._all), 1)
        start = top * (height - length) // hidden
        rail = [self.look.span("│", "road")] * height
        rail[start : start + length] = [self.look.span("┃", "accent")] * length
        return [[*fit(row, width - 1), rail[y]] for y, row in enumerate(rows)]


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
            *heading_rows(look, "Help: the board"),
            *wrap([Segment(_GOAL)], width),
            [],
            *legend(look, width),
            *heading_rows(look, "The keys"),
            *_terms(look, [*reversed(keys), (": or ^p", "The command palette")], width),
        ]


def heading_rows(look: Look, title: str) -> list[Row]:
    return [[], [look.span(title, "accent")]]


@lru_cache(16)
def _rules(look: Look, board: Board, rules: HouseRules, width: int) -> list[Row]:
    rows: list[Row] = []
    for section in rule_sections(board, rules):
        rows += heading_rows(look, section.title)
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
