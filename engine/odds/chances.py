"""Each seat's chance of winning, from any position."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from random import Random

from engine.board import HOME_TILE, LAST_TILE
from engine.cards import HIEROPHANT
from engine.events import Choice, Throw
from engine.odds import free_will
from engine.odds.race import race
from engine.outlook import duel_ends, throws
from engine.refusals import pending
from engine.rollouts import casual_option, play_out
from engine.rules import apply
from engine.state import Pawn, State

Chances = tuple[float, ...]

# In a usual position the estimate is as good as this many rollouts. Weighing it less would let
# the noise of a few make it worse.
ESTIMATE_WORTH = 4_000
# A rollout that lasts longer than this is scored by the estimate.
ROLLOUT_ROUNDS = 100


def estimate(state: State) -> Chances:
    """Each seat's chance of winning, if everyone chooses sensibly. They add up to 1."""
    question = state.question
    if question is None:
        return tuple(float(seat == state.winner) for seat in range(len(state.pawns)))
    if question.options:
        return max(after_options(state).values(), key=lambda chances: chances[question.seat])
    if question.about == "duel":
        return blend((end, 1) for end in duel_ends(state))
    # Free will's models have no spot for an arrow copied by the Hierophant, so try each throw.
    copied = question.kind == "arrow" and state.pawns[state.turn].tile == HIEROPHANT.tile
    if question.kind == "duel" or (copied and state.setup.rules.move == "either"):
        return blend(after_throws(state))
    return _model(state)


@lru_cache(256)  # looking ahead meets the same few positions again and again
def _model(state: State) -> Chances:
    return free_will.chances(state) if state.setup.rules.move == "either" else race(state)


def option_chances(state: State) -> dict[str, float]:
    """The chooser's chance after each option. Empty when a throw is asked for."""
    seat = pending(state).seat
    return {option: chances[seat] for option, chances in after_options(state).items()}


def best_option(state: State, rng: Random | None = None) -> str:
    chances = option_chances(state)
    return max(chances, key=chances.__getitem__)


def refine(state: State, games: int, rng: Random) -> Chances:
    """The estimate, improved by playing the position out so many times."""
    while state.question and state.question.options:
        state, _ = apply(state, Choice(state.question.seat, best_option(state)))
    totals = [chance * ESTIMATE_WORTH for chance in estimate(state)]
    # Under Free will casual bots play too badly to say anything of a position.
    decide = best_option if state.setup.rules.move == "either" else casual_option
    for _ in range(games):
        for seat, chance in enumerate(estimate(play_out(state, rng, ROLLOUT_ROUNDS, decide))):
            totals[seat] += chance
    return tuple(total / (ESTIMATE_WORTH + max(games, 0)) for total in totals)


def if_resting(state: State, tile: int) -> Chances:
    """The chances if this turn ended with the pawn on this tile, and nothing acting."""
    following = (state.turn + 1) % len(state.pawns)
    return if_standing(state._replace(turn=following), {state.turn: tile})


def if_standing(state: State, tiles: Mapping[int, int]) -> Chances:
    """The chances if these seats stood on these tiles, and the turn began anew."""
    pawns = list(state.pawns)
    for seat, tile in tiles.items():
        homeward = tile == LAST_TILE or (tile > HOME_TILE and pawns[seat].homeward)
        pawns[seat] = Pawn(tile, homeward, pawns[seat].shield)
    return _model(state._replace(pawns=tuple(pawns), question=None))


def after_options(state: State) -> dict[str, Chances]:
    question = pending(state)
    return {
        option: estimate(apply(state, Choice(question.seat, option))[0])
        for option in question.options
    }


def after_throws(state: State) -> Iterator[tuple[State, float]]:
    """Each position that the pending throw can lead to, with its chance."""
    question = pending(state)
    for faces, chance in throws(state):
        yield apply(state, Throw(question.seat, faces))[0], chance


def blend(outcomes: Iterable[tuple[State, float]]) -> Chances:
    """The mean estimate of these positions, by weight."""
    weights: defaultdict[State, float] = defaultdict(float)
    for state, weight in outcomes:
        weights[state] += weight
    total = sum(weights.values())
    parts = [[chance * weight for chance in estimate(state)] for state, weight in weights.items()]
    return tuple(sum(seat) / total for seat in zip(*parts, strict=True))
