"""The game of two under Free will, solved: the mover's chance for every pair of spots.

Each position is worth the mean, over the throws, of its best option. Sweeping over the positions
again and again makes that true of all of them at once (value iteration).
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from engine.board import Board
from engine.cards import CARD_AT, Card
from engine.house_rules import HouseRules
from engine.odds.free_will.moves import Moves, Offer, best_mean, unshielded
from engine.odds.lone_pawn import Hop, LonePawn
from engine.standings import progress
from engine.state import Pawn, State

# A position has two cells side by side in one list: the mover's chance, then the other's.
_WON, _LOST = 0, 1
_DUEL: list[Offer] = [(0.5, 0, 0, 0), (0.5, 1, 1, 1)]
# From about here on pawns go round and round, so those positions are settled first.
_ENDGAME = 68
_SETTLED = 0.001
_MOST_SWEEPS = 12
_MOST_ENDGAME_SWEEPS = 40
# Nothing is certain before the game is over, whatever the table has left out.
_LEAST = 1e-6

_Rank = tuple[float, bool, float]
# A position's cell, what picks out the chances after each of its hops, and its offers.
_Position = tuple[int, Callable[[Sequence[float]], tuple[float, ...]], list[Offer]]


class TwoPlayers:
    """Solved when made, and only read after that. It leaves out shields and the Hierophant."""

    def __init__(self, board: Board, rules: HouseRules) -> None:
        self._lone = LonePawn(board, rules, 2)
        self._moves = moves = Moves(self._lone, board)
        pawns = dict.fromkeys(spot.pawn for spot in moves.spots)
        self._waiting = {
            pawn: moves.numbers[unshielded(self._lone.waiting(pawn))] for pawn in pawns
        }
        self._width = len(moves.spots)
        self._chances = [1.0, 0.0] + [0.5] * (2 * self._width**2)
        ranked = sorted(self._positions(), key=itemgetter(0), reverse=True)
        endgame = [position for rank, position in ranked if rank[0] >= _ENDGAME]
        self._settle(endgame, _MOST_ENDGAME_SWEEPS, _SETTLED / 10)
        self._settle([position for _, position in ranked], _MOST_SWEEPS, _SETTLED)

    def chances(self, state: State) -> tuple[float, ...]:
        mover, other = state.pawns[state.turn], state.pawns[1 - state.turn]
        spot = self._spot(mover)
        if state.question and state.question.kind == "arrow":
            spot = self._moves.numbers[unshielded(self._lone.throwing(mover, state.question))]
        chance = self._chances[self._cell(spot, self._spot(other))]
        for seat, pawn in enumerate((mover, other)):
            if pawn.owed and pawn.tile != pawn.owed.tile:
                chance += self._debt(pawn.owed, seat, self._spot((other, mover)[seat]))
        chance = min(max(chance, _LEAST), 1 - _LEAST)
        return (1 - chance, chance) if state.turn else (chance, 1 - chance)

    def _debt(self, card: Card, seat: int, rival: int) -> float:
        """How an owed card changes the mover's chance, measured on the card's own tile."""
        owing, free = (self._waiting[Pawn(card.tile, owed=owed)] for owed in (card, None))
        if seat == 0:
            return self._chances[self._cell(owing, rival)] - self._chances[self._cell(free, rival)]
        return self._chances[self._cell(rival, owing)] - self._chances[self._cell(rival, free)]

    def _spot(self, pawn: Pawn) -> int:
        tile, homeward, _, owed = pawn
        return self._waiting[
            Pawn(tile, homeward, False, owed if owed and owed.tile == tile else None)
        ]

    def _cell(self, mover: int, other: int) -> int:
        return 2 + 2 * (mover * self._width + other)

    def _positions(self) -> list[tuple[_Rank, _Position]]:
        """Each position with its rank. Nearly every move leads to one of a higher rank."""
        moves = self._moves
        ahead = [progress(spot.pawn) - 0.5 * bool(spot.pawn.owed) for spot in moves.spots]
        duels: list[_Position] = []
        positions: list[tuple[_Rank, _Position]] = []
        for rival, other in self._waiting.items():
            theirs = ahead[other]
            cells: Any = [
                self._after(hop, end, rival, other, duels)
                for hop, end in zip(moves.hops, moves.ends, strict=True)
            ]
            for spot, (hops, offers) in enumerate(moves.rolls):
                mine = ahead[spot]
                rank = (mine, True, theirs) if mine <= theirs else (theirs, False, mine)
                positions.append(
                    (rank, (self._cell(spot, other), itemgetter(*hops(cells)), offers))
                )
            while duels:
                positions.append(((theirs - 1.25, True, 0), duels.pop()))
        return positions

    def _after(
        self, hop: Hop, end: int | None, rival: Pawn, other: int, duels: list[_Position]
    ) -> int:
        """The cell that holds the mover's chance after this hop. A duel gets a new position."""
        if hop.to is None or end is None:
            return _WON
        if card := hop.swap or hop.push:
            return self._handed_on(*self._lone.meet(card, rival))
        if not hop.ends_turn:
            return self._cell(end, other)
        if hop.lands and hop.to.pawn.tile == rival.tile and rival.tile not in CARD_AT:
            ends = [self._handed_on(*pawns) for pawns in self._lone.duel(hop.to.pawn, rival)]
            duels.append((len(self._chances), itemgetter(*ends), _DUEL))
            self._chances += [0.5, 0.5]
            return duels[-1][0]
        return self._cell(other, end) + 1

    def _handed_on(self, mine: Pawn | None, theirs: Pawn | None) -> int:
        """The cell of my chance when the rival moves next. A pawn that has won is None."""
        if mine is None or theirs is None:
            return _LOST if mine else _WON
        return self._cell(self._spot(theirs), self._spot(mine)) + 1

    def _settle(self, positions: list[_Position], most_sweeps: int, settled: float) -> None:
        chances = self._chances
        for _ in range(most_sweeps):
            moved = False
            for cell, hops, offers in positions:
                chance = best_mean(offers, hops(chances))
                moved = moved or abs(chance - chances[cell]) > settled
                chances[cell], chances[cell + 1] = chance, 1 - chance
            if not moved:
                return
