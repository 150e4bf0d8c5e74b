"""Playing numbered games between bots, and counting what happens in them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from engine import CLASSIC, Board, Bot, HouseRules, Player, Setup, State, apply, make_bot, start
from engine.happenings import LANDING_CAUSES, Moved, TileActed
from engine.odds.chances import estimate, if_resting
from engine.rollouts import next_event
from fool_tui.analysis.tally import WORTH_UNITS, Tally

MAX_TURNS = 2_000
# Weighing what tiles are worth takes far longer than playing, so only some games are weighed,
# and an endless one only at first.
WEIGH_FIRST = 200
WEIGH_EVERY = 100
WEIGH_TURNS = 200


class Plan(NamedTuple):
    """`strategies` has a bot level for each seat; with `rotate` they move up a seat each game."""

    strategies: tuple[str, ...]
    seed: int
    board: Board = CLASSIC
    rules: HouseRules = HouseRules()
    rotate: bool = False
    max_turns: int = MAX_TURNS
    weigh: bool = True


def play_batch(plan: Plan, numbers: range) -> Tally:
    """Each game's dice follow from the seed and its number alone."""
    seats = len(plan.strategies)
    players = [Player(f"Seat {seat + 1}") for seat in range(seats)]
    first = start(Setup(players, plan.board, plan.rules))
    bots = [make_bot(level) for level in plan.strategies]
    tally = Tally()
    for number in numbers:
        shift = number % seats if plan.rotate else 0
        seated = [bots[seat - shift] for seat in range(seats)]
        weigh = plan.weigh and (number < WEIGH_FIRST or number % WEIGH_EVERY == 0)
        rng = Random(f"fools-journey simulation {plan.seed} {number}")
        last = _play(first, seated, rng, plan.max_turns, tally, weigh)
        tally.lengths[min(last.turn_number, plan.max_turns)] += 1
        if last.winner is not None and last.turn_number <= plan.max_turns:
            tally.seat_wins[last.winner] += 1
            tally.strategy_wins[(last.winner - shift) % seats] += 1
    return tally


def _play(
    state: State, bots: Sequence[Bot], rng: Random, max_turns: int, tally: Tally, weigh: bool
) -> State:
    landings, acts = tally.landings, tally.acts
    deciders = [bot.decide for bot in bots]
    woken: list[tuple[State, int]] = []
    while (question := state.question) and state.turn_number <= max_turns:
        before, landed = state, None
        state, happenings = apply(state, next_event(state, rng, deciders[question.seat]))
        for happening in happenings:
            if type(happening) is Moved and happening.cause in LANDING_CAUSES:
                landed = happening.end
                landings[landed] += 1
            elif type(happening) is TileActed:
                acts[happening.tile] += 1
                if weigh and happening.tile == landed and before.turn_number <= WEIGH_TURNS:
                    woken.append((before, happening.tile))
        # A card that asks for a choice is worth what the choice makes of it.
        while woken and not (state.question and state.question.options):
            _weigh(*woken.pop(), state, tally)
    return state


def _weigh(before: State, tile: int, after: State, tally: Tally) -> None:
    seat = before.turn
    gain = round((estimate(after)[seat] - if_resting(before, tile)[seat]) * WORTH_UNITS)
    tally.worth_samples[tile] += 1
    tally.worth_sums[tile] += gain
    tally.worth_squares[tile] += gain * gain
