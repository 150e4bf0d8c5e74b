"""A server's browser guests. Each has one table and its rematches, and no lobby."""

from typing import Any

from engine import Refusal
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.people.seats import Seating
from fool_tui.server.tables.archive import Finished
from fool_tui.table.place import Place
from fool_tui.web.session import WRONG_LINK, Browser, Hello, check_room


class BrowserGuests:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._guests: dict[Browser, Guest] = {}

    async def admit(self, hello: Hello, browser: Browser) -> Place[Any] | None:
        """A seat's own secret leads to its latest table, even once the link has been replaced."""
        lobby = self._lobby
        await lobby.archive.loaded.wait()

        def leads_to(seating: Seating) -> bool:
            return hello.code in seating.proofs() or seating.link == hello.link

        room = next((room for room in lobby.rooms if leads_to(room.seating())), None)
        game = next((game for game in lobby.games if leads_to(game.seating)), None)
        past = None if game else self._last_game(hello)
        if room:
            seating, names = room.seating(), tuple(player.name for player in room.roster.seated)
        elif game:
            seating, names = game.seating, game.table.history.setup.names
        elif past:
            seating, names = past.seating, past.players
        else:
            raise Refusal(WRONG_LINK)
        seat = next((s for s, claim in seating.claims.items() if claim.code == hello.code), None)
        if not (name := hello.name if seat is None else names[seat]):
            return None
        here = [guest for guest in self._guests.values() if guest.link == hello.link]
        check_room(hello, seat is not None, [guest.code for guest in here])
        guest = Guest(name, browser.address)
        guest.codes, guest.link, guest.disconnect = [hello.code], hello.link, browser.disconnect
        await lobby.names.log_in(guest)
        lobby.arrive(guest)
        guest.subscribe(browser.hear)
        self._guests[browser] = guest
        # Coming back to a finished game is not yet a wish for its rematch.
        if past and (not room or room.kept_seat(guest) in room.roster.awaited):
            return (await lobby.games.revisit(past)).place_for(guest)
        if room:
            return await lobby.rooms.enter(room, guest, sit=not hello.watch)
        assert game
        return game.place_for(guest)

    async def release(self, browser: Browser) -> None:
        if guest := self._guests.pop(browser, None):
            await self._lobby.leave(guest)

    def _last_game(self, hello: Hello) -> Finished | None:
        """A link leads to no game that has a sequel, since that may have replaced the link."""
        lobby, finished = self._lobby, self._lobby.archive.games
        followed = {room.after for room in lobby.rooms}
        followed |= {game.seating.after for game in lobby.games}
        followed |= {game.seating.after for game in finished}
        for game in finished:
            if hello.code in game.proofs or (
                game.seating.link == hello.link and game.id not in followed
            ):
                return game
        return None
