"""The games that are over, kept for replays and rematches.

A game between people is never deleted. Games against bots make way, their own player's first.
"""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from engine import FoolError, Refusal
from fool_tui.server.people.guest import account_identity, new_code
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.server.store.store import Store
from fool_tui.storage.errors import os_reason, show_path
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Daily
from fool_tui.table.tasks import in_thread

T = TypeVar("T")
log = logging.getLogger(__name__)


async def read_for_guest(read: Callable[..., T], *args: object) -> T:
    """Read a game's file in a thread. A failure is logged, and the guest isn't shown the path."""
    try:
        return await in_thread(read, *args)
    except FoolError as error:
        log.error("%s", error)
        raise Refusal("the server can't read that game any more") from None


class Finished(msgspec.Struct, dict=True, eq=False):
    id: str
    file: str  # its name in the server's folder of games
    ended: int
    players: tuple[str, ...]
    people: int  # how many of them were no bots
    free_will: bool
    turns: int
    ending: str
    winner: str | None
    seating: Seating
    daily: Daily | None = None  # a try that the server closed is no try

    @classmethod
    def of(cls, recording: Recording, path: Path, ended: float, seating: Seating) -> "Finished":
        result = recording.result
        return cls(
            result.id,
            path.name,
            int(ended),
            recording.header.setup.names,
            sum(not seat.bot for seat in result.seats),
            result.free_will,
            result.turns,
            result.ending if result.outcome else "closed",
            result.winner if result.credited else None,
            seating,
            recording.header.daily if result.outcome else None,
        )

    @cached_property
    def proofs(self) -> frozenset[str]:
        return self.seating.proofs()

    @cached_property
    def payer(self) -> str:
        """Whom a game against bots is charged to: an account, or else an address."""
        accounts = (claim.account for claim in self.seating.claims.values())
        return next(filter(None, accounts), self.seating.address)


class Archive:
    def __init__(self, folder: Path, store: Store, limit: int) -> None:
        """`limit` is the number of games against bots that are kept."""
        self.games: list[Finished] = []  # newest first
        self.loaded = asyncio.Event()  # set once the games of earlier runs are in
        self._folder, self._store, self._limit = folder, store, limit

    def path_of(self, game: Finished) -> Path:
        return self._folder / game.file

    async def open(self, game: Finished) -> GameFile:
        """Its file, which is read and closed. Raises Refusal."""
        file = await read_for_guest(GameFile.read_only, self.path_of(game))
        file.close()
        return file

    async def load(self, paths: Iterable[Path]) -> None:
        """Take in the games of earlier runs. One that can't be read is left as it is."""
        try:
            rows = await self._store.database.read_many("SELECT game FROM archive")
            stored = (msgspec.json.decode(row, type=Finished) for (row,) in rows)
            known = {game.file: game for game in stored}
            earlier = [known.get(path.name) or await self._take_in(path) for path in paths]
            self.games += sorted(filter(None, earlier), key=lambda game: -game.ended)
            self._trim(None)
        except (FoolError, msgspec.DecodeError) as error:  # so nobody sees a private game
            log.error("finished games are left out: %s", error)
        self.loaded.set()

    def add(self, game: Finished) -> None:
        """List a game at once. It must then be kept."""
        self.games.insert(0, game)
        self._trim(game.payer)

    async def keep(self, game: Finished) -> None:
        """Raises FoolError."""
        row = game.file, msgspec.json.encode(game).decode()
        await self._store.database.write(("REPLACE INTO archive VALUES (?, ?)", *row))

    async def _take_in(self, path: Path) -> Finished | None:
        """A game that an earlier release put away. Its result says whose seats they were."""
        try:
            recording = await in_thread(read_game, path)
        except FoolError as error:
            log.error("%s", error)
            return None
        result, accounts = self._store.results.find(recording.header.id), self._store.accounts
        owners = [accounts.get(part.account) for part in result.players] if result else []
        claims = {s: Claim(new_code(), [account_identity(o)]) for s, o in enumerate(owners) if o}
        ended = result.ended if result else recording.header.started
        game = Finished.of(
            recording, path, ended, Seating(claims, rated=bool(result and result.rated))
        )
        game.seating.hints = game.people == 1  # as in a quick game
        with contextlib.suppress(FoolError):  # it is read again at the next start
            await self.keep(game)
        return game

    def _trim(self, payer: str | None) -> None:
        """The payer's own games go first, and then those of whoever has the most."""
        spare = [game for game in reversed(self.games) if game.people < 2]
        counts = Counter(game.payer for game in spare)
        while len(spare) > self._limit:
            own = [game for game in spare if game.payer == payer][:-1]
            own.sort(key=lambda game: game.daily is not None)  # a streak hangs on these
            game = own[0] if own else max(spare, key=lambda game: counts[game.payer])
            spare.remove(game)
            counts[game.payer] -= 1
            self.games.remove(game)
            self.delete_file(self.path_of(game), "deleted, as there are too many against bots")

    def delete_file(self, path: Path, why: str) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            log.error("can't delete %s: %s", show_path(path), os_reason(error))
            return
        log.info("game %s: %s", path.stem, why)
        self._store.database.write_soon(("DELETE FROM archive WHERE file = ?", path.name))
