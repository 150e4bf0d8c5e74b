"""A table of games, with branches and rematches under their game, and the choice among those."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fool_tui.library.related import Listed, parting, relatives
from fool_tui.library.summary import Summary, summary_of
from fool_tui.storage.recording import Recording
from fool_tui.storage.story import score_line
from fool_tui.ui.theme.rows import Row, clickable, fit, joined
from fool_tui.ui.theme.sizes import FULL_WIDTH
from fool_tui.ui.widgets.background import in_background
from fool_tui.ui.widgets.page import BACK, Dialog, Page, sheet
from fool_tui.ui.widgets.row_list import RowList
from fool_tui.words.phrases import counted, sentence

_DEEPEST = 3  # levels of indent


class Column(NamedTuple):
    title: str
    width: int  # at 80 columns
    stretch: int  # its share of any more
    narrow: int  # its share of a narrow screen, which has no room for some
    text: Callable[[Listed], str]
    key: Callable[[Listed], Any]


def _date(entry: Listed) -> str:
    started = time.localtime(entry.game.started)
    return "bundled" if entry.game.bundled else time.strftime("%Y-%m-%d %H:%M", started)


def _newest_first(entry: Listed) -> tuple[bool, int]:
    """Saved games come before the bundled ones."""
    return entry.game.bundled, 0 if entry.game.bundled else -entry.game.started


def _name(entry: Listed) -> str:
    """A name that we gave is a date and an id, so a game's place among others says more."""
    game = entry.game
    ours = re.fullmatch(r"\d{4}-\d\d-\d\d-\d{4}-([0-9a-f]{8})", game.title)
    if ours and game.origin:
        return f"branch, step {game.origin.event}"
    return game.title if not ours else f"game {entry.number}" if entry.number else ours[1]


def _indented(entry: Listed) -> str:
    if entry.depth == 0:
        return _name(entry)
    return f"{'  ' * (min(entry.depth, _DEEPEST) - 1)}└ {_name(entry)}"


def _players(entry: Listed) -> str:
    return score_line(entry.game.score) if entry.number else ", ".join(entry.game.players)


def _result(entry: Listed) -> str:
    return "! damaged" if entry.game.damaged else entry.game.ending


COLUMNS = (
    Column("Date", 17, 0, 0, _date, _newest_first),
    Column("Name", 19, 2, 15, _indented, lambda one: _name(one).casefold()),
    Column("Players", 22, 3, 14, _players, lambda one: one.game.players),
    Column("Turns", 7, 0, 0, lambda one: f"{one.game.turns or '':>5}", lambda one: one.game.turns),
    Column("Result", 14, 1, 11, _result, lambda one: _result(one).casefold()),
)


class GameList(RowList[Listed]):
    column: int | None = None  # that which the games are sorted by
    reverse = False
    current: Path | None = None  # a game to pick out, as the one being watched

    @property
    def game(self) -> Summary | None:
        return self.chosen.game if self.chosen else None

    def key(self, item: Listed) -> Path:
        return item.game.path

    def heading(self, width: int) -> Row:
        titles = [column.title for column in COLUMNS]
        if self.column is None:
            return joined(self._cells(titles, width, "mystic"), "")
        titles[self.column] += "↑" if self.reverse else "↓"
        cells = enumerate(self._cells(titles, width, "mystic"))
        return joined((clickable(cell, f"sort({index})") for index, cell in cells), "")

    def row(self, item: Listed, width: int) -> Row:
        texts = [column.text(item) for column in COLUMNS]
        role = "accent" if item.game.path == self.current else None
        return joined(self._cells(texts, width, "bad" if item.game.damaged else role), "")

    def about(self, item: Listed | None) -> Row:
        if item is None:
            return [self.look.span(" No games to show.", "dim")]
        game = item.game
        facts = [counted(game.events, "step")]
        if game.result and game.result.outcome == "resignation":
            facts.append(game.ending)
        if game.lan:
            facts.append("played over the LAN")
        about = f"{sentence(item.relation)}; " if item.relation else f"{game.title}: "
        about += ", ".join(facts)
        return [self.look.span(f" {game.problem or about}", "bad" if game.problem else "dim")]

    def _cells(self, texts: list[str], width: int, role: str | None) -> list[Row]:
        cells = zip(texts, _widths(width), strict=True)
        return [fit([self.look.span(f" {text}", role)], size) for text, size in cells]


def _widths(width: int) -> list[int]:
    if width < FULL_WIDTH:
        return [width * column.narrow // sum(one.narrow for one in COLUMNS) for column in COLUMNS]
    spare = (width - FULL_WIDTH) / sum(column.stretch for column in COLUMNS)
    return [column.width + int(spare * column.stretch) for column in COLUMNS]


class RelatedScreen(Dialog[Summary]):
    """Dismisses with the game that is picked. The cursor begins on the likeliest one."""

    AUTO_FOCUS = "GameList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "watch", "Watch"), BACK]

    def __init__(self, group: list[Listed], game: Summary) -> None:
        super().__init__()
        self._group, self._list = group, GameList()
        place = [entry.game for entry in group].index(game)
        # A branch leads back to its origin, and any other game on to the next.
        origin = group[place].parent if game.origin else None
        after = group[place + 1 if place + 1 < len(group) else place - 1]
        self._list.wanted = (origin or after.game).path
        self._list.current = game.path

    def compose(self) -> ComposeResult:
        frame = sheet("Branches and series", self._list)
        frame.styles.width, frame.styles.padding = 72, 0
        self._list.show(self._group)
        yield frame

    def on_resize(self, event: object) -> None:
        self._list.styles.height = min(len(self._group) + 3, self.app.size.height - 4)

    @on(RowList.Picked)
    def action_watch(self) -> None:
        self.finish(self._list.game)


def choose_relative(
    page: Page[None], recording: Recording, path: Path | None, watch: Callable[[Path, int], None]
) -> None:
    """`watch` is given the file of the game that is picked, and the event to open it at."""
    app, game = page.app, summary_of(recording, path or Path("this game"))

    def picked(other: Summary | None) -> None:
        if other and other is not game:
            watch(other.path, parting(game, other))

    def offer(group: list[Listed]) -> None:
        app.clear_notifications()
        if app.screen is page:
            app.push_screen(RelatedScreen(group, game), picked)

    in_background(page, lambda tell: relatives(game, tell), app.notify, offer, app.notify)
