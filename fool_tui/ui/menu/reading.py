"""Help and the rules."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, VerticalScroll
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from engine import CLASSIC, HouseRules, Setup
from fool_tui.ui.menu.legend import Legend
from fool_tui.ui.theme.sizes import is_narrow
from fool_tui.ui.widgets.key_bar import KeyBar
from fool_tui.ui.widgets.page import BACK, QUIT, RULES, Page
from fool_tui.words.rules import rule_sections


class Reading(Page[None]):
    DEFAULT_CSS = """
    Reading VerticalScroll { width: 100%; max-width: 100; height: 100%; padding: 0 1 0 2; }
    Reading.-narrow VerticalScroll { padding: 0 1; }
    Reading Center { height: 1fr; }
    Reading .heading { margin-top: 1; }
    """

    def compose(self) -> ComposeResult:
        yield Center(VerticalScroll(*self.parts()))
        yield KeyBar()

    def parts(self) -> Iterator[Widget]:
        raise NotImplementedError

    def terms(self, rows: Iterable[tuple[str, str]]) -> Static:
        if is_narrow(self.app.size):
            style = self.app.look["mystic"]
            lines = (Text.assemble((term, style), f"  {meaning}") for term, meaning in rows)
            return Static(Text("\n").join(lines))
        table = Table.grid(padding=(0, 2, 0, 0))
        table.add_column(style=self.app.look["mystic"], no_wrap=True)
        for term, meaning in rows:
            table.add_row(Text(term), Text(meaning))
        return Static(table)


class RulesScreen(Reading):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "back", show=False), BACK, QUIT]

    def __init__(self, setup: Setup | None) -> None:
        super().__init__()
        self._game = (setup.board, setup.rules) if setup else (CLASSIC, HouseRules())

    def parts(self) -> Iterator[Widget]:
        for section in rule_sections(*self._game):
            yield Static(section.title, markup=False, classes="heading")
            if section.paragraphs:
                yield Static("\n\n".join(section.paragraphs), markup=False)
            if section.table:
                yield self.terms(section.table).add_class("gap")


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

    def parts(self) -> Iterator[Widget]:
        yield Static("Help: the board", classes="heading")
        yield Static(
            "Roll and walk out to tile 86, then come back and stop on 82 to win. The tile that you "
            "land on acts, and landing on another pawn is a duel."
        )
        yield Legend().add_class("gap")
        yield Static("The keys", classes="heading")
        keys = [(self.app.get_key_display(each), each.tooltip) for each in self._keys.values()]
        yield self.terms([*reversed(keys), (": or ^p", "The command palette")])
