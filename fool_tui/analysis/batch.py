"""Playing numbered games between bots, and counting what happens in them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from engine import CLASSIC, Board, Bot, HouseRules, Player, Setup, State, apply, make_bot, start
from engine.happenings import LANDING_CAUSES, Moved, TileActed
from engine.odds.chances import estimate, if_resting, option_chances
from engine.refusals import pending
from engine.rollouts import next_event
from engine.standings import progress, standings
from fool_tui.analysis.tally import EARLY, WORTH_UNITS, Tally

MAX_TURNS = 2_000
# Weighing what tiles are worth takes far longer than playing, so only some games are weighed,
# and an endless one only at first.
WEIGH_FIRST = 200
WEIGH_EVERY = 100
WEIGH_TURNS = 200
POINT = 0.01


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
        tally.drama["games"] += weigh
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
    leader = None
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
        if weigh and before.turn_number <= WEIGH_TURNS:
            leader = _count_drama(before, state, leader, tally)
        # A card that asks for a choice is worth what the choice makes of it.
        while woken and not (state.question and state.question.options):
            _weigh(*woken.pop(), state, tally)
    return state


def _count_drama(before: State, after: State, leader: int | None, tally: Tally) -> int | None:
    """Return the seat that was last alone in front at the end of a turn."""
    if pending(before).options and before.pawns[before.turn].tile < EARLY:
        chances = option_chances(before).values()
        tally.drama["early"] += 1
        tally.drama["counted"] += max(chances) - min(chances) >= POINT
    if after.question and after.turn_number == before.turn_number:
        return leader
    first, second, *_ = standings(after)
    if progress(after.pawns[first]) == progress(after.pawns[second]):
        return leader
    tally.drama["leads"] += leader not in (None, first)
    return first


def _weigh(before: State, tile: int, after: State, tally: Tally) -> None:
    seat = before.turn
    gain = round((estimate(after)[seat] - if_resting(before, tile)[seat]) * WORTH_UNITS)
    tally.worth_samples[tile] += 1
    tally.worth_sums[tile] += gain
    tally.worth_squares[tile] += gain * gain
