"""The games that are over, kept for replay."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine import FoolError, Refusal
from fool_tui.storage.errors import os_reason, show_path
from fool_tui.storage.recording import Recording, read_game
from fool_tui.table.tasks import in_thread

log = logging.getLogger(__name__)


class PastGame(NamedTuple):
    path: Path
    names: tuple[str, ...]
    winner: str | None  # None if it was abandoned
    turns: int

    @classmethod
    def of(cls, path: Path, recording: Recording) -> "PastGame":
        state = recording.history.state
        winner = None if state.winner is None else state.setup.names[state.winner]
        return cls(path, state.setup.names, winner, state.turn_number)

    async def read(self) -> Recording:
        try:
            return await in_thread(read_game, self.path)
        except FoolError as error:
            log.error("%s", error)
            raise Refusal("the server can't read that game any more") from None


class Archive:
    """Newest first. Beyond the limit, the oldest are deleted."""

    def __init__(self, limit: int) -> None:
        self.games: list[PastGame] = []
        self._limit = limit

    async def load(self, paths: Iterable[Path]) -> None:
        """Take in earlier games, newest first. One that can't be read is left as it is."""
        for path in paths:
            try:
                self.games.append(PastGame.of(path, await in_thread(read_game, path)))
            except FoolError as error:
                log.error("%s", error)
        self._trim()

    def add(self, game: PastGame) -> None:
        self.games.insert(0, game)
        self._trim()

    def _trim(self) -> None:
        while len(self.games) > self._limit:
            path = self.games.pop().path
            try:
                path.unlink(missing_ok=True)
                log.info("game %s: deleted, as the oldest of too many", path.stem)
            except OSError as error:
                log.error("can't delete %s: %s", show_path(path), os_reason(error))
