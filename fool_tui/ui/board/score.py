"""The score of a series, in as much room as there is."""

from collections.abc import Mapping, Sequence

from engine import Player
from fool_tui.ui.theme.look import Look
from fool_tui.ui.theme.rows import Row, width_of
from fool_tui.words.colours import colours_of


def score_row(
    look: Look, label: str, players: Sequence[Player | None], score: Mapping[str, int], width: int
) -> Row:
    """Names and wins in seat order or, where those don't fit, the wins in each one's colour."""

    def row(between: str, named: bool) -> Row:
        parts = [look.span(f"{label} ", "dim")]
        for player, colour in zip(players, colours_of(players), strict=True):
            if player:
                wins = f"{player.name} " * named + str(score.get(player.name, 0))
                parts += [look.span(wins, f"name{colour}"), look.span(between, "dim")]
        return parts[:-1]

    in_full = row(", ", named=True)
    return in_full if width_of(in_full) <= width else row("–", named=False)
