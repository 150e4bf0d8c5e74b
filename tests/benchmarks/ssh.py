"""What `fool serve` sends and keeps, measured from outside a real server process on loopback.

Memory is resident size. Bytes are those that reach the terminal, over every player's turns, and a
full repaint is the one frame that the same screen sends when told its size again.
"""

import asyncio
import contextlib
import statistics
import time

from tests.benchmarks.figure import Figure
from tests.benchmarks.ssh_guests import (
    Seats,
    busy_seconds,
    enter_all,
    leave_all,
    resident,
    server_with,
    stillness,
    turns_played,
)
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

GUESTS = 100
IDLE_FOR = 17  # seconds
TERMS = ("xterm-direct", "xterm")


def own_process_memory():
    with Terminal([*FOOL, "play", "--players", "Ann,Bob"]) as terminal:
        terminal.wait_for("roll two dice")
        terminal.send(" ")
        terminal.settle(1.5)
        return resident(terminal.process.pid)


async def crowd():
    alone = own_process_memory()
    with server_with([Seats()] * (GUESTS // 2)) as (served, names):
        guests = await enter_all(served, names[:1])
        first = resident(served.process.pid)
        guests += await enter_all(served, names[1:])
        each = (resident(served.process.pid) - first) / (GUESTS - 1)
        value = f"{each:.1f} MiB, against {alone:.0f} MiB for `fool play`"
        figures = [Figure("Each further guest", value, "under a quarter", each < alone / 4)]
        await stillness(guests, 3)
        before, busy = sum(guest.received for guest in guests), busy_seconds(served)
        await asyncio.sleep(IDLE_FOR)
        sent = sum(guest.received for guest in guests) - before
        value = f"{sent} bytes, {(busy_seconds(served) - busy) / IDLE_FOR:.1%} of a core"
        what = f"Sent to {GUESTS} idle guests in {IDLE_FOR} s, but for keep-alives"
        figures.append(Figure(what, value, "nothing", sent == 0))
        await leave_all(served, guests)
    return figures


async def comings_and_goings(wave=50):
    sizes = []
    with server_with([Seats()] * (wave // 2)) as (served, names):
        for _ in range(1 + 500 // wave):
            await leave_all(served, await enter_all(served, names))
            await asyncio.sleep(4)  # for the collection that follows the last guest
            sizes.append(resident(served.process.pid))
        kept = len(served.census())
    value = f"{kept} objects; {sizes[0]:.0f} MiB after a first {wave}, {sizes[-1]:.0f} MiB at last"
    return [Figure("Guests' apps and connections kept after 500 more", value, "none", kept == 0)]


async def turn_bytes(server, case):
    (served, names), (speed, term) = server, case
    guests = await enter_all(served, names, term)
    await stillness(guests, 1)
    before = sum(guest.received for guest in guests)
    deadline = time.monotonic() + 3 * PATIENCE
    while turns_played(served) < 60:
        assert time.monotonic() < deadline, "the games have stalled"
        for guest in guests:
            if guest.asked and guest.still:
                guest.answer()
        await asyncio.sleep(0.1)
    await stillness(guests, 1.5)
    # Each turn is shown to both players.
    turn = (sum(guest.received for guest in guests) - before) / turns_played(served) / 2
    full = statistics.mean(await asyncio.gather(*(guest.repaint() for guest in guests)))
    await leave_all(served, guests)
    value = f"{turn:,.0f} bytes, {turn / full:.2f} of a full repaint's {full:,.0f}"
    return Figure(f"A turn at {speed} speed, {term}", value, "under 1", turn < full)


async def all_turn_bytes():
    cases = [(speed, term) for speed in ("normal", "instant") for term in TERMS]
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(server_with([Seats()] * 4, "--speed", case[0])) for case in cases
        ]
        return await asyncio.gather(*map(turn_bytes, servers, cases))


def measure():
    for part in (crowd, comings_and_goings, all_turn_bytes):
        yield from asyncio.run(part())
