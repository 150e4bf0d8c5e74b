"""All that a server's guests share: who is here, their chat, and the tables."""

import asyncio
import logging
import time
from collections.abc import Iterator
from secrets import compare_digest
from typing import Any, cast

from engine import Refusal
from engine.text import fold_name, look_alike
from fool_tui.lan.net.codes import bare_code
from fool_tui.library.index import saved_games
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits, Throttle
from fool_tui.server.people.guest import Guest, account_identity, new_code
from fool_tui.server.people.names import RESET, Names
from fool_tui.server.people.notifier import Notifier
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim
from fool_tui.server.store.accounts import Account
from fool_tui.server.store.sanctions import BANNED
from fool_tui.server.store.store import Store
from fool_tui.server.tables.archive import Archive
from fool_tui.server.tables.games import Games
from fool_tui.server.tables.hosted_game import HostedGame
from fool_tui.server.tables.rooms import Rooms
from fool_tui.table.chat import new_chat
from fool_tui.table.game_place import GamePlace
from fool_tui.table.pace import Pace
from fool_tui.table.place import Place
from fool_tui.table.room import Member
from fool_tui.table.tasks import spawn
from fool_tui.table.updates import Changed, Notice, Publisher

log = logging.getLogger(__name__)

_CROWD = 20  # guests, beyond which arrivals would drown the chat


