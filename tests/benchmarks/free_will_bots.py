"""The levels under Free will, and how long the expert thinks. About two minutes of one core.

One seat has the first bot and the rest have the second. The seats rotate, the games are seeded and
on the Classic board, and ranges are Wilson's 95% intervals. `baseline.py` has the baseline. Times
are of CPU. The first decision is timed in a new process, so it includes loading the odds and
solving the board.
"""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import median

from engine import CLASSIC, HouseRules, Player, Setup, apply, make_bot, start
from engine.rollouts import next_event
from engine.setup import BOT_LEVELS
from tests.benchmarks.bots import ARROWS, thinking_times
from tests.benchmarks.figure import Figure, p95

RULES = HouseRules(move="either")
# The bot, its rivals, the players, the games, and the least share that it should win.
MATCHES = [
    ("expert", "random", 2, 10_000, 0.89),
    ("expert", "baseline", 2, 10_000, 0.56),
    ("expert", "casual", 2, 10_000, None),
    ("baseline", "random", 2, 10_000, None),
    ("casual", "random", 2, 10_000, None),
    ("expert", "baseline", 4, 2_000, None),
    ("expert", "casual", 4, 2_000, None),
    ("casual", "random", 4, 2_000, None),
    ("expert", "baseline", 6, 1_200, None),
]


def measure():
    # Imported here, so that the processes that time a first decision start without the odds.
    from fool_tui.analysis.tally import share
    from tests.benchmarks.baseline import Baseline

    bots = {level: make_bot(level) for level in BOT_LEVELS} | {"baseline": Baseline(CLASSIC, RULES)}
    for one, others, players, games, least in MATCHES:
        won, low, high = share(wins(bots[one], bots[others], players, games), games)
        what = f"{one} against {others}, {players} players, {games:,} games"
        target = (f"{least:.0%}", won >= least) if least else ()
        yield Figure(what, f"wins {won:.1%} ({low:.1%} to {high:.1%})", *target)
    for players in (2, 6):
        took = times(CLASSIC, players, 30)[1:]
        figure = f"median {median(took):.2f} ms, p95 {p95(took):.2f} ms, most {max(took):.1f} ms"
        yield Figure(f"{len(took):,} decisions, {players} players", figure, "16 ms", p95(took) < 16)
        for board in (CLASSIC, ARROWS):
            fresh = multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
                runs = pool.map(times, [board] * 3, [players] * 3, [1] * 3)
                first = median(took[0] for took in runs)
            yield Figure(f"the first decision, {players} players, {board.name}", f"{first:.0f} ms")


def wins(bot, rival, players, games):
    first, won = start(Setup([Player(f"P{seat}") for seat in range(players)], rules=RULES)), 0
    for number in range(games):
        state, rng, seat = first, Random(f"match {number}"), number % players
        while question := state.question:
            chooser = bot if question.seat == seat else rival
            state, _ = apply(state, next_event(state, rng, chooser.decide))
        won += state.winner == seat
    return won


def times(board, players, games):
    return thinking_times(board, games, players, RULES, time.process_time)
