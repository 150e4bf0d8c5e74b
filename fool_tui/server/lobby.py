"""Who is here, and the tables: gathering, in play and over."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from engine import FoolError, Refusal, Setup
from fool_tui.server.archive import Archive, PastGame
from fool_tui.server.folder import Seating, ServerFolder
from fool_tui.server.gathering import Gathering, RoomView
from fool_tui.server.guest import Guest, same_code, unique_name
from fool_tui.server.hosted import NOT_SAVED, HostedTable
from fool_tui.server.limits import ABANDONED_SECONDS, MAX_SEATS, Limits, Throttle
from fool_tui.server.relay import Relay, in_thread, remember, spawn
from fool_tui.storage.game_file import GameFile, new_game_path
from fool_tui.storage.records import Header
from fool_tui.storage.saves import saved_games
from fool_tui.table.pace import Pace
from fool_tui.table.updates import Changed, Said, Stopped

log = logging.getLogger(__name__)


class Lobby(Relay):
    """Publishes Changed and Said. Methods raise FoolError, in words that are fit for a guest."""

    def __init__(self, folder: ServerFolder, limits: Limits, pace: Pace) -> None:
        super().__init__()
        self.guests: list[Guest] = []
        self.gatherings: list[Gathering] = []
        self.tables: list[HostedTable] = []
        self.archive = Archive(limits.max_games)
        self.chat: list[Said] = []
        self._folder, self._limits, self._pace = folder, limits, pace
        self._guesses = Throttle()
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
        await asyncio.gather(*(table.close() for table in self.tables))

    def arrive(self, guest: Guest) -> None:
        """A known key brings back its codes; a name that a stranger has gets a number."""
        same = [g for g in self.guests if guest.identity and g.identity == guest.identity]
        claims = (claim for table in self.tables for claim in table.seating.claims.values())
        codes = [claim.code for claim in claims if guest.identity in claim.identities]
        codes += [code for other in same for code in other.codes]
        guest.codes = list(dict.fromkeys(codes)) or guest.codes
        guest.name = unique_name(guest.name, (g.name for g in self.guests if g not in same))
        self.guests.append(guest)
        self.publish(Changed())

    async def leave(self, guest: Guest) -> None:
        for place in list(guest.places):
            await place.close()
        self.guests.remove(guest)
        self.publish(Changed())

    def say(self, guest: Guest, text: str) -> None:
        said = guest.says(text)
        remember(self.chat, said)
        self.publish(said)

    def tables_of(self, guest: Guest) -> list[HostedTable]:
        """Where the guest has a seat, the latest first."""
        tables = [table for table in self.tables if table.seats_of(guest)]
        return sorted(tables, key=lambda table: table.last_visited, reverse=True)

    def open_table(self, guest: Guest) -> RoomView:
        self._check_seats(guest)
        if len(self.tables) + len(self.gatherings) >= self._limits.max_tables:
            self._make_room()
        gathering = Gathering(lambda *game: self._start(self._launch(*game)))
        gathering.subscribe(lambda _: self._review())
        self.gatherings.append(gathering)
        return gathering.enter(guest, sit=True)

    def enter(self, gathering: Gathering, guest: Guest, sit: bool) -> RoomView:
        if gathering not in self.gatherings:
            raise Refusal("that table is no longer open")
        if sit:
            self._check_seats(guest)
        return gathering.enter(guest, sit)

    async def redeem(self, guest: Guest, typed: str) -> HostedTable:
        """Give the guest the seats that are kept under a code, and return the latest table."""
        await self._guesses.turn(guest.address)
        found = [
            (table, claim)
            for table in self.tables
            for seat, claim in table.seating.claims.items()
            if same_code(typed, claim.code) and seat in table.seats
        ]
        if not found:
            self._guesses.wrong(guest.address)
            log.warning("%s: wrong seat code from %s", guest.address, guest.name)
            raise Refusal("no seat is kept under that code; check it, and try again")
        guest.codes = [
            *(code for code in guest.codes if code != found[0][1].code),
            found[0][1].code,
        ]
        for table, claim in found:
            if claim.trust(guest.identity):
                self._start(self._save_seating(table))
        return max((table for table, _ in found), key=lambda table: table.last_visited)

    def _check_seats(self, guest: Guest) -> None:
        if len(self.tables_of(guest)) >= MAX_SEATS:
            raise Refusal(f"you have seats in {MAX_SEATS} games; finish one of them first")

    def _make_room(self) -> None:
        empty = [table for table in self.tables if not table.views]
        oldest = min(empty, key=lambda table: table.last_visited, default=None)
        if oldest is None or time.time() - oldest.last_visited < ABANDONED_SECONDS:
            raise Refusal("every table of this server is in use; join one, or try later")
        self._retire(oldest)

    def _restore(self, path: Path) -> None:
        if not path.exists():  # the server died between writing the seats and the game
            self._folder.drop_seating(path)
            return
        seating = self._folder.read_seating(path)
        table = HostedTable(GameFile.open(path), seating)
        table.last_visited = path.stat().st_mtime
        self._host(table)

    def _host(self, table: HostedTable) -> None:
        table.pace = self._pace
        table.subscribe(lambda _: self._review())
        table.start()
        self.tables.append(table)
        self._review()

    async def _launch(self, gathering: Gathering, setup: Setup, seating: Seating) -> None:
        header = Header(setup)
        path = new_game_path(header, self._folder.games)
        try:
            await in_thread(self._folder.write_seating, path, seating)
            table = HostedTable(await in_thread(GameFile.create, header, path), seating)
        except FoolError as error:
            log.error("%s", error)
            gathering.failed(NOT_SAVED)
            return
        log.info("game %s: begun by %s", path.stem, ", ".join(setup.names))
        gathering.began(table)
        self.gatherings.remove(gathering)
        self._host(table)

    def _review(self) -> None:
        """Clear away what is empty or over, and tell the guests."""
        for gathering in [g for g in self.gatherings if not g.opener and not g.beginning]:
            self.gatherings.remove(gathering)
            gathering.tell(Stopped("Everybody has left this table."))
        for table in [t for t in self.tables if t.stopped or not t.history.state.question]:
            self._retire(table)
        self.publish(Changed())

    def _retire(self, table: HostedTable) -> None:
        game = PastGame.of(table.file.path, table.file.recording)
        log.info("game %s: %s", game.path.stem, f"{game.winner} won" if game.winner else "closed")
        self.tables.remove(table)
        self.archive.add(game)
        self._folder.drop_seating(game.path)
        self._start(table.close())

    async def _save_seating(self, table: HostedTable) -> None:
        try:
            await in_thread(self._folder.write_seating, table.file.path, table.seating)
        except FoolError as error:
            log.error("%s", error)

    async def _load_archive(self, paths: list[Path]) -> None:
        await self.archive.load(paths)
        self.publish(Changed())

    def _start(self, chore: Coroutine[Any, Any, None]) -> None:
        task = spawn(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
