"""The timeline's chart, in bars. A terminal cell has one colour, so lines that cross would smear.

Each player has a lane of their own. Where there are more players than rows, there is one lane,
whose bars take the colour of whoever leads.
"""

from collections.abc import Sequence

from fool_tui.ui.theme.rows import Cell

_BLOCKS, _ASCII_BLOCKS = " ▁▂▃▄▅▆▇█", " __..--=#"
_EIGHTHS = len(_BLOCKS) - 1

Bar = tuple[int, float] | None  # a seat and a share from 0 to 1; None where nothing is known yet


def lane(
    bars: Sequence[Bar], colours: Sequence[int], height: int, unicode: bool
) -> list[list[Cell]]:
    """Rows from the top. A bar is never empty or quite full, so that lanes stay apart."""
    blocks = _BLOCKS if unicode else _ASCII_BLOCKS
    rows: list[list[Cell]] = [[(" ", None)] * len(bars) for _ in range(height)]
    for x, bar in enumerate(bars):
        if bar:
            eighths = 1 + round(min(bar[1], 1) * (_EIGHTHS * height - 2))
            for y, row in enumerate(reversed(rows)):
                block = blocks[max(0, min(eighths - _EIGHTHS * y, _EIGHTHS))]
                row[x] = block, f"name{colours[bar[0]]}"
    return rows


def leads(columns: Sequence[Sequence[float]]) -> list[tuple[int, float] | None]:
    """For each column, the seat in front and how far it is ahead of the second."""
    return [
        (values.index(max(values)), max(values) - sorted(values)[-2]) if values else None
        for values in columns
    ]
