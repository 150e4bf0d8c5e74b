"""One pawn's moves with nobody in its way, found by trying each throw on `apply`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.board import DIRECTIONS, FIRST_TILE, HOME_TILE, LAST_TILE, Board
from engine.cards import CLAIMS, JUDGEMENT, STRENGTH, SUN, Card
from engine.events import Choice, Event, Throw
from engine.happenings import LANDING_CAUSES, Happening, Moved, Swapped
from engine.house_rules import HouseRules
from engine.outlook import PAIRS, duel_ends, faces_matter, throws
from engine.rollouts import casual_option
from engine.rules import apply, steps_of, which_dice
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
    push: Card | None = None  # a card that shifts other pawns too
    lands: bool = False  # whether it ends in a landing, where a rival would be duelled


class LonePawn:
    """A swap is treated as a change of owner, so the pawn stays on the tile where it landed."""

    def __init__(self, board: Board, rules: HouseRules, players: int) -> None:
        self._nudge = 1 - (1 - _NUDGE) ** (players - 1)
        self._setup = Setup([Player("Walker"), Player("Onlooker")], board, rules)
        self._by_totals = replace(self._setup, rules=replace(rules, move="total"))
        self._waiting: dict[Pawn, Spot] = {}
        self._walks: dict[tuple[int, bool, bool], Hop] = {}

    def usual_spots(self, board: Board, shield: bool) -> Iterator[Spot]:
        """Every spot that a lone pawn's own throws can lead to."""
        for tile in range(FIRST_TILE, LAST_TILE):
            yield self.waiting(Pawn(tile, False, shield))
        for tile in range(HOME_TILE + 1, LAST_TILE + 1):
            yield self.waiting(Pawn(tile, True, shield))
        for card in CLAIMS:
            yield self.waiting(Pawn(card.tile, False, shield, card))
        for tile, way in board.arrows.items():
            throw = Question(0, "arrow", 1, direction=DIRECTIONS[way])
            yield Spot(Pawn(tile, False, shield), throw)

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
        """Each way on with its chance, where the dice leave no choice."""
        share = 1.0
        if spot.nudgeable:
            share -= self._nudge
            yield Hop(None), self._nudge
        for (hop,), chance in self.offers(spot):
            yield hop, chance * share

    def offers(self, spot: Spot) -> list[tuple[tuple[Hop, ...], float]]:
        """For each result of the spot's throw, the hops that it offers and its chance."""
        if spot.throw is None:
            state = self._open_turn(spot.pawn)
            return [((Hop(self.waiting(state.pawns[0]) if state.question else None),), 1.0)]
        state = State(self._setup, (spot.pawn, _ONLOOKER), 0, 1, spot.throw)
        if faces_matter(state):
            return [(self.options(spot.pawn, faces), chance) for faces, chance in PAIRS]
        if spot.throw.kind == "roll" and not spot.pawn.homeward and not spot.pawn.owed:
            return [
                ((self._walk(state, Throw(0, faces), sum(faces)),), chance)
                for faces, chance in throws(state)
            ]
        return [
            ((self._hop(*apply(state, Throw(0, faces))),), chance)
            for faces, chance in throws(state)
        ]

    def meet(self, card: Card, rival: Pawn) -> tuple[Pawn | None, Pawn | None]:
        """The pawn that lands on this card and its rival, after it has acted; None has won."""
        after = self._open_turn(rival._replace(owed=None), card)
        theirs, mine = _unless_won(after, rival.owed, 0)
        return mine, theirs

    def duel(self, lander: Pawn, rival: Pawn) -> list[tuple[Pawn | None, Pawn | None]]:
        """The two pawns after either end of their duel; None has won."""
        pawns = lander, rival._replace(owed=None)
        state = State(self._setup, pawns, 0, 1, Question(0, "duel", 1, rival=1))
        return [_unless_won(end, rival.owed, 1) for end in duel_ends(state)]

    def options(self, pawn: Pawn, faces: tuple[int, ...]) -> tuple[Hop, ...]:
        """Where each of Free will's options leads."""
        question = which_dice(0, faces)
        state = State(self._setup, (pawn, _ONLOOKER), 0, 1, question)
        steps = {option: steps_of(question, option) for option in question.options}
        return tuple([self._walk(state, Choice(0, option), steps[option]) for option in steps])

    def _walk(self, state: State, event: Event, steps: int) -> Hop:
        """An outward move. Where it began matters only if Judgement repeats the throw."""
        one_die = isinstance(event, Choice) and event.option != "both"
        key = state.pawns[0].tile + steps, state.pawns[0].shield, one_die
        if hop := self._walks.get(key):
            return hop
        after, happenings = apply(state, event)
        hop = self._hop(after, happenings)
        if not any(type(each) is Moved and each.cause == JUDGEMENT for each in happenings):
            self._walks[key] = hop
        return hop

    def _open_turn(self, pawn: Pawn, card: Card = STRENGTH) -> State:
        """Have the onlooker land on this card, so that the rules begin the pawn's turn."""
        before = State(self._by_totals, (pawn, Pawn(card.tile - 2)), 1, 1, Question(1, "roll", 2))
        return apply(before, Throw(1, (1, 1)))[0]

    def _hop(self, state: State, happenings: tuple[Happening, ...]) -> Hop:
        question, pawn = state.question, state.pawns[0]
        if question is None:
            return Hop(None)
        if question.options:
            return self._hop(*apply(state, Choice(question.seat, casual_option(state))))
        if state.turn == 0:
            return Hop(self.throwing(pawn, question), ends_turn=False)
        push, lands = None, False
        for happening in happenings:
            if type(happening) is Swapped:
                return Hop(self.waiting(Pawn(happening.other_tile)), swap=happening.cause)
            if type(happening) is Moved:
                lands = happening.cause in LANDING_CAUSES
                if happening.seat and isinstance(happening.cause, Card):
                    push = happening.cause
        return Hop(self.waiting(pawn), True, None, push, lands)


def _unless_won(state: State, owed: Card | None, debtor: int) -> tuple[Pawn | None, Pawn | None]:
    """The two pawns, with None for a winner. The pawn in seat `debtor` gets `owed` back."""
    first, second = (
        None if seat == state.winner else pawn._replace(owed=owed if seat == debtor else None)
        for seat, pawn in enumerate(state.pawns)
    )
    return first, second
