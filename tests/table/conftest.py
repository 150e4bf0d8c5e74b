"""The three kinds of table, behind one fixture, so that one suite holds them to one contract."""

import contextlib
import errno
import os

import pytest

from engine import Player, Setup
from fool_tui.lan.peer_log import rejoin
from fool_tui.server.folder import ServerFolder
from fool_tui.server.guest import Guest
from fool_tui.server.limits import Limits
from fool_tui.server.lobby import Lobby
from fool_tui.storage.game_file import GameFile
from fool_tui.table.home import home_place, new_game
from fool_tui.table.pace import PACES
from fool_tui.table.roster import with_bots
from tests.support.lan_tables import Lan, heard, quicken
from tests.support.waiting import until


def started(place):
    heard(place).start()
    return place


def seat_bots(room, bots):
    for _ in range(bots):
        room.arrange(room.roster.with_bot(room.roster.open_seat(), "casual"))


class Venue:
    """`open` gives each person's place. At home they all have the same one."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch

    @contextlib.contextmanager
    def full_disk(self, place):
        """Every write to this place's file fails."""
        fsync, inode = os.fsync, place.table.log.file.path.stat().st_ino

        def failing(descriptor):
            if os.fstat(descriptor).st_ino == inode:
                raise OSError(errno.ENOSPC, "No space left on device")
            fsync(descriptor)

        with self._monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing)
            yield


class Home(Venue):
    async def open(self, *names, bots=0):
        self._place = started(new_game(Setup(with_bots(map(Player, names), ["casual"] * bots))))
        return [self._place] * len(names)

    async def come_back(self, place):
        self._place = started(home_place(GameFile.open(place.path)))
        return self._place

    async def close(self):
        await self._place.close()


class Peers(Venue):
    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        quicken(monkeypatch)
        self._lan = Lan()

    async def open(self, *names, bots=0):
        host = await self._lan.host(names[0], len(names) + bots)
        rooms = [host, *[await self._lan.join(host, name) for name in names[1:]]]
        seat_bots(host, bots)
        return await self._lan.begin(*rooms)

    async def watch(self, place, name):
        return started((await self._lan.join(place, name, watch=True)).game)

    async def come_back(self, place):
        return started(self._lan.keep(await rejoin(GameFile.open(place.path))))

    async def close(self):
        await self._lan.__aexit__()


class Server(Venue):
    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        monkeypatch.setattr("fool_tui.server.lobby.RETRY_SECONDS", 0.01)
        self._folder = ServerFolder()
        self._lobby = Lobby(self._folder, Limits(), PACES["instant"])
        self._lobby.open()

    async def open(self, *names, bots=0):
        opener, *others = map(self._guest, names)
        rooms = [self._lobby.open_table(opener)]
        rooms += [self._lobby.enter(rooms[0].room, guest, sit=True) for guest in others]
        seat_bots(rooms[0], bots)
        rooms[0].begin()
        await until(lambda: rooms[0].game)
        return [started(room.game) for room in rooms]

    async def watch(self, place, name):
        return started(self._lobby.games[-1].place_for(self._guest(name)))

    async def come_back(self, place):
        return started(self._lobby.games[-1].place_for(place.person))

    async def close(self):
        await self._lobby.close()
        self._folder.close()

    def _guest(self, name):
        self._lobby.arrive(guest := Guest(name, "127.0.0.1"))
        return guest


@pytest.fixture(params=[Home, Peers, Server])
async def venue(request, monkeypatch):
    yield (made := request.param(monkeypatch))
    await made.close()


@pytest.fixture(params=[Peers, Server])
async def shared(request, monkeypatch):
    """The tables at which each person has a terminal of their own."""
    yield (made := request.param(monkeypatch))
    await made.close()
