"""How reading a game file grows with its length.

The usual length is the mean of 200 seeded four-player games. The files hold one such game that is
steered away from every win, so each event is legal and stays in memory. Time is in CPU seconds, the
best of 15 rounds; in a round each length is read in turn, as often as makes the same number of
events, so that all lengths meet the same noise. Memory is tracemalloc's peak during one read.
Growth is the cost of an event, against that at the usual length.
"""

import statistics
import time
from functools import partial
from random import Random

from engine import History
from fool_tui.export.json_out import json_lines
from fool_tui.library.summary import summarise
from fool_tui.storage.errors import FileError
from fool_tui.storage.frames import MAX_FILE_BYTES
from fool_tui.storage.game_file import write_game
from fool_tui.storage.home import games_folder
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event, pack_header
from tests.benchmarks.figure import Figure
from tests.support.files import imported, peak_memory
from tests.support.games import bot_event, random_game, setup_of

SETUP = setup_of(Ann=1, Bob=1, Cy=1, Di=1)
LENGTHS = (1, 10, 100)
LINEAR = 1.5


def endless_game(count):
    history, rng = History(SETUP), Random(1)
    while history.count < count:
        history.append(bot_event(history.state, "random", rng))
        if history.state.winner is not None:
            history.rewind(history.count - rng.randint(1, 3))
    return history.events


def mean_ms(work, repeats):
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats * 1000


def best_ms(works):
    rounds = [[mean_ms(works[times], LENGTHS[-1] // times) for times in LENGTHS] for _ in range(15)]
    return list(map(min, *rounds))


def growth(what, costs, unit, usual):
    yield Figure(f"{what}, {usual} events (usual)", f"{costs[0]:,.1f} {unit}")
    for times, cost in zip(LENGTHS[1:], costs[1:], strict=True):
        ratio = cost / times / costs[0]
        value = f"{cost:,.1f} {unit}; {ratio:.2f}x an event"
        yield Figure(f"{what}, {times} times that", value, f"within {LINEAR}x", ratio <= LINEAR)


def refusal(path):
    try:
        read_game(path)
    except FileError as error:
        return error
    raise AssertionError(f"{path} was read")


def measure():
    usual = round(statistics.mean(random_game(SETUP, seed).count for seed in range(200)))
    events = list(map(pack_event, endless_game(usual * LENGTHS[-1])))
    paths = {times: games_folder() / f"{times}.fool" for times in LENGTHS}
    reads, imports = {}, {}
    for times, path in paths.items():
        write_game(path, [pack_header(Header(SETUP)), *events[: usual * times]])
        reads[times] = partial(read_game, path)
        imports[times] = partial(imported, "\n".join(json_lines(read_game(path))).encode())
    yield Figure("size of a usual game's file", f"{paths[1].stat().st_size / 1024:.1f} KiB")
    yield from growth("read time", best_ms(reads), "ms", usual)
    peaks = [peak_memory(read)[1] / 1024 for read in reads.values()]
    yield from growth("read memory", peaks, "KiB", usual)
    yield from growth("import time", best_ms(imports), "ms", usual)
    summary = mean_ms(partial(summarise, paths[1]), 1000)
    yield Figure("summarising a usual game for the library", f"{summary:.1f} ms")
    with (junk := games_folder() / "junk.fool").open("wb") as file:
        file.truncate(MAX_FILE_BYTES)
    refuse = partial(refusal, junk)
    cost = f"{mean_ms(refuse, 100):.2f} ms, {peak_memory(refuse)[1] / 1024:,.0f} KiB"
    yield Figure(f"refusing {MAX_FILE_BYTES // 2**20} MiB of junk", cost)
