"""How reading a game file grows with its length.

The usual length is the mean of 200 seeded four-player games. The files hold one such game that is
steered away from every win, so each event is legal and stays in memory. Time is the best of several
reads in CPU seconds; memory is tracemalloc's peak during one read. Growth is the cost of an event,
against that at the usual length.
"""

import statistics
import time
from functools import partial
from random import Random

from engine import History
from fool_tui.storage.errors import FileError
from fool_tui.storage.frames import MAX_FILE_BYTES
from fool_tui.storage.game_file import write_game
from fool_tui.storage.home import games_folder
from fool_tui.storage.json_out import json_lines
from fool_tui.storage.library import summarise
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event, pack_header
from fool_tui.table.chance import bot_event
from tests.benchmarks.figure import Figure
from tests.support.files import imported, peak_memory
from tests.support.games import random_game, setup_of

SETUP = setup_of(Ann=1, Bob=1, Cy=1, Di=1)
LINEAR = 1.5


def endless_game(count):
    history, rng = History(SETUP), Random(1)
    while history.count < count:
        history.append(bot_event(history.state, "random", rng))
        if history.state.winner is not None:
            history.rewind(history.count - rng.randint(1, 3))
    return history.events


def best_time(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def refusal(path):
    try:
        read_game(path)
    except FileError as error:
        return error
    raise AssertionError(f"{path} was read")


def measure():
    usual = round(statistics.mean(random_game(SETUP, seed).count for seed in range(200)))
    events = list(map(pack_event, endless_game(usual * 100)))
    base = {}
    for times in (1, 10, 100):
        path = games_folder() / f"{times}.fool"
        write_game(path, [pack_header(Header(SETUP)), *events[: usual * times]])
        read = partial(read_game, path)
        lines = "\n".join(json_lines(read())).encode()
        repeats = max(200 // times, 7)
        length = f"{usual * times:,} events" + (f" ({times}x)" if times > 1 else " (usual)")
        yield Figure(f"file size, {length}", f"{path.stat().st_size / 1024:,.1f} KiB")
        for what, cost, unit in [
            ("read time", best_time(read, repeats) * 1000, "ms"),
            ("read memory", peak_memory(read)[1] / 1024, "KiB"),
            ("import time", best_time(partial(imported, lines), repeats) * 1000, "ms"),
        ]:
            growth = cost / times / base.setdefault(what, cost)
            if times == 1:
                yield Figure(f"{what}, {length}", f"{cost:,.1f} {unit}")
            else:
                value = f"{cost:,.1f} {unit}; {growth:.2f}x an event"
                yield Figure(f"{what}, {length}", value, f"within {LINEAR}x", growth <= LINEAR)
    paths = [games_folder() / "1.fool"] * 1000
    seconds = best_time(lambda: list(map(summarise, paths)), 1)
    yield Figure("summarising 1,000 usual games", f"{seconds:.1f} s")
    with (junk := games_folder() / "junk.fool").open("wb") as file:
        file.truncate(MAX_FILE_BYTES)
    refuse = partial(refusal, junk)
    cost = f"{best_time(refuse, 5) * 1000:.2f} ms, {peak_memory(refuse)[1] / 1024:,.0f} KiB"
    yield Figure(f"refusing {MAX_FILE_BYTES // 2**20} MiB of junk", cost)
