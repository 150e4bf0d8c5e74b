"""A full server for ten minutes, measured from outside a real server process on loopback.

250 guests at normal speed each press a key every three seconds, out of step. 150 play in pairs and
100 against a bot, and half of each play Free will. On their turn the key is the answer, timed to
the next output, the screen having been still. After a win it asks for a rematch, timed to the next
screen. A guest who has opened the rules by pressing that key twice closes them. Otherwise it is an
arrow, timed to the frame that shows the moved pointer, so an animation's frame can't pass for it.
A key that shows nothing counts as three seconds. 100 guests first do the same for two minutes.

A pause is the time that the server takes to answer its owner's socket, which is asked 20 times a
second. Full garbage collections are timed inside the server, which chooses when to make them; the
keys that meet one count like any other. Memory is resident size, at its highest.
"""

import asyncio
import gc
import re
import statistics
import threading
import time
from collections import defaultdict
from random import Random

from fool_tui.server.owner.control import send_order
from tests.benchmarks.figure import Figure, p95
from tests.benchmarks.ssh_guests import (
    Seats,
    busy_seconds,
    enter_all,
    leave_all,
    resident,
    server_with,
    stillness,
)
from tests.support.ssh import fool_after

KEY_EVERY, FULL_FOR = 3, 600  # seconds
FULL = [Seats(2 if table < 75 else 1, ("total", "either")[table % 2]) for table in range(175)]
SMALLER, SMALLER_FOR = FULL[:30] + FULL[75:115], 120  # 100 guests, in the same mix
# For `fool_after`: logs when each full collection starts and stops, by the clock that we share.
TIMED = """
import gc, os, time
def note(phase, info):
    if info["generation"] == 2:
        os.write(2, f"collection {phase} {time.perf_counter()}\\n".encode())
gc.callbacks.append(note)
"""


async def press_keys(guest, delay, seconds, latencies):
    began = time.perf_counter() + delay
    for slot in range(seconds // KEY_EVERY):
        await asyncio.sleep(began + slot * KEY_EVERY - time.perf_counter())
        pressed = time.perf_counter()
        kind, shown = guest.press()
        try:
            latencies[kind].append(await asyncio.wait_for(shown, KEY_EVERY) - pressed)
        except TimeoutError:
            latencies[kind].append(KEY_EVERY)


async def play(served, guests, seconds):
    """The latencies by kind of key, and the server's CPU time."""
    await stillness(guests, 2)
    gc.collect()
    gc.freeze()  # or this process's own pauses would count
    latencies, chance, busy = defaultdict(list), Random(1), busy_seconds(served)
    await asyncio.gather(
        *(press_keys(guest, chance.random() * KEY_EVERY, seconds, latencies) for guest in guests)
    )
    return latencies, busy_seconds(served) - busy


def watch(served, stop, pauses, sizes):
    while not stop.wait(0.05):
        began = time.perf_counter()
        send_order(served.games.parent, {"word": "bans"})
        pauses.append((began, time.perf_counter()))
        sizes.append(resident(served.process.pid))


def pause_figures(log, pauses):
    """The full collections that fell within the run, and the longest pause that met none."""
    spans = re.findall(r"(?s)collection start (\S+).*?collection stop (\S+)", log)
    spans = [(float(start), float(stop)) for start, stop in spans]
    spans = [(start, stop) for start, stop in spans if pauses[0][0] < start < pauses[-1][1]]
    full = max((stop - start for start, stop in spans), default=0)
    other = max(
        ended - began
        for began, ended in pauses
        if not any(start < ended and began < stop for start, stop in spans)
    )
    value = f"{len(spans)}, the longest {full * 1000:.0f} ms"
    return [
        Figure("Full garbage collections", value, "at least one", bool(spans)),
        Figure("The longest other pause", f"{other * 1000:.0f} ms", "250 ms", other <= 0.25),
    ]


def spread(latencies):
    return (
        f"{statistics.median(latencies) * 1000:.0f} ms median, {p95(latencies) * 1000:.0f} ms p95"
    )


async def loaded_server(tables, seconds):
    stop, pauses, sizes = threading.Event(), [], []
    with server_with(tables, program=fool_after(TIMED)) as (served, names):
        guests = await enter_all(served, names[:1])
        first = resident(served.process.pid)
        guests += await enter_all(served, names[1:])
        watching = asyncio.create_task(asyncio.to_thread(watch, served, stop, pauses, sizes))
        try:
            by_kind, busy = await play(served, guests, seconds)
        finally:
            stop.set()
            await watching
        won = served.log.count(" wins\n")
        paused = pause_figures(served.log, pauses)
        await leave_all(served, guests)
    keys = [latency for each in by_kind.values() for latency in each]
    each = (max(sizes) - first) / (len(guests) - 1)
    value = f"{spread(keys)}; {len(keys):,} keys, {won} games won, {busy / seconds:.0%} of a core"
    return [
        Figure(f"Key to repaint, {len(guests)} guests", value, "under 100 ms", p95(keys) < 0.1),
        *(
            Figure(f"Of these, {kind}", f"{spread(some)}; {some.count(KEY_EVERY)} showed nothing")
            for kind, some in by_kind.items()
            if len(some) > 1
        ),
        *paused,
        Figure("Each further guest", f"{each:.2f} MiB", "under 2 MiB", each < 2),
    ]


def measure():
    yield from asyncio.run(loaded_server(SMALLER, SMALLER_FOR))
    yield from asyncio.run(loaded_server(FULL, FULL_FOR))
