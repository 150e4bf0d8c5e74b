"""How quickly a throw travels, what it weighs, and how long catching up takes.

Six `fool --json` processes play whole games on loopback, on one machine and one disk. A throw is
timed from outside, from the line typed to the last line printed, so it holds two synced writes,
one after the other. Its inner part runs from the thrower's `Answer` until the last of the
five others has told its front end. Throws are 100 ms apart. Before each, a message of the same
size goes to an echo process and back; one network trip is half of that.

Bytes are whole frames, counted between six peers in memory over one game, heartbeats aside.
Catching up is a spectator joining the longest of the games played, from dialling to a synced file
with every signature checked. Both of its ends are in this process.
"""

import asyncio
import json
import os
import socket
import statistics
import struct
import subprocess
import sys
import time
from pathlib import Path

from engine import Throw
from fool_tui.lan.net.wire import Wire
from fool_tui.lan.play import rejoin
from fool_tui.storage.game_file import GameFile
from tests.benchmarks.figure import Figure, p95
from tests.support.lan_network import NAMES, Network
from tests.support.lan_programs import Programs, finish
from tests.support.lan_tables import Lan
from tests.support.waiting import PATIENCE, until

THROWS = 400
PAUSE = 0.05
MESSAGE = bytes(380)
ECHO = """
import socket, sys
with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as line:
    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while data := line.recv(4096):
        line.sendall(data)
"""
# The real program, which also notes when it answers and when each event is published.
STAMPED = """
import json, sys, time
from fool_tui.cli import main
from fool_tui.table.game_place import GamePlace as Place
stamps, answer, publish = {}, Place.do, Place.publish
def stamped_answer(place, command):
    if event := getattr(command, "event", None):
        stamps[event] = time.perf_counter()
    return answer(place, command)
def stamped_publish(table, update):
    stamps.setdefault(getattr(update, "number", 0), time.perf_counter())
    publish(table, update)
Place.do, Place.publish = stamped_answer, stamped_publish
main()
with open(sys.argv[sys.argv.index("--save") + 1] + ".stamps", "w") as file:
    json.dump(stamps, file)
"""


def measure():
    folder = Path(os.environ["FOOL_HOME"])
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", ECHO, str(server.getsockname()[1])]
        server.settimeout(PATIENCE)
        with subprocess.Popen(command), server.accept()[0] as echo:
            # Not `settimeout`, which would add a poll to each trip that is timed.
            echo.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", PATIENCE, 0))
            throws, piped, trips, games = asyncio.run(_play(folder, echo))
    target = p95(trips) + 0.010
    yield Figure("One network trip: half a bare TCP echo", _spread(trips))
    yield Figure("One synced write to this disk", _spread(_syncs(folder)))
    yield Figure(
        f"A throw, from the line typed to the last line printed; {len(piped)} throws",
        _spread(piped),
        f"p95 at most {target * 1000:.1f} ms",
        p95(piped) <= target,
    )
    yield Figure("Of that, from the thrower's table to the last of five others", _spread(throws))
    events, path = max(games)
    yield Figure("Bytes an event in the file, six players", f"{path.stat().st_size / events:.0f}")
    yield from _weights()
    seconds = max(asyncio.run(_catch_up(path)) for _ in range(5))
    what = f"A spectator catches up on {events} events, the slowest of 5"
    yield Figure(what, f"{seconds * 1000:.0f} ms", "under 1 s", seconds < 1)


async def _play(folder, echo):
    throws, piped, trips, games = [], [], [], []
    while len(throws) < THROWS:
        async with Programs(folder / str(len(games)), ("-c", STAMPED)) as programs:
            everyone, typed = await programs.table(*NAMES, stop_at=0), {}
            await asyncio.sleep(2)  # for the links between the guests
            while asked := await _next_asked(everyone):
                trips.append(_trip(echo))
                await asyncio.sleep(PAUSE)
                typed[asked.events + 1] = time.perf_counter()
                asked.answer()
                await asyncio.sleep(PAUSE)  # not polling, which would take the peers' cores
                await _all_reach(everyone, len(typed))
            game = await finish(*everyone)
        games.append((game.history.count, everyone[0].path))
        stamps = [json.loads(Path(f"{each.path}.stamps").read_text()) for each in everyone]
        for number, event in enumerate(game.history.events, 1):
            if isinstance(event, Throw):
                times = [each[str(number)] for each in stamps]
                throws.append(max(times) - times[event.seat])
                printed = [each.event_times[number] for each in everyone]
                del printed[event.seat]
                piped.append(max(printed) - typed[number])
    return throws, piped, trips, games


async def _all_reach(everyone, number):
    await until(lambda: all(each.events == number for each in everyone))


async def _next_asked(everyone):
    await until(lambda: any(each.question or "winner" in each.lines[-1] for each in everyone))
    return next((each for each in everyone if each.question), None)


def _trip(echo):
    started = time.perf_counter()
    echo.sendall(MESSAGE)
    echo.recv(len(MESSAGE), socket.MSG_WAITALL)
    return (time.perf_counter() - started) / 2


def _syncs(folder):
    samples = []
    with open(folder / "synced", "wb", buffering=0) as file:
        for _ in range(100):
            started = time.perf_counter()
            file.write(MESSAGE)
            os.fsync(file.fileno())
            samples.append(time.perf_counter() - started)
    return samples


def _weights():
    network, wire, sizes = Network(6), Wire(), {}
    wire.seal(bytes(32), bytes(32))
    network.tap = lambda end, sent: sizes.setdefault(sent["type"], []).append(len(wire.pack(sent)))
    network.play()
    events = network.nodes[0].history.count
    yield Figure("Bytes of the message with an event", f"{statistics.median(sizes['entries']):.0f}")
    total = sum(map(sum, sizes.values()))
    yield Figure("Bytes an event on all 15 links together, shares too", f"{total / events:,.0f}")


async def _catch_up(path):
    async with Lan() as lan:
        player = lan.keep(await rejoin(GameFile.open(path)))
        started = time.perf_counter()
        room = await lan.join(player, "Sue", watch=True)
        seconds = time.perf_counter() - started
        assert room.game.view().history.events == player.view().history.events
        return seconds


def _spread(samples):
    return f"median {statistics.median(samples) * 1000:.2f} ms, p95 {p95(samples) * 1000:.2f} ms"
