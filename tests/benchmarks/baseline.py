"""The bot to beat under Free will: it takes the move that leaves a lone pawn the fewest turns."""

from engine.odds.lone_pawn import LonePawn
from engine.rollouts import casual_option


class Baseline:
    """It knows the board exactly, shields included, and nothing of its rivals."""

    def __init__(self, board, rules):
        self._lone = lone = LonePawn(board, rules, 1)
        spots = [spot for shield in (False, True) for spot in lone.usual_spots(board, shield)]
        offers = {spot: lone.offers(spot) for spot in spots}
        self._turns = dict.fromkeys([spot[:2] for spot in spots], 0.0)
        moved = 1
        while moved > 1e-4:
            moved = 0
            for spot in reversed(spots):
                turns = sum(chance * min(map(self._after, hops)) for hops, chance in offers[spot])
                moved = max(moved, abs(turns - self._turns[spot[:2]]))
                self._turns[spot[:2]] = turns

    def _after(self, hop):
        return hop.ends_turn + (self._turns[hop.to[:2]] if hop.to else 0)

    def decide(self, state, rng):
        question = state.question
        if question.about != "move":
            return casual_option(state)
        hops = self._lone.options(state.pawns[state.turn], question.faces)
        turns = dict(zip(question.options, map(self._after, hops), strict=True))
        return min(turns, key=turns.get)
