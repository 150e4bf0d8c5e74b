"""1,000 browser guests on a real server, and then 100 SSH guests who play the same way.

They are in pairs on loopback, half at Free will, and ask for a rematch after a win. Each answers
a second and a half after being asked, so each acts about every three seconds. A browser is its
WebSocket alone, in this process. A move is timed from the answer to the view that has its event,
which is on disk by then. Memory is the server's resident size at the end, less that with one guest.
"""

import asyncio
import gc
import os
import re
import tempfile
import time
from pathlib import Path
from random import Random
from unittest import mock

import aiohttp

from engine import HouseRules, Player, Setup
from fool_tui.server.folder import ServerFolder
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.storage.game_file import GameFile, new_game_path
from fool_tui.storage.records import Header
from fool_tui.web.session import Hello
from tests.benchmarks import ssh_guests
from tests.benchmarks.figure import Figure, p95
from tests.benchmarks.ssh_guests import VICTORY, Seats, busy_seconds, resident
from tests.benchmarks.ssh_load import spread
from tests.support.ssh import Served

BROWSERS, BROWSERS_FOR, SSH_GUESTS, SSH_FOR = 1000, 150, 100, 60
THINKING, PING_EVERY = 1.5, 3  # seconds
MOVES = ("total", "either")


def lay_tables(folder):
    """Games for a server that is yet to start. Returns each browser's first message."""
    with mock.patch.dict(os.environ, FOOL_HOME=str(folder / "home")):
        kept = ServerFolder()
    hellos = []
    for number in range(BROWSERS // 2):
        link, names = f"table{number}", [f"P{number}a", f"P{number}b"]
        hellos += (pair := [{"link": link, "secret": name.ljust(32, "-")} for name in names])
        claims = {seat: Claim(Hello(**hello).code) for seat, hello in enumerate(pair)}
        setup = Setup(list(map(Player, names)), rules=HouseRules(move=MOVES[number % 2]))
        path = new_game_path(header := Header(setup), kept.games)
        kept.write_seating(path, Seating(claims, link=link, address=f"table {number}"))
        GameFile.create(header, path).close()
    kept.close()
    return hellos


class Browser:
    async def enter(self, port, number, hello):
        connector = aiohttp.TCPConnector(local_addr=(f"127.0.0.{2 + number % 200}", 0))
        self.session = aiohttp.ClientSession(connector=connector)
        self.socket = await self.session.ws_connect(f"http://127.0.0.1:{port}/socket")
        await self.socket.send_json(hello)
        self.game = (await self.socket.receive_json())["game"]
        return self

    async def view(self, wanted):
        while not (self.game and wanted(self.game)):
            message = await self.socket.receive_json()
            assert "error" not in message, message
            if "room" in message or "game" in message:
                self.game = message.get("game")
        return self.game

    async def ping(self, delay):
        await asyncio.sleep(delay)
        while True:
            await self.socket.send_json({"do": "ping"})
            await asyncio.sleep(PING_EVERY)

    async def play(self, delay, latencies):
        await asyncio.sleep(delay)
        while True:
            game = await self.view(lambda game: {"answer", "rematch"} & set(game["can"]))
            await asyncio.sleep(THINKING)
            if game["ending"]:
                await self.socket.send_json({"do": "rematch"})
                await self.view(lambda game: not game["ending"])
                continue
            option = next((name for name, *_ in game["question"]["options"]), None)
            event, sent = game["next_event"], time.perf_counter()
            await self.socket.send_json({"do": "answer", "event": event, "with": option})
            await self.view(lambda game, event=event: game["next_event"] > event)
            latencies.append(time.perf_counter() - sent)


async def for_a_while(seconds, served, players):
    """Run these, none of which may end, and return the server's CPU time."""
    gc.collect()
    gc.freeze()  # or this process's own pauses would count
    busy, tasks = busy_seconds(served), list(map(asyncio.create_task, players))
    done, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    busy = busy_seconds(served) - busy
    for task in tasks:
        task.cancel()
    assert not done, done.pop().exception()
    return busy


async def browsers(folder):
    hellos, chance, latencies = lay_tables(folder), Random(1), []
    with Served(folder, "--open", "--web", "127.0.0.1:0", "--max-tables", BROWSERS) as served:
        port = re.search(r"served on \S+:(\d+)", served.greeting)[1]
        guests = [await Browser().enter(port, 0, hellos[0])]
        first = resident(served.process.pid)
        guests += [await Browser().enter(port, n, hellos[n]) for n in range(1, BROWSERS)]
        players = [guest.play(chance.random() * 2 * THINKING, latencies) for guest in guests]
        players += [guest.ping(chance.random() * PING_EVERY) for guest in guests]
        busy = await for_a_while(BROWSERS_FOR, served, players)
        each = (resident(served.process.pid) - first) / (BROWSERS - 1)
        await asyncio.gather(*(guest.session.close() for guest in guests))
        assert "Traceback" not in served.log, served.log[-5000:]
    return latencies, busy, each


async def play_by_ssh(guest, delay, answers):
    await asyncio.sleep(delay)
    while True:
        if not guest.asked and guest.screen != VICTORY:
            await asyncio.sleep(0.05)
            continue
        await asyncio.sleep(THINKING)
        if guest.screen == VICTORY:
            await asyncio.wait([guest.press()[1]], timeout=PING_EVERY)
        else:
            guest.answer()
            answers.append(guest)


async def ssh():
    tables, chance = [Seats(2, MOVES[number % 2]) for number in range(SSH_GUESTS // 2)], Random(1)
    answers = []
    with ssh_guests.server_with(tables) as (served, names):
        guests = await ssh_guests.enter_all(served, names[:1])
        first = resident(served.process.pid)
        guests += await ssh_guests.enter_all(served, names[1:])
        players = [play_by_ssh(guest, chance.random() * 2 * THINKING, answers) for guest in guests]
        busy = await for_a_while(SSH_FOR, served, players)
        each = (resident(served.process.pid) - first) / (SSH_GUESTS - 1)
        await ssh_guests.leave_all(served, guests)
    return busy / len(answers), each


def measure():
    with tempfile.TemporaryDirectory() as folder:
        latencies, busy, memory = asyncio.run(browsers(Path(folder)))
    ssh_cpu, ssh_memory = asyncio.run(ssh())
    value = f"{spread(latencies)}; {len(latencies):,} answers, {busy / BROWSERS_FOR:.0%} of a core"
    yield Figure(f"Answer to move, {BROWSERS:,} browsers", value, "50 ms", p95(latencies) <= 0.05)
    value = f"{memory:.2f} MiB; {ssh_memory:.2f} MiB"
    yield Figure("Memory for a browser; an SSH guest", value, "a fifth", memory < ssh_memory / 5)
    value = f"{busy / len(latencies) * 1000:.1f} ms; {ssh_cpu * 1000:.1f} ms"
    yield Figure("CPU for a browser's answer; an SSH guest's", value)
