"""A server's lobby in this process, on real files and with no network."""

from engine import HouseRules
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.app import GuestApp, Terminal
from fool_tui.table import commands as c
from fool_tui.table.pace import PACES
from fool_tui.table.updates import Notice
from tests.support.places import arrange, give
from tests.support.waiting import until

FREE_WILL = HouseRules(move="either")


class House:
    def __init__(self):
        self.folder = ServerFolder()
        self.open()

    def open(self, **limits):
        self.lobby = Lobby(self.folder, Limits(**limits), PACES["instant"])
        self.lobby.open()

    async def restart(self, **limits):
        await self.lobby.close()
        self.open(**limits)

    async def close(self):
        await self.lobby.close()
        self.folder.close()

    @property
    def hosted(self):
        """The oldest game in play."""
        return next(iter(self.lobby.games))

    def guest(self, name, key=None):
        """One who owns no name."""
        guest = Guest(name, "127.0.0.1", (key,) if key else ())
        self.lobby.arrive(guest)
        return guest

    async def log_in(self, name, key=None):
        """By default with a key of their own, which then owns the name."""
        guest = Guest(name, "127.0.0.1", (key or f"SHA256:{name}",))
        guest.settings.speed = "instant"
        await self.lobby.names.log_in(guest)
        self.lobby.arrive(guest)
        return guest

    async def visit(self, name, key=None):
        return LobbyPlace(self.lobby, await self.log_in(name, key))

    def app(self, guest, term="xterm-direct"):
        return GuestApp(self.lobby, guest, Terminal.of(term, {}))

    async def gather(self, opener, *others):
        first = self.lobby.rooms.open(opener)
        return [first, *[await self.lobby.rooms.enter(first.room, guest) for guest in others]]

    async def game(self, *guests, **terms):
        rooms = await self.gather(*guests)
        await arrange(rooms[0], **terms)
        await rooms[0].do(c.Start())
        await until(lambda: rooms[0].game)
        return [room.game for room in rooms]

    def view(self, guest):
        return self.hosted.place_for(guest)

    async def result_of(self, place):
        """Once the game has been put away."""
        await until(lambda: place.table.log.file.path not in self.folder.games_in_play())
        return self.lobby.store.results.find(place.view().recording.header.id)


def heard(publisher):
    updates = []
    publisher.subscribe(updates.append)
    return updates


def texts(updates):
    return [update.text for update in updates if isinstance(update, Notice)]


async def move(*views):
    """Let whoever is asked answer, and say whether the game goes on."""
    history = views[0].view().history
    await until(lambda: any(v.view().question for v in views) or not history.state.question)
    count = history.count
    for view in views:
        if question := view.view().question:
            await give(view, question.options[0] if question.options else None)
    await until(lambda: history.count > count or not history.state.question)
    return history.state.question is not None


async def finish(*views):
    while await move(*views):
        pass
