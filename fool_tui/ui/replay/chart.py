"""A line for each player, in Braille dots, which are two by four to a cell."""

from collections.abc import Callable, Sequence

from fool_tui.ui.theme.glyphs import BRAILLE
from fool_tui.ui.theme.rows import Cell

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))


def level(share: float, levels: int) -> int:
    """Where a share from 0 to 1 lies, counted from the top."""
    return round((1 - share) * (levels - 1))


def plot(
    shares_at: Callable[[float], Sequence[float]], width: int, height: int
) -> list[list[Cell]]:
    """`shares_at` gives each seat's share from 0 to 1, at a place from 0 to 1 along the chart."""
    cells: list[list[Cell]] = [[(" ", None)] * width for _ in range(height)]
    last: dict[int, int] = {}
    for x in range(2 * width):
        for seat, share in enumerate(shares_at(x / max(2 * width - 1, 1))):
            y = level(share, 4 * height)
            low, high = sorted((last.get(seat, y), y))
            last[seat] = y
            for dot in range(low, high + 1):
                char, role = cells[dot // 4][x // 2]
                # A cell has one colour, so where lines meet they take turns.
                if role is None or seat == x // 2 % (seat + 1):
                    role = f"name{seat}"
                bits = (ord(char) - BRAILLE if char != " " else 0) | _DOTS[x % 2][dot % 4]
                cells[dot // 4][x // 2] = (chr(BRAILLE + bits), role)
    return cells
