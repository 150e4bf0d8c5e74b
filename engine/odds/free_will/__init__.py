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
    solution = _solution(state.setup.board, state.setup.rules, len(state.pawns))
    if solution.model is None:
        with solution.lock:
            solution.model = solution.model or solution.solve()
    return solution.model.chances(state)


class _Solution:
    """A board's model, solved at its first use.

    A bot, a hint and the chances often ask at the same moment, so one thread solves it for all.
    """

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        self._game = board, rules, players
        self.lock = Lock()
        self.model: TwoPlayers | Crowd | None = None

    def solve(self) -> TwoPlayers | Crowd:
        board, rules, players = self._game
        return TwoPlayers(board, rules) if players == 2 else Crowd(board, rules, players)


_solution = lru_cache(KEPT_BOARDS)(_Solution)
