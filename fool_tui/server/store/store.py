"""All that the server keeps in its database."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from fool_tui.server.store.accounts import Accounts
from fool_tui.server.store.database import DATABASE_NAME, Database
from fool_tui.server.store.ladder import Results
from fool_tui.server.store.sanctions import Sanctions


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


class Store:
    def __init__(self, folder: Path) -> None:
        """Raises FileError if the database can't be used."""
        self.database = Database(folder / DATABASE_NAME)
        self.accounts = Accounts(self.database)
        self.results = Results(self.database)
        self.sanctions = Sanctions(self.database, self.accounts)
        self.waits = Waits(self.database)

    def close(self) -> None:
        self.database.close()
