"""The app's start, memory, latency and idling, and a replay's seeks.

Each program runs in an 80x24 pseudo-terminal in 256 colours. A start is the time from launch to
the first frame's words, as the median of 45 rounds that take the programs in turn; memory is the
resident size then. The baseline is a Textual app with one Static. A latency is from writing a key
to reading the first byte of the repaint, and for a roll includes syncing the event to disk.
"""

import os
import select
import statistics
import sys
import time
from pathlib import Path
from random import Random

import psutil

from engine import History
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header, pack_event
from fool_tui.storage.titles import find_game
from tests.benchmarks.figure import Figure, p95
from tests.support.games import bot_event, setup_of
from tests.support.ssh import fool_after
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE, as_long_as

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Bare")
Bare().run()
"""
ROUNDS = 45
RIGHT, LEFT = "\x1b[C", "\x1b[D"


def read_until(terminal, words=b""):
    """Raw bytes, so that the emulator's time isn't counted."""
    seen = bytearray()
    for _ in as_long_as(lambda: not seen or words not in seen):
        assert select.select([terminal.master], [], [], PATIENCE)[0], seen
        seen.extend(os.read(terminal.master, 2**16))


def drain(terminal, quiet=0.05):
    """The time of the last byte before a silence."""
    last = time.perf_counter()
    for _ in as_long_as(lambda: select.select([terminal.master], [], [], quiet)[0]):
        os.read(terminal.master, 2**16)
        last = time.perf_counter()
    return last


def start(command, words):
    began = time.perf_counter()
    with Terminal(command) as terminal:
        read_until(terminal, words)
        took = time.perf_counter() - began
        drain(terminal, 0.2)
        return took, psutil.Process(terminal.process.pid).memory_info().rss / 2**20


def latencies(terminal, keys):
    times = []
    for key in keys:
        began = time.perf_counter()
        terminal.send(key)
        read_until(terminal)
        times.append((time.perf_counter() - began) * 1000)
        drain(terminal)
    return times


def long_game(events):
    """Ordinary play, except that every winning event is thrown again."""
    history, rng = History(setup_of(Ann=1, Bob=1)), Random(0)
    while history.count < events:
        if history.append(bot_event(history.state, "random", rng)).state.winner is not None:
            history.rewind(history.count - 1)
    file = GameFile.create(Header(history.setup), records=map(pack_event, history.events))
    file.close()
    return file.path


def starts(among=""):
    programs = {
        "bare Textual app": ([sys.executable, "-c", BARE], b"Bare"),
        "menu": (FOOL, b"Settings"),
        "game": ([*FOOL, "play"], b"Roll"),
        "replay of a usual game": ([*FOOL, "replay", "back-from-death"], b"Step "),
    }
    programs = {name + among: program for name, program in programs.items()}
    rounds = [{name: start(*program) for name, program in programs.items()} for _ in range(ROUNDS)]
    took = {name: statistics.median(one[name][0] for one in rounds) for name in programs}
    size = {name: statistics.median(one[name][1] for one in rounds) for name in programs}
    bare, *ours = programs
    yield Figure(
        f"{bare}: first frame, memory", f"{took[bare] * 1000:.0f} ms, {size[bare]:.0f} MiB"
    )
    for name in ours:
        slower, larger = took[name] / took[bare], size[name] / size[bare]
        value = f"{took[name] * 1000:.0f} ms, {slower:.2f}x"
        yield Figure(f"{name}: first frame", value, "1.4x", slower <= 1.4)
        yield Figure(
            f"{name}: memory", f"{size[name]:.0f} MiB, {larger:.2f}x", "1.4x", larger <= 1.4
        )
    added = took[ours[-1]] / took[ours[0]] - 1
    yield Figure(
        "opening a usual replay, over the menu's start", f"{added:+.0%}", "10%", added < 0.1
    )


def playing():
    rolls = []
    for seed in range(12):
        command = [*FOOL, "play", "--players", "Ann,Bob", "--seed", seed, "--speed", "instant"]
        with Terminal(command) as terminal:
            read_until(terminal, b"Roll")
            drain(terminal, 0.3)
            rolls += latencies(terminal, " " * 10)
    yield Figure("Space to repaint, p95", f"{p95(rolls):.1f} ms", "16 ms", p95(rolls) < 16)
    with Terminal([*FOOL, "play"]) as terminal:
        read_until(terminal, b"Roll")
        drain(terminal, 0.3)
        moves = latencies(terminal, ([RIGHT] * 10 + [LEFT] * 9) + ([RIGHT] * 9 + [LEFT] * 9) * 5)
        yield Figure(
            "pointer key to repaint, p95", f"{p95(moves):.1f} ms", "16 ms", p95(moves) < 16
        )
        terminal.settle(1)
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        written = terminal.read(10)
        used = (sum(process.cpu_times()[:2]) - before) * 1000
        met = not written and used < 10
        yield Figure("idle for 10 s", f"{written} bytes, {used:.0f} ms of CPU", "none", met)


def painting(events=20):
    """Bytes for a seeded game's first events, fully animated, with the painter and without."""
    textuals_own = "from fool_tui.ui.terminal import textual_private as t\n"
    textuals_own += "t.PaintedApp.USES_PAINTER = False"
    sent = []
    for number, program in enumerate((FOOL, fool_after(textuals_own))):
        path = Path(os.environ["FOOL_HOME"], f"painted-{number}.fool")
        command = [*program, "play", "--players", "Ann,Bob", "--seed", 3, "--save", path]
        with Terminal(command) as terminal:
            terminal.wait_for("Roll")
            terminal.settle(0.5)
            before = len(terminal.output)
            for _ in range(events):
                terminal.send("1" if read_game(path).history.state.question.options else " ")
                terminal.settle(1.5)  # longer than any pause in an animation
            sent.append((len(terminal.output) - before) / read_game(path).history.count)
    value = f"{sent[0]:,.0f} against {sent[1]:,.0f}: {sent[0] / sent[1]:.2f}x"
    yield Figure("bytes an event, the painter's against Textual's own", value)


