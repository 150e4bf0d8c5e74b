"""The three kinds of table, behind one fixture, so that one suite holds them to one contract."""

import asyncio
import contextlib
import errno
import os
from dataclasses import replace

import pytest

from engine import HouseRules
from fool_tui.lan.play import rejoin
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.storage.boards import find_board
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.table import commands as c
from fool_tui.table.home import begin, home_place
from fool_tui.table.pace import PACES
from fool_tui.table.roster import Roster
from tests.support.lan_tables import Lan, answer, heard, play, quicken
from tests.support.places import arrange, is_room
from tests.support.waiting import until

QUICK = {"board": "quick", "rules": HouseRules(ending="stop")}


def started(place):
    heard(place).start()
    return place


def on_disk(place):
    return read_game(place.table.log.file.path)


async def rematch(places):
    """Everyone asks at once. Returns the new places, in the same order."""
    unique = list(dict.fromkeys(places))
    asked = await asyncio.gather(*(place.do(c.Rematch()) for place in unique))
    for place in unique:
        await place.close()
    await until(lambda: all(each.game for each in asked if is_room(each)))
    begun = [started(each.game if is_room(each) else each) for each in asked]
    return [begun[unique.index(place)] for place in places]


def planned_answers():
    """The tasks in which a table will answer by itself. With none, its game stands still."""
    tasks = (task for task in asyncio.all_tasks() if not task.cancelling())
    return [task for task in tasks if task.get_coro().__qualname__ == "Table._carry_out"]


def wait_out(places, seconds):
    """As if the pending question had been open for so long."""
    for table in {place.table for place in places}:
        table.clock.restart(seconds)
        table.wake(())


def time_out(place):
    place.table.clock.allowed = 0
    place.table.wake(())


async def until_offered_the_win(place):
    while not place.view().can(c.PlayOn):
        await until(lambda: place.view().can(c.PlayOn) or place.view().question)
        if place.view().question:  # on a LAN a resignation waits for this
            await answer(place)


async def give_up(winner, *others):
    """The quickest way to a game's end."""
    while not any(event.seat in others[0].seats for event in winner.view().history.events):
        await play(
            [winner, *others], to=winner.view().history.count + 1
        )  # or it is only backing out
    for place in others:
        await place.do(c.Resign())
    await until_offered_the_win(winner)
    await winner.do(c.TakeWin())
    await until(lambda: all(place.view().over for place in (winner, *others)))


def arranged(roster, bots=0, board="classic", **terms):
    for _ in range(bots):
        roster = roster.with_bot(roster.open_seat(), "casual")
    return replace(roster, board=find_board(board), **terms)


class Venue:
    """`open` gives each person's place. At home they all have the same one."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self._kept = []

    def keep(self, places):
        """Have these closed at the end."""
        self._kept += places
        return places

    async def close(self):
        await asyncio.gather(*(place.close() for place in self._kept))

    async def restart(self, places):
        """Stop every program at the table, and start it again. Returns the new places."""
        for place in dict.fromkeys(places):
            await place.close()
        await self._reopen()
        again = {place: await self.come_back(place) for place in dict.fromkeys(places)}
        return [again[place] for place in places]

    async def _reopen(self):
        pass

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
    async def open(self, *names, **terms):
        roster = Roster()
        for seat, name in enumerate(names):
            roster = roster.with_newcomer(seat, name)
        return self.keep([started(begin(arranged(roster, **terms).header()))] * len(names))

    async def come_back(self, place):
        return self.keep([started(home_place(GameFile.open(place.view().path)))])[0]


class Peers(Venue):
    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        quicken(monkeypatch)
        self._lan = Lan()

    async def open(self, *names, **terms):
        host = await self._lan.host(names[0], len(names) + terms.get("bots", 0))
        rooms = [host, *[await self._lan.join(host, name) for name in names[1:]]]
        await arrange(host, **terms)
        return await self._lan.begin(*rooms)

    async def watch(self, place, name):
        return started((await self._lan.join(place, name, watch=True)).game)

    async def come_back(self, place):
        return started(self._lan.keep(await rejoin(GameFile.open(place.view().path))))

    async def close(self):
        await asyncio.gather(super().close(), self._lan.__aexit__())


class Server(Venue):
    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        monkeypatch.setattr("fool_tui.server.tables.games.RETRY_SECONDS", 0.01)
        monkeypatch.setattr("fool_tui.server.tables.hosted_game.WARNING_SECONDS", 0.01)
        self._folder = ServerFolder()
        self._open_lobby()

    def _open_lobby(self):
        self._lobby = Lobby(self._folder, Limits(), PACES["instant"])
        self._lobby.open()

    async def _reopen(self):
        await self._lobby.close()
        self._open_lobby()

    async def open(self, *names, **terms):
        opener, *others = map(self._guest, names)
        rooms = [self._lobby.rooms.open(opener)]
        rooms += [await self._lobby.rooms.enter(rooms[0].room, guest, sit=True) for guest in others]
        await arrange(rooms[0], **terms)
        await rooms[0].do(c.Start())
        await until(lambda: rooms[0].game)
        return [started(room.game) for room in rooms]

    async def watch(self, place, name):
        return started(
            self._lobby.games.find(place.view().recording.header.id).place_for(self._guest(name))
        )

    async def come_back(self, place):
        return started(
            self._lobby.games.find(place.view().recording.header.id).place_for(place.person)
        )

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
