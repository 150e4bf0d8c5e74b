"""What `fool serve` costs, measured from outside a real server process on loopback.

The guests are asyncssh clients in this process, at 80x24, which answer cursor queries as a
terminal does. Tables are laid beforehand, so each guest's Enter in the lobby goes to their seat.

Latency: 100 guests at normal speed each press a key every three seconds, out of step. On their
turn it is the answer, timed to the next output, the screen having been still. Otherwise it is an
arrow, timed to the frame that shows the moved pointer, so an animation's frame can't pass for it.
Memory is resident size. Bytes are those that reach the terminal, over every player's turns, and a
full repaint is the one frame that the same screen sends when told its size again.
"""

import asyncio
import contextlib
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import asyncssh
import psutil

from engine import Player, Setup
from fool_tui.storage.recording import read_game
from tests.benchmarks.figure import Figure, p95
from tests.support.ssh import CENSUS, Served, by_key, fool_after, lay_table
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE, as_long_as

GUESTS = 100
KEY_EVERY, PLAY_FOR, IDLE_FOR = 3, 30, 17  # seconds
POINTER = b"48;5;231"  # the background of the tile pointed at, and of nothing else
TERMS = ("xterm-direct", "xterm")
MIB = 2**20


class Guest(asyncssh.SSHClientSession):
    def __init__(self):
        self.received = 0
        self.last_output = 0.0
        self.rung = self.asked = False  # the bell, and then the frame with the question
        self._wanted = None

    async def enter(self, served, name, term="xterm-256color"):
        self.connection = await asyncssh.connect(
            "127.0.0.1",
            served.port,
            username=name,
            client_keys=[served.folder / "key"],
            known_hosts=None,
            agent_path=None,
            config=None,
            compression_algs=None,
        )
        seen = self.output(b"Your games")
        self.channel, _ = await self.connection.create_session(
            lambda: self, term_type=term, term_size=(80, 24), encoding=None
        )
        await asyncio.wait_for(seen, PATIENCE)
        seen = self.output(b"Priestess")
        self.channel.write(b"\r")
        await asyncio.wait_for(seen, PATIENCE)
        return self

    def data_received(self, data, datatype):
        self.received += len(data)
        self.last_output = time.perf_counter()
        self.asked |= self.rung and not data.endswith(b"\a")
        self.rung |= data == b"\a"  # alone, for it also ends some escape sequences
        if probes := data.count(b"\x1b[6n"):
            self.channel.write(b"\x1b[1;1R" * probes)
        if self._wanted and self._wanted[0] in data and not self._wanted[1].done():
            self._wanted[1].set_result(self.last_output)

    def output(self, holding):
        self._wanted = holding, asyncio.get_running_loop().create_future()
        return self._wanted[1]

    @property
    def still(self):
        return time.perf_counter() - self.last_output > 0.3

    def answer(self):
        self.rung = self.asked = False
        self.channel.write(b" 1")  # one of the two fits the question, and the other does nothing

    async def press_keys(self, delay, latencies):
        began = time.perf_counter() + delay
        arrows = 0
        for slot in range(PLAY_FOR // KEY_EVERY):
            await asyncio.sleep(began + slot * KEY_EVERY - time.perf_counter())
            pressed = time.perf_counter()
            if self.asked and self.still:
                shown, arrows = self.output(b"H"), 0
                self.answer()
            else:
                shown, arrows = self.output(POINTER), arrows + 1
                # The first shows the pointer, perhaps in the bottom row.
                self.channel.write(b"\x1b[B" if arrows % 2 else b"\x1b[A")
            try:
                latencies.append(await asyncio.wait_for(shown, KEY_EVERY) - pressed)
            except TimeoutError:
                latencies.append(KEY_EVERY)

    async def repaint(self):
        before, shown = self.received, self.output(b"\x1b[24;1H")
        self.channel.change_terminal_size(80, 24)
        await asyncio.wait_for(shown, PATIENCE)
        return self.received - before


@contextlib.contextmanager
def server_with(tables, people, *options):
    """Tables for two, with a bot in the seat that no person has."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        names = [[f"P{table}{seat}" for seat in "ab"[:people]] for table in range(tables)]
        for seated in names:
            lay_table(folder, Setup([*map(Player, seated), Player("Page", bot="casual")][:2]))
        with Served(folder, *by_key(folder), *options, program=fool_after(CENSUS)) as served:
            yield served, [name for seated in names for name in seated]
            assert "Traceback" not in served.log, served.log


async def enter_all(served, names, term="xterm-256color"):
    guests = []
    for first in range(0, len(names), 4):
        batch = names[first : first + 4]
        guests += await asyncio.gather(*(Guest().enter(served, name, term) for name in batch))
    return guests


async def leave_all(served, guests):
    gone = served.log.count(" left (") + len(guests)
    for guest in guests:
        guest.connection.abort()
    async with asyncio.timeout(PATIENCE):
        while served.log.count(" left (") < gone:
            await asyncio.sleep(0.1)


def turns_played(served):
    return sum(read_game(path).history.state.turn_number - 1 for path in served.games.iterdir())


def busy_seconds(served):
    return sum(psutil.Process(served.process.pid).cpu_times()[:2])


def resident(pid):
    return psutil.Process(pid).memory_info().rss / MIB


def own_process_memory():
    with Terminal([*FOOL, "play", "--players", "Ann,Bob"]) as terminal:
        terminal.wait_for("roll two dice")
        terminal.send(" ")
        terminal.settle(1.5)
        return resident(terminal.process.pid)


async def stillness(guests, seconds):
    for _ in as_long_as(
        lambda: not all(time.perf_counter() - guest.last_output > seconds for guest in guests)
    ):
        await asyncio.sleep(0.1)


async def play(served, guests, what):
    await stillness(guests, 2)
    latencies, chance, busy = [], Random(1), busy_seconds(served)
    await asyncio.gather(*(g.press_keys(chance.random() * KEY_EVERY, latencies) for g in guests))
    load, slow = (busy_seconds(served) - busy) / PLAY_FOR, p95(latencies) * 1000
    value = (
        f"{slow:.0f} ms at p95, {statistics.median(latencies) * 1000:.0f} ms median; "
        f"{len(latencies)} keys, {turns_played(served)} turns, {load:.0%} of a core"
    )
    return Figure(f"Key to repaint, {GUESTS} guests {what}", value, "under 100 ms", slow < 100)


async def crowd():
    alone = own_process_memory()
    with server_with(GUESTS // 2, 2) as (served, names):
        guests = await enter_all(served, names[:1])
        first = resident(served.process.pid)
        guests += await enter_all(served, names[1:])
        figures = [await play(served, guests, "in pairs")]
        each = (resident(served.process.pid) - first) / (GUESTS - 1)
        value = f"{each:.1f} MiB, against {alone:.0f} MiB for `fool play`"
        figures.append(Figure("Each further guest", value, "under a quarter", each < alone / 4))
        await stillness(guests, 3)
        before, busy = sum(guest.received for guest in guests), busy_seconds(served)
        await asyncio.sleep(IDLE_FOR)
        sent = sum(guest.received for guest in guests) - before
        value = f"{sent} bytes, {(busy_seconds(served) - busy) / IDLE_FOR:.1%} of a core"
        what = f"Sent to {GUESTS} idle guests in {IDLE_FOR} s, but for keep-alives"
        figures.append(Figure(what, value, "nothing", sent == 0))
        await leave_all(served, guests)
    return figures


async def crowd_with_bots():
    with server_with(GUESTS, 1) as (served, names):
        guests = await enter_all(served, names)
        figure = await play(served, guests, "with a table and a bot each")
        await leave_all(served, guests)
    return [figure]


async def comings_and_goings(wave=50):
    sizes = []
    with server_with(wave // 2, 2) as (served, names):
        for _ in range(1 + 500 // wave):
            await leave_all(served, await enter_all(served, names))
            await asyncio.sleep(2)
            sizes.append(resident(served.process.pid))
        kept = len(served.census())
    value = f"{kept} objects; {sizes[0]:.0f} MiB after a first {wave}, {sizes[-1]:.0f} MiB at last"
    return [Figure("Guests' apps and connections kept after 500 more", value, "none", kept == 0)]


async def turn_bytes(server, case):
    (served, names), (speed, term, most) = server, case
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
    return Figure(f"A turn at {speed} speed, {term}", value, f"under {most}", turn < most * full)


async def all_turn_bytes():
    cases = [(s, t, most) for s, most in (("normal", 2), ("instant", 1)) for t in TERMS]
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(server_with(4, 2, "--speed", case[0])) for case in cases]
        return await asyncio.gather(*map(turn_bytes, servers, cases))


def measure():
    for part in (crowd, crowd_with_bots, comings_and_goings, all_turn_bytes):
        yield from asyncio.run(part())