def seeking():
    path, medians = long_game(10_100), {}
    for at in (10, 10_000):
        with Terminal([*FOOL, "replay", path, "--at", at]) as terminal:
            read_until(terminal, b"Step ")
            drain(terminal, 0.3)
            medians[at] = statistics.median(latencies(terminal, ([RIGHT] * 20 + [LEFT] * 20) * 3))
    ratio = medians[10_000] / medians[10]
    value = f"{medians[10]:.1f} ms, {medians[10_000]:.1f} ms: {ratio:.2f}x"
    yield Figure("a seek at event 10 and at 10,000", value, "1.5x", ratio <= 1.5)
    with Terminal([*FOOL, "replay", path]) as terminal:
        read_until(terminal, b"Step ")
        for _ in range(500):
            terminal.send(RIGHT)
            due = time.perf_counter() + 0.01
            while (left := due - time.perf_counter()) > 0:
                if select.select([terminal.master], [], [], left)[0]:
                    os.read(terminal.master, 2**16)
        released = time.perf_counter()
        lag = (drain(terminal, 0.5) - released) * 1000
    yield Figure("last repaint after 5 s of 100 keys a second", f"{lag:.0f} ms", "50 ms", lag < 50)


def reviewing():
    with Terminal([*FOOL, "replay", long_game(100_000)]) as terminal:
        terminal.wait_for("Step 0/")
        terminal.send("c")
        waits = []
        for number in range(1, 31):
            began = time.perf_counter()
            terminal.send(RIGHT)
            terminal.wait_for(f"Step {number}/")
            waits.append((time.perf_counter() - began) * 1000)
            terminal.read(0.3)
    what = "the slowest step while 100,000 events are reviewed"
    yield Figure(what, f"{max(waits):.0f} ms", "500 ms", max(waits) < 500)


def listing():
    folder = Path(os.environ["FOOL_HOME"], "games")
    for number in range(1000):
        (folder / f"{number}.fool").write_bytes(find_game("back-from-death").read_bytes())
    with Terminal([*FOOL, "replay"]) as terminal:
        began = time.perf_counter()
        read_until(terminal, b"Iris")
        first = (time.perf_counter() - began) * 1000
        # Down and up in turn: at the list's end a key repaints nothing, and we would time the load.
        times = latencies(terminal, ["\x1b[B", "\x1b[A"] * 5)
    value = f"first rows after {first:.0f} ms; slowest key meanwhile {max(times):.0f} ms"
    yield Figure("a library of 1,000 games", value)


def measure():
    for part in (starts, playing, painting, seeking, reviewing, listing):
        yield from part()
