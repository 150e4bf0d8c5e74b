"""Rooms and tables on real loopback sockets, all in this process."""

import asyncio

from fool_tui.lan.addresses import Address
from fool_tui.lan.net import connection, dialler, listener, mesh
from fool_tui.lan.play import JoinRequest, host_game, join_game, rejoin
from fool_tui.lan.room import joining
from fool_tui.storage.game_file import GameFile
from fool_tui.table import commands as c
from fool_tui.table.game_place import GamePlace
from fool_tui.table.roster import Roster
from fool_tui.table.updates import Notice
from tests.support.lan_programs import CODE
from tests.support.places import give
from tests.support.waiting import soon, until

ANY_PORT = Address("127.0.0.1", 0)


def quicken(monkeypatch):
    """The same protocol with shorter waits."""
    monkeypatch.setattr(connection, "BEAT_SECONDS", 0.1)
    monkeypatch.setattr(mesh, "BEAT_SECONDS", 0.1)
    monkeypatch.setattr(mesh, "LINGER_SECONDS", 0.1)
    monkeypatch.setattr(dialler, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(dialler, "_COURTESY_SECONDS", 0.05)
    monkeypatch.setattr(joining, "REDIAL_SECONDS", 0.05)
    monkeypatch.setattr(listener, "WRONG_CODE_SECONDS", 0.05)


def heard(place):
    """The updates from now on."""
    place.updates = []
    place.subscribe(place.updates.append)
    return place


def notices(place):
    return " ".join(update.text for update in place.updates if isinstance(update, Notice))


def address_of(place):
    return (
        place.table.log.mesh.credentials.listen
        if isinstance(place, GamePlace)
        else place.credentials.listen
    )


def has_heard_from_all(table):
    neighbours = table.table.log.mesh.peer.neighbours
    return not neighbours.absent and all(neighbours.cards[s].serial for s in neighbours.others)


class Lan:
    """Closes all that it has opened."""

    def __init__(self):
        self._opened = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        places = [getattr(place, "game", None) or place for place in self._opened]
        await soon(asyncio.gather(*(place.close() for place in places)))

    def keep(self, place):
        self._opened.append(place)
        return place

    async def host(self, name="Ann", seats=2, listen=ANY_PORT, **more):
        roster = Roster((None,) * seats)
        return heard(self.keep(await host_game(name, roster, listen=listen, code=CODE, **more)))

    async def join(self, where, name="Bob", code=CODE, **more):
        address = where if isinstance(where, Address) else address_of(where)
        return heard(self.keep(await join_game(address, JoinRequest(name, code, **more))))

    async def begin(self, *rooms):
        await rooms[0].do(c.Start())
        await until(lambda: all(room.game for room in rooms))
        tables = [heard(room.game) for room in rooms]
        for table in tables:
            table.start()
        await until(lambda: all(map(has_heard_from_all, tables)))
        return tables

    async def table(self, *names):
        host = await self.host(names[0], len(names))
        return await self.begin(host, *[await self.join(host, name) for name in names[1:]])

    async def resume(self, table, **more):
        table = heard(self.keep(await rejoin(GameFile.open(table.view().path), **more)))
        table.start()
        return table


async def answer(table):
    await give(table, next(iter(table.view().question.options), None))


async def play(tables, to=None):
    """To this event number, or to the end, at every table."""

    def done(table):
        return (
            to is not None and table.view().history.count >= to
        ) or table.view().history.state.winner is not None

    while not all(map(done, tables)):  # the deadline is for each event, since a game may be long
        for table in tables:
            if table.view().question and not done(table):
                await answer(table)
        await until(
            lambda: all(map(done, tables)) or any(t.view().question and not done(t) for t in tables)
        )
    # A bot may have played on, and its event may still be on its way to some of them.
    await until(
        lambda: all(
            table.view().history.events == tables[0].view().history.events for table in tables
        )
    )


class Relay:
    """A cable to an address, which records what passes and can be cut or stalled."""

    def __init__(self, target):
        self.target = target
        self.traffic = bytearray()
        self.stalled = False
        self._writers = []

    async def open(self):
        self._server = await asyncio.start_server(self._serve, *ANY_PORT)
        self.address = Address(*self._server.sockets[0].getsockname())
        return self

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    async def close(self):
        self._server.close()
        self.cut()

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        try:
            far_reader, far_writer = await asyncio.open_connection(*self.target)
            self._writers.append(far_writer)
            await asyncio.gather(self._pass(reader, far_writer), self._pass(far_reader, writer))
        except OSError:
            writer.transport.abort()

    async def _pass(self, reader, writer):
        while data := await reader.read(2**16):
            self.traffic += data
            if not self.stalled and not writer.is_closing():
                writer.write(data)
        if not self.stalled:
            writer.close()
