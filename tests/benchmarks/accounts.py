"""Whether logging in and the ladder slow down as a server's names and results pile up.

Two open servers run side by side. One knows only the guest. The other has 10,000 accounts and
100,000 rated results, written by the server's own code, and the guest has played in 1,000 of them.
Each figure is the median of 15 rounds that take the servers in turn, with the real `ssh` client and
a key. Times run from its launch to its exit, or to the words on an 80x24 terminal.
"""

import asyncio
import contextlib
import os
import random
import statistics
import time
from pathlib import Path

from fool_tui.server.store.results import Part, PastGame, write_result
from fool_tui.server.store.store import Store
from tests.benchmarks.app import read_until
from tests.benchmarks.figure import Figure
from tests.support.ssh import Served, fingerprint

ACCOUNTS, RESULTS, ROUNDS, TARGET = 10_000, 100_000, 15, 1.5


async def fill(folder, accounts, results):
    chance, now = random.Random(1), int(time.time())
    with contextlib.closing(Store(folder / "home" / "server")) as store:
        ann = await store.accounts.create("Ann", fingerprint(folder / "key"), None)
        others = [(f"Player {number}", f"{number:016x}") for number in range(1, accounts)]

        def write(db):
            for name, id in others:
                db.execute("INSERT INTO accounts VALUES (?, ?, 1, 1, NULL, '{}', NULL)", (id, name))
                db.execute("INSERT INTO keys VALUES (?, ?, 1, 1)", (id, f"SHA256:{id}"))
            for number in range(results):
                seated = chance.sample(others, chance.randint(2, 4))
                if number % 100 == 0:
                    seated[chance.randrange(len(seated))] = ann.name, ann.id
                parts = tuple(
                    Part(*each, each is seated[0], each is not seated[0]) for each in seated
                )
                result = PastGame(f"{number:016x}", now, True, True, "play", seated[0][0], parts)
                write_result(db, result, frozenset(range(4)))

        await store.database.transact(write)


def word(served, word):
    began = time.perf_counter()
    assert served.word("Ann", word, key="key").returncode == 0
    return time.perf_counter() - began


def one_round(served):
    times = {
        f"`ssh … {each}`": word(served, each) for each in ("whoami", "ladder", "ladder --json")
    }
    began = time.perf_counter()
    with served.client("Ann", key="key") as ann:
        read_until(ann, b"Ladder")
        times["Logging in, to the lobby"] = time.perf_counter() - began
        ann.settle()
        began = time.perf_counter()
        ann.send("l")
        read_until(ann, b"Fair share")
        times["Opening the ladder in the app"] = time.perf_counter() - began
    return times


def measure():
    with contextlib.ExitStack() as stack:
        servers, starts = [], []
        for name, size in ("empty", (1, 0)), ("full", (ACCOUNTS, RESULTS)):
            (folder := Path(os.environ["FOOL_HOME"], name)).mkdir()
            asyncio.run(fill(folder, *size))
            began = time.perf_counter()
            servers.append(stack.enter_context(Served(folder, "--open")))
            starts.append(time.perf_counter() - began)
        rounds = [[one_round(served) for served in servers] for _ in range(ROUNDS + 1)][1:]
    for what in rounds[0][0]:
        empty, full = (statistics.median(each[side][what] for each in rounds) for side in (0, 1))
        value = f"{1000 * empty:.0f} ms, {1000 * full:.0f} ms: {full / empty:.2f}×"
        if "--json" in what:
            yield Figure(f"{what}, which prints all {ACCOUNTS:,} rows", value)
        else:
            yield Figure(what, value, f"{TARGET}×", full / empty < TARGET)
    yield Figure("Starting the server, once", f"{starts[0]:.1f} s, {starts[1]:.1f} s")
