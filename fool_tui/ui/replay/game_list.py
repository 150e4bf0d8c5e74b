"""A table of games. Only the rows in view are drawn, so a thousand cost what twenty do."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.geometry import Region

from fool_tui.storage.library import Summary
from fool_tui.ui.theme.rows import Row, fit, scrolled, spread
from fool_tui.ui.widgets.painted import Painted


class Column(NamedTuple):
    title: str
    width: int  # at 80 columns
    stretch: int  # its share of any more
    text: Callable[[Summary], str]
    key: Callable[[Summary], Any]


def result_of(game: Summary) -> str:
    if game.damaged:
        return "! damaged"
    return "unfinished" if game.winner is None else f"{game.winner} won"


def _date(game: Summary) -> str:
    return (
        "bundled" if game.bundled else time.strftime("%Y-%m-%d %H:%M", time.localtime(game.started))
    )


def _name(game: Summary) -> str:
    """A name that we gave begins with the date, which has a column of its own."""
    return re.sub(r"^\d{4}-\d\d-\d\d-\d{4}-(?=[0-9a-f]{8}$)", "", game.title)


COLUMNS = (
    # Saved games come before the bundled ones, newest first.
    Column("Date", 17, 0, _date, lambda game: (game.bundled, 0 if game.bundled else -game.started)),
    Column("Name", 19, 2, _name, lambda game: _name(game).casefold()),
    Column("Players", 22, 3, lambda game: ", ".join(game.players), lambda game: game.players),
    Column("Turns", 7, 0, lambda game: f"{game.turns or '':>5}", lambda game: game.turns),
    Column("Result", 14, 1, result_of, lambda game: result_of(game).casefold()),
)


class GameList(Painted, can_focus=True):
    DEFAULT_CSS = "GameList { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "end(0)", show=False),
        Binding("end", "end(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.games: list[Summary] = []
        self.cursor = 0
        self.column = 0
        self.wanted: Path | None = None  # the cursor stays on this game as the list changes
        self._reverse = False
        self._top = 0

    @property
    def chosen(self) -> Summary | None:
        return self.games[self.cursor] if self.games else None

    def show(self, games: list[Summary]) -> None:
        self.games = sorted(games, key=COLUMNS[self.column].key, reverse=self._reverse)
        paths = [game.path for game in self.games]
        cursor = paths.index(self.wanted) if self.wanted in paths else self.cursor
        self.cursor = max(0, min(cursor, len(paths) - 1))
        self.redraw()

    def sort_by(self, column: int) -> None:
        """Asking for the same column again turns the order round."""
        self._reverse = column == self.column and not self._reverse
        self.column = column
        self.show(self.games)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.games) - 1))
        self.wanted = self.chosen.path if self.chosen else None
        self.redraw()

    def action_move(self, count: int) -> None:
        self.move_to(self.cursor + count)

    def action_page(self, way: int) -> None:
        self.action_move(way * max(self.size.height - 3, 1))

    def action_end(self, end: int) -> None:
        self.move_to(end * len(self.games))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def paint(self, width: int, height: int) -> list[Row]:
        look, room = self.look, max(height - 2, 1)
        self._top = scrolled(self._top, self.cursor, len(self.games), room)
        spare = max(width - 80, 0) / sum(column.stretch for column in COLUMNS)
        widths = [column.width + int(spare * column.stretch) for column in COLUMNS]

        def line(texts: list[str], role: str | None) -> Row:
            cells = (
                fit([Segment(text)], size - 1) for text, size in zip(texts, widths, strict=True)
            )
            text = "".join(" " + "".join(part.text for part in cell) for cell in cells)
            return [look.span(text + " " * (width - sum(widths)), role)]

        titles = [column.title for column in COLUMNS]
        titles[self.column] += "↑" if self._reverse else "↓"
        rows = [line(titles, "mystic")]
        for index, size in enumerate(widths):
            self.hot_spots.append((Region(sum(widths[:index]), 0, size, 1), f"sort({index})"))
        for index, game in enumerate(self.games[self._top : self._top + room], self._top):
            role = "button" if index == self.cursor else "bad" if game.damaged else None
            self.hot_spots.append((Region(0, len(rows), width, 1), f"pick({index})"))
            rows.append(line([column.text(game) for column in COLUMNS], role))
        return [*rows, *[[]] * (room + 1 - len(rows)), self._about(width)]

    def _about(self, width: int) -> Row:
        if (game := self.chosen) is None:
            return [self.look.span(" No games to show.", "dim")]
        about = f"{game.title}: {game.events} events{', played over the LAN' * game.lan}"
        words = self.look.span(f" {game.problem or about}", "bad" if game.problem else "dim")
        return spread(
            [words], [self.look.span(f" {self.cursor + 1}/{len(self.games)} ", "dim")], width
        )
