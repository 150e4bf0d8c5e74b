"""All that the server keeps in its database."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from fool_tui.server.store.accounts import Accounts
from fool_tui.server.store.database import DATABASE_NAME, Database
from fool_tui.server.store.ladder import Results
from fool_tui.server.store.sanctions import Sanctions
from fool_tui.table.updates import Said


class Store:
    def __init__(self, folder: Path) -> None:
        """Raises FileError if the database can't be used."""
        self.folder, self.database = folder, Database(folder / DATABASE_NAME)
        self.accounts = Accounts(self.database)
        self.results = Results(self.database)
        self.sanctions = Sanctions(self.database)

    def waited(self, game: str, events: int) -> float:
        """How long a game has waited for an answer, without the time that the server was down."""
        sql = "SELECT seconds FROM waits WHERE game = ? AND events = ?"
        return next((seconds for (seconds,) in self.database.read(sql, game, events)), 0.0)

    def keep_waits(self, waits: Iterable[tuple[str, int, float]]) -> None:
        """Replace them all. Each is a game, its count of events, and seconds."""
        inserts = (("INSERT INTO waits VALUES (?, ?, ?)", *wait) for wait in waits)
        self.database.write_soon(("DELETE FROM waits",), *inserts)

    def chat(self, game: str) -> list[Said]:
        """What was said at a game in play. It stays out of the game's file, which is to share."""
        for (lines,) in self.database.read("SELECT lines FROM chats WHERE game = ?", game):
            with contextlib.suppress(msgspec.DecodeError):  # no reason to hold up a game
                return msgspec.json.decode(lines, type=list[Said])
        return []

    def keep_chat(self, game: str, chat: Iterable[Said]) -> None:
        lines = msgspec.json.encode(list(chat)).decode()
        self.database.write_soon(("REPLACE INTO chats VALUES (?, ?)", game, lines))

    def drop_chat(self, game: str) -> None:
        self.database.write_soon(("DELETE FROM chats WHERE game = ?", game))

    def close(self) -> None:
        self.database.close()
