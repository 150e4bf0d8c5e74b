"""Which of the six colours each player has.

A colour goes with the pawn and not with the seat, so a person keeps it when a rematch moves them.
"""

from collections.abc import Sequence

from engine import Player
from engine.setup import MAX_PLAYERS, PAWNS


def colours_of(players: Sequence[Player | None]) -> tuple[int, ...]:
    """By seat. An open seat has colour 0."""
    pawns = [player.pawn if player else "" for player in players]
    own = {pawn: colour for colour, pawn in enumerate(PAWNS[:MAX_PLAYERS]) if pawn in pawns}
    # There are more pawns than colours, so the last pawns take what the others have left.
    spare = (colour for colour in reversed(range(MAX_PLAYERS)) if colour not in own.values())
    others = {pawn: next(spare) for pawn in PAWNS[MAX_PLAYERS:] if pawn in pawns}
    return tuple((own | others).get(pawn, 0) for pawn in pawns)
