"""How near the estimate comes to rollouts by expert bots under Free will. Ten minutes of one core.

Each position is a step drawn evenly from a seeded game of its own, between experts and between
casual bots by turns. They are shared among the three shipped boards, each with other house rules;
none of these took part in fitting. The error is the mean, over positions and seats, of the distance
from the share of wins in the rollouts. That share is itself noisy, so each figure comes with the
error that a perfect estimate would show.
"""

from math import pi, sqrt
from random import Random
from statistics import fmean

from engine import History, HouseRules, make_bot
from engine.odds import estimate
from engine.rollouts import next_event
from fool_tui.storage.boards import find_board
from tests.benchmarks.figure import Figure
from tests.benchmarks.odds import error, setup_for, truth

GAMES = [
    ("classic", HouseRules(move="either")),
    ("quick", HouseRules(move="either", ending="stop")),
    ("cruel", HouseRules(move="either", ending="exact", death="ordinary")),
]
# By players: the positions, and the rollouts from each.
SIZES = {2: (60, 800), 4: (30, 400), 6: (30, 250)}


def measure():
    for players, (count, rollouts) in SIZES.items():
        states = [position(players, number) for number in range(count)]
        truths = [truth(state, n, rollouts, "expert") for n, state in enumerate(states)]
        ours = error(map(estimate, states), truths)
        equal = error([[1 / players] * players] * count, truths)
        spreads = [sqrt(share * (1 - share) / rollouts) for shares in truths for share in shares]
        noise = 100 * sqrt(2 / pi) * fmean(spreads)
        what = f"{players} players, {count} positions, {rollouts} rollouts each"
        figure = f"{ours:.2f} points (noise alone: {noise:.2f}; equal chances: {equal:.2f})"
        yield Figure(what, figure, "under 3", ours < 3)


def position(players, number):
    board, rules = GAMES[number % len(GAMES)]
    history = History(setup_for(players, find_board(board), rules))
    rng, bot = Random(f"free will {players} {number}"), make_bot(("expert", "casual")[number % 2])
    while history.state.question:
        history.append(next_event(history.state, rng, bot.decide))
    return history.steps[int(rng.random() * history.count)].state
