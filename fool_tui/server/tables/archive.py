"""The games that are over, kept for replay."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from engine import FoolError, Refusal
from fool_tui.library.summary import Summary, summarise
from fool_tui.storage.errors import os_reason, show_path
from fool_tui.table.tasks import in_thread

T = TypeVar("T")
log = logging.getLogger(__name__)


async def read_for_guest(read: Callable[[Path], T], path: Path) -> T:
    """Read a game's file in a thread. A failure is logged, and the guest isn't shown the path."""
    try:
        return await in_thread(read, path)
    except FoolError as error:
        log.error("%s", error)
        raise Refusal("the server can't read that game any more") from None


class Archive:
    """Newest first. Beyond the limit, the oldest are deleted."""

    def __init__(self, limit: int) -> None:
        self.games: list[Summary] = []
        self.loaded = asyncio.Event()  # set once the games of earlier runs are in
        self._limit = limit

    async def load(self, paths: Iterable[Path]) -> None:
        """Take in earlier games, newest first. One that can't be read is left as it is."""
        for path in paths:
            if (game := await in_thread(summarise, path)).readable:
                self.games.append(game)
            else:
                log.error("%s: %s", show_path(path), game.problem)
        self._trim()
        self.loaded.set()

    def find(self, id: str) -> Summary | None:
        return next((game for game in self.games if game.id == id), None)

    def add(self, game: Summary) -> None:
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
