"""The library's table of games."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from textual.geometry import Region

from fool_tui.storage.library import Summary
from fool_tui.ui.theme.rows import Row, fit
from fool_tui.ui.widgets.row_list import RowList


class Column(NamedTuple):
    title: str
    width: int  # at 80 columns
    stretch: int  # its share of any more
    text: Callable[[Summary], str]
    key: Callable[[Summary], Any]


def result_of(game: Summary) -> str:
    if game.damaged:
        return "! damaged"
    if game.winner is None:
        return "abandoned" if game.over else "unfinished"
    return f"{game.credited} won"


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


class GameList(RowList[Summary]):
    def __init__(self) -> None:
        super().__init__()
        self.column = 0
        self._reverse = False

    def show(self, items: list[Summary]) -> None:
        super().show(sorted(items, key=COLUMNS[self.column].key, reverse=self._reverse))

    def sort_by(self, column: int) -> None:
        """Asking for the same column again turns the order round."""
        self._reverse = column == self.column and not self._reverse
        self.column = column
        self.show(self.items)

    def key(self, item: Summary) -> Path:
        return item.path

    def heading(self, width: int) -> Row:
        titles, widths = [column.title for column in COLUMNS], _widths(width)
        titles[self.column] += "↑" if self._reverse else "↓"
        for index, size in enumerate(widths):
            self.hot_spots.append((Region(sum(widths[:index]), 0, size, 1), f"sort({index})"))
        return self._cells(titles, width, "mystic")

    def row(self, item: Summary, width: int) -> Row:
        texts = [column.text(item) for column in COLUMNS]
        return self._cells(texts, width, "bad" if item.damaged else None)

    def about(self, item: Summary | None) -> Row:
        if item is None:
            return [self.look.span(" No games to show.", "dim")]
        about = f"{item.title}: {item.events} events{', played over the LAN' * item.lan}"
        return [self.look.span(f" {item.problem or about}", "bad" if item.problem else "dim")]

    def _cells(self, texts: list[str], width: int, role: str | None) -> Row:
        cells = zip(texts, _widths(width), strict=True)
        return [
            part for text, size in cells for part in fit([self.look.span(f" {text}", role)], size)
        ]


def _widths(width: int) -> list[int]:
    spare = max(width - 80, 0) / sum(column.stretch for column in COLUMNS)
    return [column.width + int(spare * column.stretch) for column in COLUMNS]
