"""Who is ahead, by distance along the whole way out and home."""

from engine.board import HOME_TILE, LAST_TILE
from engine.state import Pawn, State

FULL_JOURNEY = 2 * LAST_TILE - HOME_TILE


def progress(pawn: Pawn) -> int:
    """1 at the start, 86 at the far end, and FULL_JOURNEY for the winner."""
    return 2 * LAST_TILE - pawn.tile if pawn.homeward else pawn.tile


def standings(state: State) -> list[int]:
    """The seats, furthest first. Level pawns keep their seat order."""
    return sorted(range(len(state.pawns)), key=lambda seat: -progress(state.pawns[seat]))
