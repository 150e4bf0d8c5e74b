"""Real `fool host`, `join` and `resume` processes, driven over the line protocol."""

import asyncio
import contextlib
import json
import os
import sys
import time

from fool_tui.storage.recording import read_game
from tests.support.waiting import soon, until

CODE = "moon-tower-tiger"
LOOPBACK = ("--listen", "127.0.0.1:0")


class Program:
    """It answers by itself until the game has `stop_at` events."""

    def __init__(self, process, path, stop_at):
        self.process, self.path, self.stop_at = process, path, stop_at
        self.lines = []
        self.events = 0
        self.event_times = {}
        self.question = None
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        while line := await self.process.stdout.readline():
            self.lines.append(message := json.loads(line))
            self.events = message.get("event", message.get("game", {}).get("events", self.events))
            self.event_times.setdefault(self.events, time.perf_counter())
            if "ask" in message:
                self.question = message
            self.play(self.stop_at)

    def play(self, stop_at=None):
        self.stop_at = stop_at
        if self.question and (stop_at is None or self.events < stop_at):
            self.answer()

    def answer(self):
        question, self.question = self.question, None
        self.type(question.get("options", [""])[0])

    def type(self, line):
        self.process.stdin.write(line.encode() + b"\n")

    def do(self, command, **arguments):
        self.type(json.dumps({"do": command, **arguments}))

    def last(self, key):
        return next((line[key] for line in reversed(self.lines) if key in line), None)

    async def sees(self, key, wanted=lambda value: True):
        def found():
            return [line for line in self.lines if key in line and wanted(line[key])]

        return (await until(found, lambda: self.lines[-5:]))[0]

    async def misses(self, *names):
        await until(lambda: (self.last("absent") or []) == list(names), lambda: self.lines[-5:])

    async def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        await soon(self.process.wait())
        await soon(self._reading)

    async def plays_until(self, done):
        """The deadline is for each event, since a whole game is long on a slow machine."""
        while not done():
            await until(lambda at=self.events: done() or self.events != at, lambda: self.lines[-5:])

    async def exits(self):
        """The status, and standard error."""
        await self.plays_until(lambda: self.process.returncode is not None)
        await soon(self._reading)
        return self.process.returncode, (await soon(self.process.stderr.read())).decode()


class Programs:
    """All in one data folder, unless a `within` command says otherwise."""

    def __init__(self, folder, fool=("-m", "fool_tui")):
        self.folder, self._fool = folder, fool
        self._started = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        for program in self._started:
            await program.kill()

    async def start(self, name, *arguments, stop_at=None, within=()):
        pipe = asyncio.subprocess.PIPE
        command = [*within, sys.executable, *self._fool, *arguments, "--json"]
        process = await asyncio.create_subprocess_exec(
            *map(str, command), stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ
        )
        self._started.append(program := Program(process, self.path(name), stop_at))
        return program

    def path(self, name):
        return self.folder / f"{name}.fool"

    def _as(self, name):
        return "--name", name, "--code", CODE, "--save", self.path(name)

    async def host(self, name, seats, *more, listen=LOOPBACK, **how):
        program = await self.start(
            name, "host", *self._as(name), "--seats", seats, *listen, *more, **how
        )
        program.address = (await program.sees("listening"))["listening"]
        return program

    async def join(self, name, *where, **how):
        return await self.start(name, "join", *self._as(name), *where, **how)

    async def resume(self, name, *more, **how):
        return await self.start(name, "resume", self.path(name), *more, **how)

    async def table(self, *names, stop_at=None):
        """An opener and guests, in these seats, once each knows that all are there."""
        programs = [await self.host(names[0], len(names), stop_at=stop_at)]
        for name in names[1:]:
            programs.append(await self.join(name, programs[0].address, stop_at=stop_at))
            await programs[0].sees("room", lambda seated, name=name: name in seated)
        for program in programs:
            await program.sees("game")
        return programs


async def finish(*programs):
    """Play to the end, and check that all have the same finished game."""
    for program in programs:
        program.play()
    for program in programs:
        assert await program.exits() == (0, ""), program.lines[-5:]
    games = [read_game(program.path) for program in programs]
    assert games[0].winner is not None
    for program, game in zip(programs, games, strict=True):
        assert program.lines[-1]["winner"] == games[0].winner
        assert game.history.events == games[0].history.events
    return games[0]
