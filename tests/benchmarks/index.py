"""Whether the menu, `fool resume` and `fool stats` slow down as games pile up.

Two data folders hold 5 and 5,000 games between four people, an hour apart. All are finished but
the oldest, which is the worst case for finding it. Each figure is the median of 15 rounds that
take the folders in turn, after a first `fool stats` has indexed them. The menu's time runs from
launch to the word Continue on an 80x24 terminal, and the others' from launch to exit. "After a
game" rounds first add one finished practice game to the folder. Last come the starts of the
`app` topic, in the larger folder.
"""

import itertools
import os
import statistics
import subprocess
import time
from pathlib import Path

from tests.benchmarks.app import read_until, starts
from tests.benchmarks.figure import Figure
from tests.support.files import saved
from tests.support.results import FIRST_EVENING, finished_records
from tests.support.terminal import FOOL, Terminal

FEW, MANY, ROUNDS = 5, 5_000, 15
PEOPLE = ("Ann", "Bob", "Cy", "Di")
_added = itertools.count()


def fill(home, count):
    games = [finished_records(number, PEOPLE[: 2 + number % 3]) for number in range(30)]
    for number in range(count):
        first, *events = games[number % len(games)]
        started = FIRST_EVENING - 3600 * (count - number)
        records = [
            first | {"id": f"g{number}", "started": started},
            *events[: None if number else 3],
        ]
        path = saved(home / "games" / f"{number}.fool", records)
        for each in (path, path.parent):
            os.utime(each, (started + 900, started + 900))


def add_a_game(home):
    name = f"added{next(_added)}"
    saved(home / "games" / f"{name}.fool", finished_records(1, id=name, seed=1))


def command(home, *words):
    environment = os.environ | {"FOOL_HOME": str(home)}
    began = time.perf_counter()
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True}
    subprocess.run([*FOOL, *words], env=environment, check=True, timeout=600, **quiet)
    return time.perf_counter() - began


def menu(home):
    began = time.perf_counter()
    with Terminal(FOOL, env={"FOOL_HOME": str(home)}) as terminal:
        read_until(terminal, b"turn ")
        return time.perf_counter() - began


def measure():
    homes = [Path(os.environ["FOOL_HOME"], str(count)) for count in (FEW, MANY)]
    for home, count in zip(homes, (FEW, MANY), strict=True):
        fill(home, count)
        yield Figure(f"the first `fool stats`, {count:,} games", f"{command(home, 'stats'):.1f} s")
    runs = [
        ("the menu", menu, 1.2),
        ("`fool resume`", lambda home: command(home, "resume", "--json"), 1.2),
        ("`fool stats`", lambda home: command(home, "stats"), 2),
        ("`fool stats --json`", lambda home: command(home, "stats", "--json"), 2),
    ]
    for after_a_game, (what, run, limit) in [*((0, r) for r in runs), *((1, r) for r in runs[:3])]:
        times = {home: [] for home in homes}
        for _, home in itertools.product(range(ROUNDS), homes):
            if after_a_game:
                add_a_game(home)
            times[home].append(run(home))
        few, many = map(statistics.median, times.values())
        what += ", after a game" * after_a_game
        value = (
            f"{few * 1000:.0f} ms with {FEW}, {many * 1000:.0f} ms with {MANY:,}: {many / few:.2f}x"
        )
        if after_a_game and "stats" in what:  # the new game isn't indexed, so there is no target
            yield Figure(what, value)
        else:
            yield Figure(what, value, f"under {limit}x", many / few < limit)
    os.environ["FOOL_HOME"] = str(homes[1])
    yield from starts(f", among {MANY:,} games")
