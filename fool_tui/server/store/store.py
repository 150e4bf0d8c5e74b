"""All that the server keeps in its database."""

import contextlib
import sqlite3
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from fool_tui.server.store.accounts import Accounts
from fool_tui.server.store.database import DATABASE_NAME, Database
from fool_tui.server.store.ladder import Results
from fool_tui.server.store.sanctions import Sanctions
from fool_tui.table.updates import Said


class Waits:
    """How long each game has waited for an answer. The time that the server is down isn't in it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, game: str, events: int) -> float:
        sql = "SELECT seconds FROM waits WHERE game = ? AND events = ?"
        return next((seconds for (seconds,) in self._database.read(sql, game, events)), 0.0)

    def keep(self, waits: Mapping[str, tuple[int, float]]) -> None:
        """Replace them all, in the background. Each is a count of events, and seconds."""
        rows = [(game, *wait) for game, wait in waits.items()]

        def replace(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM waits")
            db.executemany("INSERT INTO waits VALUES (?, ?, ?)", rows)

        self._database.write_soon(replace)


class Chats:
    """What was said at each game in play. It stays out of the game's file, which is for sharing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, game: str) -> list[Said]:
        for (lines,) in self._database.read("SELECT lines FROM chats WHERE game = ?", game):
            with contextlib.suppress(msgspec.DecodeError):  # no reason to hold up a game
                return msgspec.json.decode(lines, type=list[Said])
        return []

    def keep(self, game: str, chat: Iterable[Said]) -> None:
        row = game, msgspec.json.encode(list(chat)).decode()
        self._database.write_soon(lambda db: db.execute("REPLACE INTO chats VALUES (?, ?)", row))

    def drop(self, game: str) -> None:
        self._database.write_soon(lambda db: db.execute("DELETE FROM chats WHERE game = ?", [game]))


class Store:
    def __init__(self, folder: Path) -> None:
        """Raises FileError if the database can't be used."""
        self.database = Database(folder / DATABASE_NAME)
        self.accounts = Accounts(self.database)
        self.results = Results(self.database)
        self.sanctions = Sanctions(self.database, self.accounts)
        self.waits = Waits(self.database)
        self.chats = Chats(self.database)

    def close(self) -> None:
        self.database.close()
