"""The whole log, to read, search and filter. Picking a line dismisses with its event's number."""

from itertools import islice
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Label

from engine import History
from engine.text import fold_name
from fool_tui.ui.board.log import LogView
from fool_tui.ui.theme.rows import Row
from fool_tui.ui.widgets.page import BACK, KeyBar, Page
from fool_tui.ui.widgets.picker import Picker
from fool_tui.ui.widgets.text_box import TextBox
from fool_tui.words.narrator import Sentence

_LONGEST_SEARCH = 200


class LogScreen(Page[int | None]):
    AUTO_FOCUS = "TextBox"
    DEFAULT_CSS = """
    LogScreen > HorizontalGroup { padding: 0 1 1 1; }
    LogScreen.-narrow > HorizontalGroup { padding: 0 0 1 0; }
    LogScreen Label { margin: 0 1; }
    LogScreen LogView { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Move", key_display="↑↓"),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("enter", "pick", "Go there", priority=True),
        Binding("tab", "player(1)", "Next player"),
        Binding("shift+tab", "player(-1)", show=False),
        BACK,
    ]

    def __init__(self, history: History, number: int, asides: dict[int, list[Row]]) -> None:
        super().__init__()
        self._names = history.setup.names
        self._number = number
        self._story = LogView(history)
        self._story.asides = asides
        self._search = TextBox(limit=_LONGEST_SEARCH, placeholder="type to search")
        everyone: dict[int | None, str] = {None: "everyone"}
        self._player = Picker(everyone | dict(enumerate(self._names)), None, width=14)
        self._player.can_focus = False

    def compose(self) -> ComposeResult:
        title = Label("Log", classes="heading")
        yield HorizontalGroup(title, self._search, Label("of"), self._player)
        yield self._story
        yield KeyBar()

    def on_mount(self) -> None:
        self.call_after_refresh(self._filter)

    def action_look_back(self, number: int) -> None:
        self.finish(number)

    def action_player(self, way: int) -> None:
        self._player.action_turn(way)

    def action_move(self, count: int) -> None:
        story = self._story
        if story.cursor:
            for entry in islice(story.walk(story.cursor, 1 if count > 0 else -1), abs(count)):
                story.cursor = entry
            self._number = story.cursor.number
            story.reveal_cursor()

    def action_page(self, way: int) -> None:
        self.action_move(way * max(self._story.size.height - 1, 1))

    def action_pick(self) -> None:
        if self._story.cursor:
            self.finish(self._story.cursor.number)

    def action_back(self) -> None:
        self.finish(None)

    @on(TextBox.Changed)
    @on(Picker.Changed)
    def _filter(self) -> None:
        wanted, seat, story = fold_name(self._search.value), self._player.value, self._story

        def keep(line: Sentence | Row) -> bool:
            if isinstance(line, Sentence):
                text = fold_name(line.text(self._names))
                return wanted in text and (seat is None or seat in line.parts())
            text = fold_name("".join(part.text for part in line))
            return wanted in text and (seat is None or fold_name(self._names[seat]) in text)

        story.keep = keep if wanted or seat is not None else None
        story.cursor = story.nearest(self._number)
        story.bottom = None
        story.reveal_cursor()
