"""One pawn's moves with nobody in its way, found by trying each throw on `apply`."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.board import Board
from engine.cards import STRENGTH, SUN, Card
from engine.events import Choice, Event, Throw
from engine.happenings import Swapped
from engine.house_rules import HouseRules
from engine.outlook import throws
from engine.rollouts import casual_option
from engine.rules import apply
from engine.setup import Player, Setup
from engine.state import Pawn, Question, State

# The rules need a second player. On an Arcana it is never duelled, and Strength harms nobody.
_ONLOOKER = Pawn(STRENGTH.tile)
# A pawn that waits one step from home may be nudged there, by the Sun, the Moon or a duel. This
# is the chance of it in each rival's turn, fitted to rollouts.
_NUDGE = 0.08


class Spot(NamedTuple):
    """A pawn, and the throw that it makes next; none if a card has taken that turn."""

    pawn: Pawn
    throw: Question | None
    nudgeable: bool = False


class Hop(NamedTuple):
    """Where one throw leads; `to` is None for a win."""

    to: Spot | None
    ends_turn: bool = True
    swap: Card | None = None


class LonePawn:
    """A swap changes hands, not places, so a pawn is followed as if it stayed where it landed."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        self._nudge = 1 - (1 - _NUDGE) ** (players - 1)
        self._setup = Setup([Player("Walker"), Player("Onlooker")], board, rules)
        self._waiting: dict[Pawn, Spot] = {}

    def waiting(self, pawn: Pawn) -> Spot:
        """The spot of a pawn whose turn is still to come."""
        if pawn not in self._waiting:
            state = self._open_turn(pawn)
            nudgeable = pawn.homeward and self._open_turn(pawn, SUN).winner == 0
            self._waiting[pawn] = Spot(pawn, state.question if state.turn == 0 else None, nudgeable)
        return self._waiting[pawn]

    @staticmethod
    def throwing(pawn: Pawn, question: Question) -> Spot:
        """The spot of a pawn that is asked for a roll or an arrow's die."""
        return Spot(pawn, Question(0, question.kind, question.dice, direction=question.direction))

    def hops(self, spot: Spot) -> Iterator[tuple[Hop, float]]:
        share = 1.0
        if spot.nudgeable:
            share -= self._nudge
            yield Hop(None), self._nudge
        if spot.throw is None:
            state = self._open_turn(spot.pawn)
            yield Hop(self.waiting(state.pawns[0]) if state.question else None), share
            return
        state = State(self._setup, (spot.pawn, _ONLOOKER), 0, 1, spot.throw)
        for faces, chance in throws(state):
            yield self._hop(state, Throw(0, faces)), chance * share

    def _open_turn(self, pawn: Pawn, card: Card = STRENGTH) -> State:
        """Have the onlooker land on this card, so that the rules begin the pawn's turn."""
        before = State(self._setup, (pawn, Pawn(card.tile - 2)), 1, 1, Question(1, "roll", 2))
        return apply(before, Throw(1, (1, 1)))[0]

    def _hop(self, before: State, event: Event) -> Hop:
        state, happenings = apply(before, event)
        question, pawn = state.question, state.pawns[0]
        if question is None:
            return Hop(None)
        if question.options:
            return self._hop(state, Choice(question.seat, casual_option(state)))
        if state.turn == 0:
            return Hop(self.throwing(pawn, question), ends_turn=False)
        for happening in happenings:
            if type(happening) is Swapped:
                return Hop(self.waiting(Pawn(happening.other_tile)), swap=happening.cause)
        return Hop(self.waiting(pawn))