class Lobby(Publisher):
    """Publishes Changed, Said and Notice. Methods raise FoolError, in words fit for a guest."""

    def __init__(self, folder: ServerFolder, limits: Limits, pace: Pace) -> None:
        super().__init__(max_unheard=0)  # its news is only for those who are here
        self.folder, self.limits = folder, limits
        self.store = store = Store(folder.path)
        self.notifier = Notifier(store)
        self.presence = presence = Presence(store.accounts, self.notifier)
        self.guests = presence.guests
        self.names = Names(store, limits, self.guests, self.identify)
        self.archive = Archive(folder.games, store, limits.max_games)
        self.games = Games(folder, store, self.archive, presence, pace, self._rematch, self.publish)
        self.rooms = Rooms(self.games, limits.max_tables)
        self.chat = new_chat()
        self._called: dict[Guest, str] = {}  # the name that the others know each guest by
        self._guesses = Throttle()
        self._loading: asyncio.Task[None] | None = None

    def open(self) -> None:
        """Bring back the tables of the last run. Older games follow in the background."""
        in_play = self.folder.games_in_play()
        past = [path for path in saved_games(self.folder.games) if path not in in_play]
        self.games.restore(in_play)
        for game in list(self.games):
            self.games.run(game)
        self.rooms.restore()
        self.notifier.check()
        self._loading = spawn(self.archive.load(past))
        self._loading.add_done_callback(lambda _: self.publish(Changed()))

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
        await self.games.close()
        await self.notifier.close()
        self.store.close()

    def arrive(self, guest: Guest) -> None:
        """Add a guest to the lobby. Call `names.log_in` first."""
        if not guest.account:
            guest.name = self.names.free_name(guest)
        self.recognise(guest)
        is_news = guest.has_lobby and len(self.guests) < _CROWD
        if is_news and not any(map(guest.is_same, self.guests)):
            self.publish(Notice(f"{guest.name} has come in."))
        self.guests.append(guest)
        self._called[guest] = guest.name
        self.identify(guest)
        self.rooms.review()

    def recognise(self, guest: Guest) -> None:
        """Give a guest the codes of their seats, without adding them to the lobby."""
        guest.codes = self._known_codes(guest) or guest.codes

    def keys_for(self, name: str) -> set[str]:
        """The fingerprints of the keys that own the name, or that have a seat under it."""
        pairs = (each.partition(" ") for _, claim in self.seats() for each in claim.identities)
        owner, folded = self.store.accounts.find(name), fold_name(name)
        keys = {key for key, _, under in pairs if under == folded}
        return keys | (owner.fingerprints if owner else set())

    def identify(self, guest: Guest) -> None:
        """Call when a guest has a new name, account or seat code.

        The guest gets the seats of that identity, and it is added to their seats with no account.
        """
        guest.codes = list(dict.fromkeys(self._known_codes(guest) + guest.codes))
        self.presence.refresh(guest)
        for game in self.games.of(guest):
            claims = [game.seating.claims[seat] for seat in game.seats_of(guest)]
            if [claim for claim in claims if claim.follow(guest)]:
                self.games.save_seating(game)
        for room in self.rooms.of(guest):
            if room.kept[room.kept_seat(guest) or 0].follow(guest):
                room.change(room.roster)
        if (before := self._called[guest]) != guest.name:
            self._called[guest] = guest.name
            self.publish(Notice(f"{before} is now called {guest.name}."))
        self.publish(Changed())

    async def leave(self, guest: Guest, unseen_for: float = 0) -> None:
        """A turn or an invitation of the last `unseen_for` seconds is still news to them."""
        for place in self.places_of(guest):
            await place.close()
        self.presence.remove(guest)
        del self._called[guest]
        for game in self.games.waiting_for(guest):
            if game.waited < unseen_for:
                game.tell_turn(only_if_absent=True)
        for room in self.rooms.of(guest):
            seat = room.kept_seat(guest)
            if seat in room.roster.awaited and time.time() - room.opened < unseen_for:
                room.tell_invited(seat, room.host)
        if guest.account:  # a long visit keeps their games from counting as abandoned
            self.store.accounts.note_visit(guest.account, ())
        self.rooms.review()
        self.publish(Changed())

    def places_of(self, guest: Guest) -> list[GamePlace | Member]:
        places: list[GamePlace | Member] = [each for room in self.rooms for each in room.members]
        places += (cast(GamePlace, each) for game in self.games for each in game.table.places)
        return [place for place in places if place.person is guest]

    def seats(self) -> Iterator[tuple[str, Claim]]:
        """The name and the claim of each seat that is kept, in a game or a room."""
        for game in self.games:
            for seat, claim in game.seating.claims.items():
                yield game.names[seat], claim
        for room in self.rooms:
            for seat, claim in room.kept.items():
                if player := room.roster.players[seat]:
                    yield player.name, claim

    def reclaim(self, account: Account) -> None:
        """Leave a name's seats to its account alone. Those of release 1.0 are still a key's."""
        own = account_identity(account)
        for name, claim in self.seats():
            by_key = any(each.endswith(f" {fold_name(account.name)}") for each in claim.identities)
            owner = self.presence.owner(claim)
            if owner is account or (not owner and by_key and look_alike(name, account.name)):
                for guest in self.presence.holders(claim):
                    guest.disconnect(RESET)
                claim.code, claim.identities = new_code(), [own]
        for game in self.games:
            if own in game.seating.proofs():
                self.games.save_seating(game)
        self.rooms.review()

    async def redeem(self, guest: Guest, typed: str) -> HostedGame | None:
        """Give the guest the seats that are kept under a code. Returns a game among them."""
        await self._guesses.turn(guest.address)
        given, codes = bare_code(typed), (claim.code for _, claim in self.seats())
        if not (code := next((c for c in codes if compare_digest(given, bare_code(c))), None)):
            self._guesses.wrong(guest.address)
            log.warning("%s: wrong seat code from %s", guest.address, guest.name)
            raise Refusal("no seat is kept under that code; check it, and try again")
        if self.store.sanctions.covers_mark("ban", code):
            raise Refusal(BANNED)
        guest.codes = [*(each for each in guest.codes if each != code), code]
        self.identify(guest)
        games = [game for game in self.games.of(guest) if code in game.seating.proofs()]
        for game in games:
            for claim in game.seating.claims.values():
                if claim.code == code and claim.trust(guest.identity):
                    self.games.save_seating(game)
        guest.publish(Changed())
        return next(iter(games), None)

    def _known_codes(self, guest: Guest) -> list[str]:
        identities = set(guest.identities)
        codes = [claim.code for _, claim in self.seats() if claim.fits(identities)]
        codes += [code for other in self.guests if other.is_same(guest) for code in other.codes]
        return list(dict.fromkeys(codes))

    async def _rematch(self, game: HostedGame, place: GamePlace, change: bool) -> Place[Any]:
        table, guest = game.table, cast(Guest, place.person)
        asked = await self.rooms.rematch(guest, table.recording, game.seating, change, table)
        if isinstance(asked, Member) and place.claimed:
            table.publish(Notice(f"{asked.name} would like a rematch."))
        return asked
