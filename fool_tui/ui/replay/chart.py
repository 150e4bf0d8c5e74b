"""A chart of bars. A terminal cell has one colour, so lines that cross would smear."""

from collections.abc import Sequence

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row

_BLOCKS, _ASCII_BLOCKS = " ▁▂▃▄▅▆▇█", " __..--=#"
_EIGHTHS = len(_BLOCKS) - 1

Bar = tuple[str, float] | None  # a role and a share from 0 to 1; None leaves a gap


def chart(look: Look, bars: Sequence[Bar], height: int) -> list[Row]:
    """Rows from the top. A bar is never empty or quite full, so that stacked charts stay apart."""
    blocks = _BLOCKS if look.unicode else _ASCII_BLOCKS

    def cell(bar: Bar, y: int) -> tuple[str, str | None]:
        if bar is None:
            return " ", None
        eighths = 1 + round(min(bar[1], 1) * (_EIGHTHS * height - 2))
        return blocks[max(0, min(eighths - _EIGHTHS * y, _EIGHTHS))], bar[0]

    return [look.from_cells(cell(bar, y) for bar in bars) for y in reversed(range(height))]
