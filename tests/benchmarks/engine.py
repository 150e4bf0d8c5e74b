"""The engine's speed, and how `fool simulate` uses cores and memory. About six minutes.

Events a second are the best of five runs of 1,000 seeded games of four random bots, dice and
decisions included; the bare loop draws the same throws from the same generator and does nothing
with them. Cores and memory are measured on the real command: its time from start to exit, as the
median of five rounds that take one job and two in turn, and the highest resident size among its
processes, sampled ten times a second. What the machine itself gains from its second core is timed
in the same rounds, with a bare loop run once alone and twice at once.
"""

import contextlib
import statistics
import subprocess
import sys
import time
from random import Random

import psutil

from engine import Player, Setup, apply, make_bot, start
from engine.rollouts import next_event
from tests.benchmarks.figure import Figure

LONGEST_RUN = 3600  # seconds


def measure():
    ours, events = max(play() for _ in range(5))
    bare = max(only_throw(events) for _ in range(5))
    yield Figure("events a second, one core", f"{ours:,.0f}", "100,000", ours >= 100_000)
    yield Figure("a bare loop that throws as often", f"{bare:,.0f} a second, {bare / ours:.0f}x")

    rounds = [
        (simulate(20_000, 4, 1)[0], simulate(20_000, 4, 2)[0], spin(1), spin(2)) for _ in range(5)
    ]
    one, two, alone, together = map(statistics.median, zip(*rounds, strict=True))
    figure = f"{one / two:.2f}x ({one:.1f} s, {two:.1f} s)"
    yield Figure("20,000 games of four on two cores", figure, "1.7x", one / two >= 1.7)
    yield Figure("a bare loop on two cores", f"{2 * alone / together:.2f}x")

    few, many = (simulate(games, 2, 2)[1] for games in (1_000, 1_000_000))
    what = "memory for a thousand games of two, and for a million"
    yield Figure(what, f"{few:.1f} and {many:.1f} MiB", "the same, within 5%", many < few * 1.05)


def play():
    first = start(Setup([Player(name) for name in "ABCD"]))
    rng, decide, events = Random(6), make_bot("random").decide, 0
    began = time.process_time()
    for _ in range(1_000):
        state = first
        while state.question:
            state, _ = apply(state, next_event(state, rng, decide))
            events += 1
    return events / (time.process_time() - began), events


def only_throw(events):
    random = Random(6).random
    began = time.process_time()
    for _ in range(events):
        divmod(int(random() * 36), 6)
    return events / (time.process_time() - began)


def simulate(games, players, jobs):
    """Seconds and MiB."""
    flags = f"simulate --games {games} --players {players} --jobs {jobs} --seed 6 --json".split()
    began = time.perf_counter()
    command = [sys.executable, "-m", "fool_tui", *flags]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    # Not ru_maxrss, which starts from the size of whichever process forked it.
    peak = 0
    while True:
        try:
            assert process.wait(0.1) == 0
        except psutil.TimeoutExpired:
            if time.perf_counter() - began > LONGEST_RUN:
                process.kill()
                raise
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, *(each.memory_info().rss for each in (process, *process.children()))
                )
        else:
            return time.perf_counter() - began, peak / 2**20


def spin(copies):
    began = time.perf_counter()
    command = [sys.executable, "-c", "for n in range(30_000_000): divmod(n, 6)"]
    for process in [subprocess.Popen(command) for _ in range(copies)]:
        process.wait()  # the loop is finite, and a timeout would poll and blur the timing
    return time.perf_counter() - began
