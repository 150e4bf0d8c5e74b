"""Who is here, and the tables: gathering, in play and over."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast
from weakref import WeakKeyDictionary

from engine import FoolError, Refusal
from engine.text import fold_name
from fool_tui.server.archive import Archive
from fool_tui.server.extras import Extras
from fool_tui.server.folder import Claim, Seating, ServerFolder
from fool_tui.server.games import HostedGame
from fool_tui.server.guest import Guest, same_code
from fool_tui.server.limits import ABANDONED_SECONDS, MAX_SEATS, RETRY_SECONDS, Limits, Throttle
from fool_tui.server.names import Names
from fool_tui.server.store import Store
from fool_tui.storage.game_file import GameFile, new_game_path
from fool_tui.storage.library import summarise
from fool_tui.storage.saves import saved_games
from fool_tui.table.actions import Controls
from fool_tui.table.chat import new_chat
from fool_tui.table.pace import Pace
from fool_tui.table.place import Place
from fool_tui.table.room import Member, Room
from fool_tui.table.roster import Roster
from fool_tui.table.tasks import in_thread, spawn
from fool_tui.table.updates import (
    Appended,
    Changed,
    Notice,
    Publisher,
    Resaved,
    Said,
    SaveFailed,
    Stopped,
    Subscriber,
    Update,
)

log = logging.getLogger(__name__)


class Lobby(Publisher):
    """Publishes Changed and Said. Methods raise FoolError, in words that are fit for a guest."""

    def __init__(self, folder: ServerFolder, limits: Limits, pace: Pace) -> None:
        super().__init__()
        self.guests: list[Guest] = []
        self.rooms: list[Room] = []
        self.games: list[HostedGame] = []
        self.archive = Archive(limits.max_games)
        self.chat = new_chat()
        self.store = Store(folder.path)
        self.names = Names(self.store, limits, self.guests, self.identify)
        self.extras = Extras(folder.path)
        self._folder, self._limits, self._pace = folder, limits, pace
        self._guesses = Throttle()
        self._rematches: WeakKeyDictionary[HostedGame, Room] = WeakKeyDictionary()
        self._kept: WeakKeyDictionary[Room, dict[int, Claim]] = WeakKeyDictionary()
        self._begun: WeakKeyDictionary[Room, HostedGame] = WeakKeyDictionary()
        self._chores: set[asyncio.Task[None]] = set()
        self._loading: asyncio.Task[None] | None = None

    def open(self) -> None:
        """Bring back the tables of the last run. Older games follow in the background."""
        in_play = self._folder.games_in_play()
        past = [path for path in saved_games(self._folder.games) if path not in in_play]
        for path in in_play:
            try:
                self._restore(path)
            except FoolError as error:
                log.error("a table is left out: %s", error)
        self._loading = spawn(self._load_archive(past))

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
        await asyncio.gather(*self._chores)
        await asyncio.gather(*(game.table.close() for game in self.games))
        self.store.close()

    def arrive(self, guest: Guest) -> None:
        """Someone who has been through `names.log_in`."""
        if not guest.account:
            guest.name = self.names.free_name(guest)
        self.recognise(guest)
        self.guests.append(guest)
        self.publish(Changed())

    def recognise(self, guest: Guest) -> None:
        """Give a guest their seats, though they may not be staying."""
        guest.codes = self._known_codes(guest) or guest.codes

    def keys_for(self, name: str) -> set[str]:
        """The fingerprints of the keys that own the name, or that have a seat under it."""
        claims = (claim for game in self.games for claim in game.seating.claims.values())
        pairs = (identity.partition(" ") for claim in claims for identity in claim.identities)
        owner, folded = self.store.accounts.find(name), fold_name(name)
        keys = {key for key, _, under in pairs if under == folded}
        return keys | (owner.fingerprints if owner else set())

    async def close_table(self, game: HostedGame) -> None:
        game.table.publish(Stopped("The server's owner has closed this table."))
        self._retire(game)
        self.publish(Changed())

    def identify(self, guest: Guest) -> None:
        """A guest has a new name or account. Its seats are theirs, and theirs are its."""
        guest.codes = list(dict.fromkeys(self._known_codes(guest) + guest.codes))
        for game in self.games_of(guest):
            for seat in game.seats_of(guest):
                if game.seating.claims[seat].trust(guest.identity):
                    self._start(self._save_seating(game))
        self.publish(Changed())

    def _known_codes(self, guest: Guest) -> list[str]:
        identities = set(guest.identities)
        claims = (claim for game in self.games for claim in game.seating.claims.values())
        codes = [claim.code for claim in claims if identities.intersection(claim.identities)]
        codes += [code for other in self.guests if other.is_same(guest) for code in other.codes]
        return list(dict.fromkeys(codes))

    async def leave(self, guest: Guest) -> None:
        for place in self.places_of(guest):
            await place.close()
        self.guests.remove(guest)
        self.publish(Changed())

    def places_of(self, guest: Guest) -> list[Place | Member]:
        members = [member for room in self.rooms for member in room.members]
        places = [p for game in self.games for p in game.table.places if isinstance(p, Place)]
        everywhere: list[Place | Member] = [*members, *places]
        return [each for each in everywhere if each.person is guest]

    def say(self, guest: Guest, text: str) -> None:
        said = guest.says(text, guest.name)
        self.chat.append(said)
        self.publish(said)

    def games_of(self, guest: Guest) -> list[HostedGame]:
        """Where the guest has a seat, the latest first."""
        games = [game for game in self.games if game.seats_of(guest)]
        return sorted(games, key=lambda game: game.last_visited, reverse=True)

    def open_table(self, guest: Guest) -> Member:
        self._check_seats(guest)
        return self.enter(self._open_room(Roster()), guest, sit=True)

    def enter(self, room: Room, guest: Guest, sit: bool) -> Member:
        if room not in self.rooms:
            raise Refusal("that table is no longer open")
        kept = self.kept_seat(room, guest) if sit else None
        if sit and kept is None:
            self._check_seats(guest)
            if room.roster.is_full:
                raise Refusal("that table is full; you can watch it")
            if any(_guest(member).code == guest.code for member in room.seats()):
                raise Refusal("you sit at that table already, on another connection")
        member = Member(room, guest, sit, kept)
        member.invitation = [("Friends", "choose this table in the lobby")]
        room.begin_if_ready()
        return member

    def kept_seat(self, room: Room, guest: Guest) -> int | None:
        """The seat that awaits this guest in a rematch's room."""
        claims = self._kept.get(room, {}).items()
        mine = (s for s, c in claims if c.code in guest.codes or guest.identity in c.identities)
        return next((seat for seat in mine if seat in room.roster.awaited), None)

    def _open_room(self, roster: Roster) -> Room:
        if len(self.games) + len(self.rooms) >= self._limits.max_tables:
            self._make_room()
        room = Room(roster, lambda room: self._start(self._launch(room)))
        self.rooms.append(room)
        _alone(room.subscribe, lambda _: self._review())
        return room

    async def _rematch(self, game: HostedGame, place: Place, change: bool) -> Controls:
        """Whoever asks first opens the room, and the rest join it."""
        guest, room = cast(Guest, place.person), self._rematches.get(game)
        if room and (begun := self._begun.get(room)):
            return begun.place_for(guest)
        if room is None or room not in self.rooms:
            if not place.claimed:
                raise Refusal("only the players can ask for a rematch")
            roster = replace(Roster.rematch(place.recording).awaiting_people(), hints=place.hints)
            room = self._rematches[game] = self._open_room(roster)
            seats = len(roster.seated)
            self._kept[room] = {(s - 1) % seats: c for s, c in game.seating.claims.items()}
            room.chat += game.table.chat
            room.eager = True
        room.eager &= not (change and bool(place.claimed))
        member = self.enter(room, guest, sit=bool(place.claimed))
        if place.claimed:
            game.table.publish(Notice(f"{member.name} would like a rematch."))
        return member

    async def redeem(self, guest: Guest, typed: str) -> HostedGame:
        """Give the guest the seats that are kept under a code, and return the latest table."""
        await self._guesses.turn(guest.address)
        found = [
            (game, claim)
            for game in self.games
            for seat, claim in game.seating.claims.items()
            if same_code(typed, claim.code)
            and seat in game.table.people | game.table.recording.standing_in
        ]
        if not found:
            self._guesses.wrong(guest.address)
            log.warning("%s: wrong seat code from %s", guest.address, guest.name)
            raise Refusal("no seat is kept under that code; check it, and try again")
        guest.codes = [
            *(code for code in guest.codes if code != found[0][1].code),
            found[0][1].code,
        ]
        for game, claim in found:
            if claim.trust(guest.identity):
                self._start(self._save_seating(game))
        return max((game for game, _ in found), key=lambda game: game.last_visited)

    def _check_seats(self, guest: Guest) -> None:
        if len(self.games_of(guest)) >= MAX_SEATS:
            raise Refusal(f"you have seats in {MAX_SEATS} games; finish one of them first")

    def _make_room(self) -> None:
        empty = [game for game in self.games if not game.table.places]
        oldest = min(empty, key=lambda game: game.last_visited, default=None)
        if oldest is None or time.time() - oldest.last_visited < ABANDONED_SECONDS:
            raise Refusal("every table of this server is in use; join one, or try later")
        self._retire(oldest)

    def _restore(self, path: Path) -> None:
        if not path.exists():  # the server died between writing the seats and the game
            self._folder.drop_seating(path)
            return
        seating = self._folder.read_seating(path)
        game = HostedGame(GameFile.open(path), seating)
        game.last_visited = path.stat().st_mtime
        self._host(game)

    def _host(self, game: HostedGame) -> None:
        game.table.pace, game.rematch = self._pace, partial(self._rematch, game)
        _alone(game.table.subscribe, partial(self._hear, game))
        game.table.start()
        self.games.append(game)
        self._review()

    def _hear(self, game: HostedGame, update: Update) -> None:
        if isinstance(update, SaveFailed):
            log.error("%s", update.text)
            asyncio.get_running_loop().call_later(RETRY_SECONDS, game.table.retry)
        elif isinstance(update, Resaved):
            log.warning("%s", update.text)
            self._start(self._save_seating(game))
        elif not isinstance(update, Said | Appended) or not game.table.question:
            game.last_visited = time.time()
            self._review()

    async def _launch(self, room: Room) -> None:
        header, seating = room.roster.header(), Seating({}, room.roster.hints)
        for member, seat in room.seats().items():
            seating.claims[seat] = Claim(_guest(member).code)
            seating.claims[seat].trust(_guest(member).identity)
        path = new_game_path(header, self._folder.games)
        try:
            await in_thread(self._folder.write_seating, path, seating)
            game = HostedGame(await in_thread(GameFile.create, header, path), seating)
        except FoolError as error:
            log.error("%s", error)
            room.failed("The server can't save the game just now. Try again soon.")
            return
        log.info("game %s: begun by %s", path.stem, ", ".join(header.setup.names))
        game.table.chat += room.chat
        game.rematch, self._begun[room] = partial(self._rematch, game), game
        self.rooms.remove(room)
        room.began(lambda member: game.place_for(_guest(member)))
        self._host(game)

    def _review(self) -> None:
        """Clear away what is empty or over, and tell the guests."""
        for room in [room for room in self.rooms if not room.opener and not room.beginning]:
            self.rooms.remove(room)
            room.tell(Stopped("Everybody has left this table."))
        for game in list(self.games):
            if game.table.stopped or not game.table.question:
                self._retire(game)
        self.publish(Changed())

    def _retire(self, game: HostedGame) -> None:
        past = summarise(game.path)
        log.info("game %s: %s", game.path.stem, f"{past.winner} won" if past.winner else "closed")
        self.games.remove(game)
        self.archive.add(past)
        self._folder.drop_seating(game.seats_path)
        self._start(game.table.close())

    async def _save_seating(self, game: HostedGame) -> None:
        """A game that was saved again has a new name, and its seats must follow it."""
        before, game.seats_path = game.seats_path, game.path
        try:
            await in_thread(self._folder.write_seating, game.path, game.seating)
            if before != game.path:
                self._folder.drop_seating(before)
        except FoolError as error:
            log.error("%s", error)

    async def _load_archive(self, paths: list[Path]) -> None:
        await self.archive.load(paths)
        self.publish(Changed())

    def _start(self, chore: Coroutine[Any, Any, None]) -> None:
        task = spawn(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)


def _guest(member: Member) -> Guest:
    return cast(Guest, member.person)


def _alone(subscribe: Callable[[Subscriber], None], subscriber: Subscriber) -> None:
    """Subscribe in an empty context, which keeps no guest's app alive."""
    contextvars.Context().run(subscribe, subscriber)
