"""Guests for the server's benchmarks: asyncssh clients at 80x24, with tables laid beforehand.

Each has a key, a name and a loopback address of its own, and answers cursor queries as a terminal
does.
"""

import asyncio
import contextlib
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import asyncssh
import psutil

from engine import HouseRules, Player, Setup
from fool_tui.storage.recording import read_game
from tests.support.ssh import CENSUS, Served, fool_after, lay_table
from tests.support.waiting import PATIENCE, as_long_as

BOARD, VICTORY, ROOM = b"Priestess", b"journey ends", b"Waiting room"
RULES = b"race along one path"  # which a second `r` opens, if the rematch began meanwhile
POINTER = b"48;5;231"  # the background of the tile pointed at, and of nothing else
MIB = 2**20


class Seats(NamedTuple):
    """A table for two, with a bot in the seat that no person has."""

    people: int = 2
    move: str = "total"


class Guest(asyncssh.SSHClientSession):
    def __init__(self):
        self.received = 0
        self.last_output = 0.0
        self.rung = self.asked = False  # the bell, and then the frame with the question
        self.screen = BOARD
        self._wanted = None
        self._arrows = 0

    async def enter(self, served, name, term):
        self.connection = await asyncssh.connect(
            "127.0.0.1",
            served.port,
            local_addr=(f"127.0.0.{2 + int(name[1:-1]) % 200}", 0),
            username=name,
            client_keys=[served.folder / name],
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
        seen = self.output(BOARD)
        self.channel.write(b"\r")
        await asyncio.wait_for(seen, PATIENCE)
        return self

    def data_received(self, data, datatype):
        self.received += len(data)
        self.last_output = time.perf_counter()
        self.asked |= self.rung and not data.endswith(b"\a")
        self.rung |= data == b"\a"  # alone, for it also ends some escape sequences
        if screen := next((each for each in (VICTORY, ROOM, RULES) if each in data), None):
            self.screen = screen
        elif b"Empress" in data and BOARD in data:  # the log may name one card, but not both
            self.screen = BOARD
        if probes := data.count(b"\x1b[6n"):
            self.channel.write(b"\x1b[1;1R" * probes)
        if self._wanted and not self._wanted[1].done() and any(w in data for w in self._wanted[0]):
            self._wanted[1].set_result(self.last_output)

    def output(self, *holding):
        """When the first output that holds one of these comes."""
        self._wanted = holding, asyncio.get_running_loop().create_future()
        return self._wanted[1]

    @property
    def still(self):
        return time.perf_counter() - self.last_output > 0.3

    def answer(self):
        self.rung = self.asked = False
        self.channel.write(b" 1")  # one of the two fits the question, and the other does nothing

    def press(self):
        """Press the key that fits the screen. Returns its kind, and when its effect is shown."""
        if self.screen != BOARD:
            self._arrows = 0
        if self.screen == VICTORY:
            self.rung = self.asked = False
            self.channel.write(b"r")
            return "rematch", self.output(BOARD, ROOM, b"Waiting for")
        if self.screen == RULES:
            self.channel.write(b"r")
            return "closing the rules", self.output(BOARD)
        if self.screen == ROOM:
            self.channel.write(b"\t")
            return "tab", self.output(b"H")
        if self.asked and self.still:
            self._arrows = 0
            self.answer()
            return "answer", self.output(b"H")
        self._arrows += 1
        # The first shows the pointer, perhaps in the bottom row.
        self.channel.write(b"\x1b[B" if self._arrows % 2 else b"\x1b[A")
        return "arrow", self.output(POINTER, VICTORY)

    async def repaint(self):
        before, shown = self.received, self.output(b"\x1b[24;1H")
        self.channel.change_terminal_size(80, 24)
        await asyncio.wait_for(shown, PATIENCE)
        return self.received - before


@contextlib.contextmanager
def server_with(tables, *options, program=None):
    with tempfile.TemporaryDirectory() as temporary:
        folder, names = Path(temporary), []
        for number, (people, move) in enumerate(tables):
            names += (seated := [f"P{number}{seat}" for seat in "ab"[:people]])
            players = [*map(Player, seated), Player("Page", bot="casual")][:2]
            lay_table(folder, Setup(players, rules=HouseRules(move=move)), own_keys=True)
        (keys := folder / "keys").write_text("".join(map(Path.read_text, folder.glob("*.pub"))))
        options = "--authorized-keys", keys, *options
        with Served(folder, *options, program=program or fool_after(CENSUS)) as served:
            try:
                yield served, names
            finally:
                _, *crashes = served.log.split("Traceback")
                assert not crashes, crashes[0][:10_000]


async def enter_all(served, names, term="xterm-256color"):
    guests = []
    for first in range(0, len(names), 4):
        batch = (Guest().enter(served, name, term) for name in names[first : first + 4])
        guests += await asyncio.gather(*batch)
    return guests


async def leave_all(served, guests):
    gone = served.log.count(" left (") + len(guests)
    for guest in guests:
        guest.connection.abort()
    async with asyncio.timeout(PATIENCE):
        while served.log.count(" left (") < gone:
            await asyncio.sleep(0.1)


async def stillness(guests, seconds):
    for _ in as_long_as(
        lambda: not all(time.perf_counter() - guest.last_output > seconds for guest in guests)
    ):
        await asyncio.sleep(0.1)


def turns_played(served):
    return sum(read_game(path).history.state.turn_number - 1 for path in served.games.iterdir())


def with_children(pid):
    return [(process := psutil.Process(pid)), *process.children()]


def busy_seconds(served):
    return sum(sum(each.cpu_times()[:2]) for each in with_children(served.process.pid))


def resident(pid):
    return psutil.Process(pid).memory_info().rss / MIB
