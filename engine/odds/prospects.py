"""What an option leads to, split into the things that a player can see on the board."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from engine import cards
from engine.board import HOME_TILE, Board
from engine.cards import Card
from engine.events import Choice, Throw
from engine.happenings import DuelBegan, Fizzled, Happening, TileActed
from engine.house_rules import HouseRules
from engine.odds.chances import best_option, estimate, if_resting, if_standing
from engine.odds.forecasts import KEPT_BOARDS
from engine.odds.free_will.moves import Moves
from engine.odds.lone_pawn import Hop, LonePawn
from engine.outlook import chance_of_win, next_throw, throws
from engine.refusals import pending
from engine.rules import apply
from engine.standings import standings
from engine.state import Pawn, State

WIN = 0  # in place of a tile
_HARMFUL = (cards.HIGH_PRIESTESS, cards.HERMIT, cards.DEATH, cards.DEVIL, cards.TOWER)
_TWO_EDGED = (*cards.SWAPS, cards.HIEROPHANT, cards.EMPRESS, cards.MOON, cards.SUN)


class Prospect(NamedTuple):
    """A tile that acts on a seat, a duel there, or a win: in this move, its next throw or later."""

    seat: int
    tile: int
    when: Literal["now", "next", "later"]


class AtStake(NamedTuple):
    chance: float = 0.0  # that the prospect comes about
    worth: float = 0.0  # what it adds to the chooser's chance of winning, allowing for `chance`


def prospects(state: State, option: str, watched: set[int]) -> dict[Prospect, AtStake]:
    """Every seat's next throw is tried for a win, but only the `watched` ones' for the rest."""
    me = pending(state).seat
    after, happenings = apply(state, Choice(me, option))
    if after.winner is not None:
        return {Prospect(after.winner, WIN, "now"): AtStake(1, 1 if after.winner == me else -1)}
    found = {
        Prospect(seat, tile, "now"): AtStake(1, worth)
        for seat, tile, worth in _met(state, after, happenings, me)
    }
    mine = estimate(state)[me]
    for seat in range(len(after.pawns)):
        wins = chance_of_win(after, seat)
        found[Prospect(seat, WIN, "next")] = AtStake(
            wins, wins * (1 - mine if seat == me else -mine)
        )
        if seat in watched and (roll := next_throw(after, seat)):
            _add_next_throw(found, roll, me)
        for card in cards.SWAPS:
            found[Prospect(seat, card.tile, "later")] = _later_swap(after, seat, card, me)
    return found


def _add_next_throw(found: dict[Prospect, AtStake], roll: State, me: int) -> None:
    """Whoever has a choice after the throw takes their best option."""
    for faces, chance in throws(roll):
        after, happenings = apply(roll, Throw(roll.turn, faces))
        if after.question and after.question.options and len(happenings) == 1:
            after, happenings = apply(after, Choice(after.question.seat, best_option(after)))
        for seat, tile, worth in _met(roll, after, happenings, me):
            # By then the Hierophant may have something else to copy.
            if seat == roll.turn and after.winner is None and tile != cards.HIEROPHANT.tile:
                known = found.get(prospect := Prospect(seat, tile, "next"), AtStake())
                found[prospect] = AtStake(known.chance + chance, known.worth + chance * worth)


def _met(
    before: State, after: State, happenings: tuple[Happening, ...], me: int
) -> Iterator[tuple[int, int, float]]:
    """The last tile that did something, for whom, and what it gave me beyond a plain one."""
    met = [
        each
        for each in happenings
        if isinstance(each, DuelBegan) or (isinstance(each, TileActed) and not each.copied)
    ]
    if not met or any(isinstance(each, Fizzled) for each in happenings):
        return
    seat, tile, real = met[-1].seat, met[-1].tile, estimate(after)
    if isinstance(met[-1], DuelBegan):
        yield seat, tile, real[me] - if_resting(after, tile)[me]
        return
    card = cards.CARD_AT.get(tile)
    if seat != before.turn:
        plain = if_standing(after, {seat: tile})
    else:
        plain = if_resting(before, after.pawns[seat].tile if card == cards.HANGED_MAN else tile)
    harmful = card in _HARMFUL or before.setup.board.arrows.get(tile) == "backward"
    # Where Death helps or a footstep hurts, the reason lies in what comes after.
    if harmful == (real[seat] < plain[seat]) or card in _TWO_EDGED:
        yield seat, tile, real[me] - plain[me]


def _later_swap(state: State, seat: int, card: Card, me: int) -> AtStake:
    """A swap that this seat can steer for, if I am one of the two."""
    leader = next(other for other in standings(state) if other != seat)
    other = leader if card == cards.MAGICIAN else (seat + 1) % len(state.pawns)
    tile, theirs = state.pawns[seat].tile, state.pawns[other].tile
    if me not in (seat, other) or tile >= card.tile:
        return AtStake()
    chance = _steering(state.setup.board, state.setup.rules, card)[tile]
    # By then the other pawn will have gone on too, though not as far as the one that is behind.
    theirs = max(theirs, min(theirs + (card.tile - tile) // 2, HOME_TILE))
    if theirs <= card.tile:
        return AtStake(chance)
    swapped = if_standing(state, {seat: theirs, other: card.tile})
    missed = if_standing(state, {seat: card.tile, other: theirs})
    return AtStake(chance, chance * (swapped[me] - missed[me]))


@lru_cache(2 * KEPT_BOARDS)
def _steering(board: Board, rules: HouseRules, card: Card) -> dict[int, float]:
    """By tile, the chance that a pawn that steers for this swap gets it before passing it."""

    def prize(hop: Hop) -> float | None:
        if hop.swap == card:
            return 1.0
        return 0.0 if hop.swap or hop.to is None or hop.to.pawn.tile >= card.tile else None

    lone = LonePawn(board, rules, 1)
    chances = Moves(lone, board).solve(prize, patience=1)
    return {tile: chances[lone.waiting(Pawn(tile))] for tile in range(1, card.tile)}
