"""Rows of styled text. People's words travel in segments, which no markup parser sees."""

from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

Row = list[Segment]
Cell = tuple[str, str | None]  # a character one column wide, and its role

_CONSOLE = Console(markup=False, emoji=False, highlight=False)

width_of = Segment.get_line_length


def shorten(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def fit(row: Row, width: int) -> Row:
    """The row at exactly this width; an ellipsis shows where it was cut."""
    if (spare := width - width_of(row)) >= 0:
        return [*row, Segment(" " * spare)] if spare else list(row)
    if width > 0:
        cut = Segment.adjust_line_length(row, width - 1)
        return [*cut, Segment("…", cut[-1].style if cut else None)]
    return []


def centre(row: Row, width: int) -> Row:
    return fit([Segment(" " * ((width - width_of(row)) // 2)), *row], width)


def spread(left: Row, right: Row, width: int) -> Row:
    """One part at each edge. It is the left one that gives way."""
    return [*fit(left, width - width_of(right)), *right]


def scrolled(top: int, cursor: int, count: int, room: int) -> int:
    """A list's first row in view, moved just enough to show the cursor and fill the room."""
    return max(min(top, cursor, count - room), cursor - room + 1, 0)


def joined(rows: Iterable[Row], between: str = " ") -> Row:
    return [part for row in rows for part in (Segment(between), *row)][1:]


def wrap(row: Row, width: int, most: int = 0) -> list[Row]:
    """With `most`, on no more lines than that; an ellipsis shows where more was cut."""
    if width_of(row) <= width or width < 2:
        return [row]
    lines = to_text(row).wrap(_CONSOLE, width)
    for line in lines:
        line.rstrip()
    rows = [list(line.render(_CONSOLE)) for line in lines]
    if 0 < most < len(rows):
        rows[most - 1 :] = [fit(joined(rows[most - 1 :]), width)]
    return rows


def hang(margin: Row, row: Row, width: int, most: int = 0) -> list[Row]:
    """The row wrapped beside a margin, which only its first line shows."""
    first, *rest = wrap(row, width - width_of(margin), most)
    return [margin + first, *(fit([], width_of(margin)) + more for more in rest)]


def flow(phrases: Iterable[Row], width: int, gap: int = 2) -> list[Row]:
    """As many phrases to a line as fit. Only a phrase longer than a whole line is broken."""
    rows: list[Row] = []
    used = width
    for phrase in phrases:
        used += gap + width_of(phrase)
        if rows and used <= width:
            rows[-1] = joined([rows[-1], phrase], " " * gap)
        else:
            rows += wrap(phrase, width)
            used = width_of(phrase)
    return rows


def clickable(row: Row, action: str) -> Row:
    """In a `Painted`, a click on these cells runs the screen's action."""
    return list(Segment.apply_style(row, _acting(action)))


@lru_cache(256)
def _acting(action: str) -> Style:
    return Style(meta={"action": action})


def to_text(row: Iterable[Segment]) -> Text:
    """For Textual's own widgets, which would read a plain string as markup."""
    return Text.assemble(*((segment.text, segment.style or "") for segment in row))
