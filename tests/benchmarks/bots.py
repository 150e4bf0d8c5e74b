"""Each level against random bots, and how long the expert thinks. About four minutes of one core.

One seat has the level and the rest are random; the seats rotate, and the games are seeded. Ranges
are Wilson's 95% intervals. The expert is timed on every choice of 100 games of six. Its first
decision is timed in a new process, so it includes loading the odds and solving the board; the
worst board known has a backward and a forward arrow by turns on every free tile.
"""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import median

from engine import CLASSIC, Board, HouseRules, Player, Setup, apply, make_bot, start
from engine.board import LAST_TILE, why_not_free
from engine.rollouts import next_event
from engine.setup import BOT_LEVELS
from tests.benchmarks.figure import Figure

GAMES = 40_000
FREE = [tile for tile in range(LAST_TILE) if not why_not_free(tile)]
ARROWS = Board("All arrows", arrows={tile: ("forward", "backward")[tile % 2] for tile in FREE})


def measure():
    # Imported here, so that the processes that time a first decision start without the odds.
    from fool_tui.analysis.batch import Plan
    from fool_tui.analysis.simulation import cores, simulate

    for players in (2, 4):
        for level in BOT_LEVELS:
            plan = Plan((level, *["random"] * (players - 1)), seed=6, rotate=True, weigh=False)
            for tally in simulate(plan, GAMES, cores()):
                share, low, high = tally.strategy_share(0)
            what = f"{level} against random, {players} players, {GAMES:,} games"
            yield Figure(what, f"wins {share:.1%} ({low:.1%} to {high:.1%})")
    yield from timings()


def timings():
    took = thinking_times(CLASSIC, 100)[1:]
    figure = f"median {median(took):.1f} ms, longest {max(took):.1f} ms"
    yield Figure(f"the expert's {len(took):,} decisions", figure, "100 ms", max(took) < 100)
    fresh = multiprocessing.get_context("spawn")
    for board in (CLASSIC, ARROWS):
        with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
            first = median(times[0] for times in pool.map(thinking_times, [board] * 5, [3] * 5))
        what = f"its first decision on a board, {board.name}, median of 5"
        yield Figure(what, f"{first:.0f} ms", "100 ms", first < 100)


def thinking_times(board, games, players=6, rules=None, clock=time.perf_counter):
    setup = Setup([Player(name) for name in "ABCDEF"[:players]], board, rules or HouseRules())
    expert, rng, took = make_bot("expert"), Random(6), []

    def decide(state, rng):
        began = clock()
        option = expert.decide(state, rng)
        took.append(1000 * (clock() - began))
        return option

    for _ in range(games):
        state = start(setup)
        while state.question and state.turn_number < 200:
            state, _ = apply(state, next_event(state, rng, decide))
    return took
