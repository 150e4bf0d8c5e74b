"""Winning chances under Free will, where players steer for the swaps and round the penalties.

A game of two is solved as a table of positions (`two_players`). A larger one is estimated from
each pawn's forecast, corrected for the swaps by a small fitted network (`crowd`).
"""

from functools import lru_cache
from threading import Lock

from engine.board import Board
from engine.house_rules import HouseRules
from engine.odds.forecasts import KEPT_BOARDS
from engine.odds.free_will.crowd import Crowd
from engine.odds.free_will.two_players import TwoPlayers
from engine.state import State


def chances(state: State) -> tuple[float, ...]:
    """Each seat's chance while a roll or an arrow's die is awaited, or before a turn begins."""
    game = state.setup.board, state.setup.rules, len(state.pawns)
    # A bot, a hint and the chances often ask at the same moment, so one thread solves it for all.
    with _lock(*game):
        model = _solved(*game)
    return model.chances(state)


@lru_cache(KEPT_BOARDS)
def _lock(board: Board, rules: HouseRules, players: int) -> Lock:
    return Lock()


@lru_cache(KEPT_BOARDS)
def _solved(board: Board, rules: HouseRules, players: int) -> TwoPlayers | Crowd:
    return TwoPlayers(board, rules) if players == 2 else Crowd(board, rules, players)
