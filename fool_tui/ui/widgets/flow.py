"""Lines of phrases and keys, some of which can be clicked."""

from collections.abc import Iterable
from typing import NamedTuple

from rich.segment import Segment
from textual.geometry import Region

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, width_of, wrap


class Phrase(NamedTuple):
    row: Row
    action: str = ""  # what a click on it runs


Line = list[Phrase]


def key(look: Look, name: str, label: str, action: str) -> Phrase:
    return Phrase([look.span(f" {name} ", "button"), look.span(f" {label}", "accent")], action)


def quiet_key(look: Look, name: str, label: str, action: str) -> Phrase:
    """A key that matters less than those drawn as buttons."""
    return Phrase([look.span(f" {name} ", "accent"), look.span(label, "dim")], action)


def flow(phrases: Iterable[Phrase], width: int, gap: int = 2) -> list[Line]:
    """As many phrases to a line as fit. Only a phrase longer than a whole line is broken."""
    lines: list[Line] = []
    used = width
    for phrase in phrases:
        rows = wrap(phrase.row, width)
        for index, row in enumerate(rows):
            if index or used + gap + width_of(row) > width:
                lines.append([])
                used = 0
            else:
                lines[-1].append(Phrase([Segment(" " * gap)]))
                used += gap
            lines[-1].append(Phrase(row, phrase.action))
            used += width_of(row) if len(rows) == 1 else width
    return lines


def lay(line: Line, x: int, y: int, hot_spots: list[tuple[Region, str]]) -> Row:
    """The line as one row that begins at `x`. Its phrases with actions join `hot_spots`."""
    row: Row = []
    for phrase in line:
        if phrase.action:
            hot_spots.append((Region(x + width_of(row), y, width_of(phrase.row), 1), phrase.action))
        row += phrase.row
    return row
