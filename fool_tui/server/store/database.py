"""The server's SQLite file.

Reads run on the event loop, so each must be answered from an index. Writes run one at a time in a
thread, and are on disk when they return. In WAL mode, neither waits for the other.
"""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from fool_tui.storage.disk import write_whole
from fool_tui.storage.errors import FileError, show_path, too_new
from fool_tui.table.tasks import in_thread

T = TypeVar("T")
log = logging.getLogger(__name__)

DATABASE_NAME = "server.db"
SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"FOOL")
_SCHEMA = Path(__file__).with_name("schema.sql")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGED = "the server's records are damaged; please tell its owner"
_WHAT_TO_DO = "it is left as it is, and 'fool admin restore FILE' brings back a backup"


class DatabaseError(FileError):
    """A read or a write failed, and changed nothing. Only the log is given the path."""


class Database:
    def __init__(self, path: Path) -> None:
        """Make the file if there is none. Raises FileError if it can't be used."""
        self._path, self._damaged = path, False
        if not path.exists():
            _create(path)
        check(path)
        try:
            self._writer = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            for setting in "journal_mode=WAL", "synchronous=FULL", "fullfsync=1", "foreign_keys=1":
                self._writer.execute(f"PRAGMA {setting}")
            self._reader = open_to_read(path)
        except sqlite3.Error as error:
            raise FileError(f"can't use {show_path(path)}: {error}") from error
        self._thread = ThreadPoolExecutor(1, "database")

    def read(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._reader.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure("read", error) from error

    async def read_many(self, sql: str) -> list[Any]:
        """A read that is too long for the event loop."""

        def fetch() -> list[Any]:
            with contextlib.closing(open_to_read(self._path)) as db:
                return db.execute(sql).fetchall()

        try:
            return await in_thread(fetch)
        except sqlite3.Error as error:
            raise self._failure("read", error) from error

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do the work in one transaction. It goes ahead even if the caller is cancelled."""
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(self._transact, work)))

    def write_soon(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Queue a write that nobody waits for. A failure goes only to the log."""
        with contextlib.suppress(RuntimeError):  # the database is closed
            self._thread.submit(self._transact, work)

    def close(self) -> None:
        """Finish the writes that are queued."""
        self._thread.shutdown()
        # The last connection to close writes the WAL into the file, unless it is read-only.
        # So the reader closes last if the file is damaged.
        last, first = self._writer, self._reader
        for connection in (last, first) if self._damaged else (first, last):
            connection.close()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._damaged:
            raise DatabaseError(_DAMAGED)
        try:
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                return work(self._writer)
        except sqlite3.Error as error:
            raise self._failure("write", error) from error

    def _failure(self, verb: str, error: sqlite3.Error) -> DatabaseError:
        if _is_damage(error):
            self._damaged = True
            log.error("%s is damaged (%s); %s", show_path(self._path), error, _WHAT_TO_DO)
            return DatabaseError(_DAMAGED)
        log.error("can't %s %s: %s", verb, show_path(self._path), error)
        return DatabaseError(f"the server can't {verb} its records just now ({error})")


def open_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)


def check(path: Path) -> None:
    """Raise FileError unless the file is a sound database of ours. It is only read."""

    def damaged(cause: object) -> FileError:
        return FileError(f"{show_path(path)} is damaged ({cause}); {_WHAT_TO_DO}")

    if not path.stat().st_size:  # SQLite would take it for a new one, and delete its log
        raise damaged("it is empty")
    try:
        with contextlib.closing(open_to_read(path)) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise damaged("it is not a Fool's Journey database")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA_VERSION:
                raise too_new(f"{show_path(path)} has schema version", version, SCHEMA_VERSION)
            if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise damaged(verdict.splitlines()[-1])
    except sqlite3.Error as error:
        if _is_damage(error):
            raise damaged(error) from error
        raise FileError(f"can't use {show_path(path)}: {error}; is the disk full?") from error


def _create(path: Path) -> None:
    """Write it whole, so that a crash leaves either no database or a sound one."""
    if (wal := path.with_name(f"{path.name}-wal")).exists() and wal.stat().st_size:
        raise FileError(
            f"{show_path(path)} is missing, but {wal.name} is there; bring back a backup with "
            f"'fool admin restore FILE', or move {wal.name} away to start with no accounts"
        )
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.executescript(_SCHEMA.read_text(encoding="utf-8"))
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        write_whole(path, db.serialize())


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
