"""The games in play: beginning them, bringing them back after a restart, and ending them.

A game with a seats file is in play. That file is written before the game's own, and dropped only
once the result is in the database, so a crash at any moment loses no game and no result.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine import FoolError, Refusal, Setup
from fool_tui.server.folder import DamagedSeats, ServerFolder
from fool_tui.server.limits import ABANDONED_SECONDS, UNPLAYED_SECONDS
from fool_tui.server.people.guest import Guest, account_identity, new_code
from fool_tui.server.people.presence import Presence
from fool_tui.server.people.seats import Claim, ProofIndex, Seating
from fool_tui.server.store.ratings import why_unrated
from fool_tui.server.store.results import PastGame, past_game
from fool_tui.server.store.store import Store
from fool_tui.server.tables.archive import Archive, Finished
from fool_tui.server.tables.hosted_game import HostedGame, Rematch
from fool_tui.server.tables.ids import short_id
from fool_tui.storage.game_file import GameFile, new_game_path
from fool_tui.storage.records import Header
from fool_tui.table.pace import Pace
from fool_tui.table.tasks import Chores, in_thread, later, wait_at_most
from fool_tui.table.updates import (
    Appended,
    Changed,
    Notice,
    Resaved,
    Said,
    SaveFailed,
    Stopped,
    Subscriber,
    Update,
)
from fool_tui.words.phrases import sentence

log = logging.getLogger(__name__)

RETRY_SECONDS = 5  # after a save has failed
WAITS_SAVED_EVERY = 600  # seconds


@dataclass
class Games:
    folder: ServerFolder
    store: Store
    archive: Archive
    presence: Presence
    pace: Pace
    rematch: Rematch
    publish: Subscriber  # gets Changed when a game begins or ends, or someone comes or leaves

    def __post_init__(self) -> None:
        self._index: ProofIndex[HostedGame] = ProofIndex()
        self._games = self._index.proofs.keys()  # in the order in which they were first put there
        self.chores, self._closing = Chores(), asyncio.Event()
        self._saving_waits: asyncio.TimerHandle | None = None

    def __iter__(self) -> Iterator[HostedGame]:
        """The oldest first."""
        return iter(list(self._games))

    def __len__(self) -> int:
        return len(self._games)

    def find(self, id: str) -> HostedGame | None:
        return next((game for game in self._games if game.id == id), None)

    def of(self, guest: Guest) -> list[HostedGame]:
        """The guest's games: those that wait for them first, each group longest idle first."""
        known = self._index.find(self.presence.proofs(guest))
        games = [game for game in known if game.seats_of(guest)]
        return sorted(games, key=lambda one: (not one.waits_for(guest), one.last_played, one.id))

    def waiting_for(self, guest: Guest) -> list[HostedGame]:
        return [game for game in self.of(guest) if game.waits_for(guest)]

    def restore(self, paths: list[Path]) -> None:
        """Read the games of the last run. Nothing happens in one until it is given to `run`."""
        for path in paths:
            try:
                self._restore(path)
            except FoolError as error:
                log.error("a table is left out: %s", error)

    async def close(self) -> None:
        self._closing.set()
        await self.chores.finish()
        if self._saving_waits:
            self._save_waits()
        await asyncio.gather(*(game.close() for game in self._games))

    async def create(self, header: Header, seating: Seating) -> HostedGame:
        """Put a new game on disk. Seat those who are present, and then call `host`."""
        seating.rated = self._is_rated(header.setup, seating.claims)
        seating.hints &= not seating.rated
        path = new_game_path(header, self.folder.games)
        try:
            await in_thread(self.folder.write_seating, path, seating)
            game = self._new(await in_thread(GameFile.create, header, path), seating)
        except FoolError as error:
            log.error("%s", error)
            raise Refusal("the server can't save the game just now; try again soon") from None
        names = ", ".join(game.names)
        log.info("game %s: begun by %s at table %s", path.stem, names, short_id(game.id))
        return game

    async def revisit(self, game: Finished) -> HostedGame:
        """A table at which to see a game's end again, and to ask for its rematch."""
        if not (file := await self.archive.open(game)).recording.outcome:
            raise Refusal("that table was closed")
        return self._new(file, game.seating)

    def host(self, game: HostedGame) -> None:
        self._index.put(game, game.seating.proofs())
        if game.table.chat:  # that of its waiting room
            self.store.keep_chat(game.id, game.table.chat)
        self.run(game)

    def run(self, game: HostedGame) -> None:
        game.table.pace = self.pace
        game.table.listen(partial(self._hear, game))
        game.table.start()
        if not self._saving_waits:
            self._saving_waits = later(WAITS_SAVED_EVERY, self._save_waits)
        self._hear(game, Changed())

    def save_seating(self, game: HostedGame) -> None:
        """Call it whenever a claim has changed."""
        if game in self._games:
            self._index.put(game, game.seating.proofs())
        self.chores.start(self._save_seating(game))

    async def stop(self, game: HostedGame, reason: str) -> None:
        """End a game where it stands. Its file is kept."""
        game.table.log.publish(Stopped(reason))
        await self.chores.finish()

    async def discard(self, game: HostedGame) -> None:
        """Delete a game in play, which then has no result."""

        async def delete() -> None:
            await game.close()
            self.archive.delete_file(game.path, "thrown away by its player")
            await self._clear(game)

        self._index.remove(game)
        game.table.log.publish(Stopped("this game has been thrown away"))
        await asyncio.shield(self.chores.start(delete()))

    def end_abandoned(self) -> bool:
        """End the game that has been abandoned longest, and say whether there was one."""
        oldest = max(filter(self._is_abandoned, self._games), key=lambda g: g.waited, default=None)
        if oldest:
            self.end(oldest, stalled=oldest.seating.rated)
        return oldest is not None

    def _new(self, file: GameFile, seating: Seating) -> HostedGame:
        return HostedGame(file, seating, self.presence, self.rematch, self.save_seating)

    def _is_rated(self, setup: Setup, claims: dict[int, Claim]) -> bool:
        return not why_unrated(setup, list(map(self.presence.owner, claims.values())))

    def _is_abandoned(self, game: HostedGame) -> bool:
        """A slow game is not abandoned while one of its players still logs in."""
        claims = game.seating.claims.values()
        if game.table.places or any(map(self.presence.holders, claims)):
            return False
        if game.against_bots and not game.table.history.count:
            return game.waited > UNPLAYED_SECONDS
        accounts = filter(None, map(self.presence.owner, claims))
        unseen = time.time() - max((account.last_seen for account in accounts), default=0)
        return min(game.waited, unseen) > ABANDONED_SECONDS

    def _restore(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            if not path.stat().st_size:  # the server died in making it
                path.unlink()
        if not path.exists():  # the server died before it was written, or its disk isn't mounted
            log.warning("game %s: its file is missing; its seats are kept for it", path.stem)
            return
        file = GameFile.open(path)
        try:
            game = self._new(file, self._seating_of(path, file.recording.header))
            game.table.chat += self.store.chat(game.id)
            game.last_played = min(path.stat().st_mtime, time.time())
            game.waited = self.store.waited(game.id, game.table.history.count)
        except FoolError:
            file.close()
            raise
        self._index.put(game, game.seating.proofs())

    def _seating_of(self, path: Path, header: Header) -> Seating:
        """If it is damaged, each seat goes to whoever owned its name when the game began."""
        try:
            return self.folder.read_seating(path)
        except DamagedSeats as error:
            people = [seat for seat, player in enumerate(header.setup.players) if not player.bot]
            claims = {seat: Claim(new_code()) for seat in people}
            for seat, claim in claims.items():
                owner = self.store.accounts.find(header.setup.names[seat])
                if owner and owner.created <= header.started:
                    claim.trust(account_identity(owner))
            # Nothing says any more whether others were allowed to see it.
            seating = Seating(claims, rated=self._is_rated(header.setup, claims), private=True)
            fate = self.folder.replace_seating(path, seating)
            log.error("%s. The game goes on for those who own their names; %s", error, fate)
            return seating

    def _hear(self, game: HostedGame, update: Update) -> None:
        if isinstance(update, SaveFailed):
            log.error("%s", update.text)
            later(RETRY_SECONDS, game.table.retry)
        elif isinstance(update, Resaved):
            log.warning("%s", update.text)
            self.save_seating(game)
        elif game not in self._games:
            return
        elif isinstance(update, Said):
            self.store.keep_chat(game.id, game.table.chat)
        elif game.table.stopped or not game.table.question:
            self.end(game)
        elif not isinstance(update, Appended):
            if game.losses_kept != (resigned := len(game.table.recording.resigned)):
                game.losses_kept = resigned
                self.chores.start(self._keep_losses(game))
            self.publish(Changed())

    async def _keep_losses(self, game: HostedGame) -> None:
        """Count a resignation while the others play on. If that fails, the game's end counts it."""
        if result := self._past_game(game, gone=set()):
            with contextlib.suppress(FoolError):
                await self.store.results.record(result._replace(by=None))

    def end(self, game: HostedGame, stalled: bool = False) -> None:
        """With `stalled`, the player whom the game waits for has left it."""
        result = game.table.recording.result
        log.info("game %s: %s", game.path.stem, result.ending if result.outcome else "closed")
        self._index.remove(game)
        finished = Finished.of(game.table.recording, game.path, game.last_played, game.seating)
        self.archive.add(finished)
        gone = game.seating.claims.keys() - game.table.people
        if stalled and game.asked is not None and game.table.win_offered is None:
            gone.add(game.asked)
        past = self._past_game(game, gone)
        game.seating.rated = bool(past and past.rated)  # not if a player only backed out
        self.chores.start(self._put_away(game, finished, past, game.at_table))
        self.publish(Changed())

    def _past_game(self, game: HostedGame, gone: set[int]) -> PastGame | None:
        table, claims = game.table, game.seating.claims
        owners = {seat: self.presence.owner(claim) for seat, claim in claims.items()}
        accounts = {seat: account.id for seat, account in owners.items() if account}
        # Two names may have come to share a key since the game began.
        rated = game.seating.rated and self._is_rated(table.history.setup, claims)
        return past_game(table.recording.result, accounts, int(game.last_played), rated, gone)

    async def _put_away(
        self, game: HostedGame, finished: Finished, result: PastGame | None, seen: frozenset[int]
    ) -> None:
        await game.close()
        while True:
            with contextlib.suppress(FoolError):  # it is in the log
                await self.archive.keep(finished)
                if result:
                    await self.store.results.record(result, seen)
                break
            if self._closing.is_set():
                return  # the seats file stays, so the next start tries again
            await wait_at_most(RETRY_SECONDS, self._closing.wait())
        if result and result.rated:
            self._tell_ratings(game)
        await self._clear(game)
        for seat, claim in game.seating.claims.items():
            game.tell_elsewhere(seat, news := _last_news(game, seat, result))
            if seat not in seen:
                game.tell_absent(claim, news, lambda: True)

    async def _clear(self, game: HostedGame) -> None:
        self.store.drop_chat(game.id)
        await in_thread(self.folder.drop_seating, game.seats_path)
        self.presence.touch(game.seating.claims.values())
        self.publish(Changed())

    def _tell_ratings(self, game: HostedGame) -> None:
        with contextlib.suppress(FoolError):
            result = self.store.results.find(game.id)
            parts = [p for p in result.players if p.change is not None] if result else []
            if news := ", ".join(f"{p.name} {p.rating} ({p.change:+})" for p in parts):
                game.table.publish(Notice(f"Ratings: {news}."))

    async def _save_seating(self, game: HostedGame) -> None:
        """Write the seats file. If the game was saved under a new name, drop the old one."""
        before, game.seats_path = game.seats_path, game.path
        try:
            await in_thread(self.folder.write_seating, game.path, game.seating)
            if before != game.path:
                self.folder.drop_seating(before)
        except FoolError as error:
            log.error("%s", error)

    def _save_waits(self) -> None:
        """Store how long each game has waited. A crash only gives its players more time."""
        if self._saving_waits:
            self._saving_waits.cancel()
        again = self._games and not self._closing.is_set()
        self._saving_waits = later(WAITS_SAVED_EVERY, self._save_waits) if again else None
        self.store.keep_waits((g.id, g.table.history.count, g.waited) for g in self._games)


def _last_news(game: HostedGame, seat: int, result: PastGame | None) -> str:
    if result and (verb := result.players[seat].verb):
        return f"You {verb} {game.title(seat)}."
    fate = "is over" if game.table.recording.outcome else "was closed"
    return f"{sentence(game.title(seat))} {fate}."
