"""Help, with how to read the board, and the rules: long texts to scroll through."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from engine import CLASSIC, HouseRules, Setup
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS, SHIELD
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, fit, flow, hang, wrap
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.page import BACK, QUIT, RULES, KeyBar, Page
from fool_tui.ui.widgets.row_list import Scroller
from fool_tui.words.rules import Section, rule_sections
from fool_tui.words.tiles import OMEN_MARKS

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
    return [*flow(cells, width, gap=0), *flow(pawns, width, gap=0)]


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
    BINDINGS: ClassVar[list[BindingType]] = [BACK, QUIT]

    def __init__(self, *sections: Section) -> None:
        super().__init__()
        self._sections = sections

    def compose(self) -> ComposeResult:
        yield Pager(self.text)
        yield KeyBar()

    def text(self, width: int) -> list[Row]:
        return [row for section in self._sections for row in _rows(self.app.look, section, width)]


class RulesScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "back", show=False)]

    def __init__(self, setup: Setup | None) -> None:
        board, rules = (setup.board, setup.rules) if setup else (CLASSIC, HouseRules())
        super().__init__(*rule_sections(board, rules))


class HelpScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "back", show=False), RULES]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self.setup: Setup | None = getattr(about, "setup", None)
        bindings = (active.binding for active in about.active_bindings.values())
        self._keys = {each.action: each for each in reversed(list(bindings)) if each.tooltip}

    def text(self, width: int) -> list[Row]:
        look = self.app.look
        keys = [(self.app.get_key_display(each), each.tooltip) for each in self._keys.values()]
        keys = [*reversed(keys), (": or ^p", "The command palette")]
        goal = _rows(look, Section("Help: the board", [_GOAL], []), width)
        return [*goal, [], *legend(look, width), *_rows(look, Section("The keys", [], keys), width)]


def _rows(look: Look, section: Section, width: int) -> list[Row]:
    lines = "\n\n".join(section.paragraphs).splitlines()
    rows = [row for line in lines for row in wrap([Segment(line)], width)]
    if section.table:
        rows += [*([[]] if rows else []), *_terms(look, section.table, width)]
    return [[], [look.span(section.title, "accent")], *rows]


def _terms(look: Look, terms: Sequence[tuple[str, str]], width: int) -> list[Row]:
    indent = max(cell_len(term) for term, _ in terms) + 2
    rows: list[Row] = []
    for term, meaning in terms:
        name = look.span(term, "mystic")
        if width < _TWO_COLUMNS:
            rows += wrap([name, Segment(f"  {meaning}")], width)
        else:
            rows += hang(fit([name], indent), [Segment(meaning)], width)
    return rows
