"""The LAN protocol's simulation, on far more seeds than the tests have time for.

Each seed is a game of 2 to 6 people in memory, some with bots, a spectator or a rematch,
under delay, duplication, cuts, stalls, partitions and a crash after every event. A fifth of the
answers are timeouts, and in three games of four people may resign. A third start on tile 1, and the
rest on 60 or 70. A seed fails if logs or results diverge, a shown event is lost, a resignation
replaces a throw, an honest peer is dropped, a file fails its audit, or a game doesn't end.
"""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from engine import FoolError
from tests.benchmarks.figure import Figure
from tests.support.lan_simulation import evening

SEEDS = {False: 1000, True: 250}


def measure():
    for hand_overs, seeds in SEEDS.items():
        with ProcessPoolExecutor() as pool:
            tallies = list(pool.map(_run, range(seeds), [hand_overs] * seeds))
        failed = [seed for seed, tally in enumerate(tallies) if tally is None]
        total = sum(filter(None, tallies), Counter())
        what = f"{seeds:,} seeds {'with' if hand_overs else 'without'} hand-overs"
        yield Figure(
            f"Failures in {what}", f"{len(failed)} {failed or ''}".strip(), "0", not failed
        )
        yield Figure(
            "Their counts", ", ".join(f"{name} {n:,}" for name, n in sorted(total.items()))
        )


def _run(seed, hand_overs):
    try:
        return evening(seed, hand_overs)
    except (AssertionError, FoolError):
        return None
