"""The score of a series, in as much room as there is."""

from collections.abc import Mapping, Sequence

from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, width_of


def score_row(
    look: Look, label: str, names: Sequence[str], score: Mapping[str, int], width: int
) -> Row:
    """Names and wins in seat order or, where those don't fit, the wins in their seats' colours."""

    def row(between: str, named: bool) -> Row:
        parts = [look.span(f"{label} ", "dim")]
        for seat, name in enumerate(names):
            if name:  # or the seat is open
                wins = f"{name} " * named + str(score.get(name, 0))
                parts += [look.span(wins, f"name{seat}"), look.span(between, "dim")]
        return parts[:-1]

    in_full = row(", ", named=True)
    return in_full if width_of(in_full) <= width else row("–", named=False)
