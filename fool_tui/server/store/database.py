"""The server's SQLite file.

Reads run on the event loop, so each must be answered from an index. Writes run one at a time in a
thread, and are on disk when they return. The journal is a rollback journal, which holds nothing
that is committed: SQLite would drop a damaged write-ahead log in silence.

`schema/N.sql` leads from version N-1 to version N. A step that has been released never changes.
"""

import asyncio
import contextlib
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from fool_tui.storage.disk import sync_folder
from fool_tui.storage.errors import FileError, os_reason, show_path, too_new

T = TypeVar("T")
Statement = tuple[str, *tuple[object, ...]]  # SQL, and then its values
log = logging.getLogger(__name__)

DATABASE_NAME = "server.db"
SCHEMA_VERSION = 2
APPLICATION_ID = int.from_bytes(b"FOOL")
_STEPS = Path(__file__).with_name("schema")
_SETTINGS = "journal_mode=DELETE", "synchronous=EXTRA", "fullfsync=1", "foreign_keys=1"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGED = "the server's records are damaged; please tell its owner"


class DatabaseError(FileError):
    """A read or a write failed, and changed nothing. Only the log is given the path."""


class Database:
    def __init__(self, path: Path) -> None:
        """Make the file, or bring it up to date. Raises FileError if it can't be used."""
        self._path, self._damaged = path, False
        with _naming_errors(path):
            if not os.path.lexists(path):
                _create(path)
            check_database(path)
            self._writer = _open_to_write(path)
            self._reader = _open_to_read(path)
        self._thread = ThreadPoolExecutor(1, "database")
        # A commit shuts readers out. SQLite has them poll, and a run of commits could starve them.
        self._committing = threading.Lock()

    def read(self, sql: str, *values: object) -> list[Any]:
        try:
            with self._committing:
                return self._reader.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure("read", error) from error

    async def read_many(self, sql: str) -> list[Any]:
        """A read that is too long for the event loop. It takes its turn among the writes."""
        return await self.transact(lambda db: db.execute(sql).fetchall())

    async def transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do the work in one transaction. It goes ahead even if the caller is cancelled."""
        return await asyncio.shield(asyncio.wrap_future(self._thread.submit(self._transact, work)))

    async def write(self, *statements: Statement) -> None:
        await self.transact(_executing(statements))

    def write_soon(self, *statements: Statement) -> None:
        """Queue a write that nobody waits for. A failure goes only to the log."""
        with contextlib.suppress(RuntimeError):  # the database is closed
            self._thread.submit(self._transact, _executing(statements))

    def close(self) -> None:
        """Finish the writes that are queued."""
        self._thread.shutdown()
        self._reader.close()
        self._writer.close()

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._damaged:
            raise DatabaseError(_DAMAGED)
        try:
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                result = work(self._writer)
                with self._committing:
                    self._writer.commit()
                return result
        except sqlite3.Error as error:
            raise self._failure("write", error) from error

    def _failure(self, verb: str, error: sqlite3.Error) -> DatabaseError:
        if _is_damage(error):
            self._damaged = True
            log.error("%s", _damaged(self._path, error))
            return DatabaseError(_DAMAGED)
        log.error("can't %s %s: %s", verb, show_path(self._path), error)
        return DatabaseError(f"the server can't {verb} its records just now ({error})")


def _executing(statements: Iterable[Statement]) -> Callable[[sqlite3.Connection], object]:
    return lambda db: [db.execute(sql, values).rowcount for sql, *values in statements]


def check_database(path: Path, original: Path | None = None) -> None:
    """Raise FileError unless the file is a sound database of ours. It may be a copy."""
    named = original or path
    with _naming_errors(named), contextlib.closing(_open_to_read(path)) as db:
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise _damaged(named, "it is not a Fool's Journey database")
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA_VERSION:
            raise too_new(f"{show_path(named)} has schema version", version, SCHEMA_VERSION)
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise _damaged(named, verdict.splitlines()[-1])


@contextlib.contextmanager
def held_still(path: Path, copy: Path) -> Iterator[None]:
    """Let no program commit during the block, and then write a checked copy of that moment."""
    with _naming_errors(path), contextlib.closing(sqlite3.connect(":memory:")) as pages:
        # A running server waits for this, so the slow work comes after it.
        with contextlib.closing(_open_to_read(path)) as db:
            db.execute("BEGIN")
            db.execute("SELECT 1 FROM sqlite_master").fetchall()
            yield
            db.backup(pages)  # unlike VACUUM, it hides no damage from the check
        with contextlib.closing(sqlite3.connect(copy)) as db:
            pages.backup(db)
            db.execute("PRAGMA journal_mode=DELETE")
    check_database(copy, path)


def _open_to_read(path: Path) -> sqlite3.Connection:
    if not path.stat().st_size:  # SQLite would take it for a new one, and delete its journal
        raise _damaged(path, "it is empty")
    # Only a writer can roll back the journal that a crash left. But on closing it would also move
    # the write-ahead log of release 1.1 into a file that has yet to be checked.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True)


def _open_to_write(path: Path) -> sqlite3.Connection:
    """Take each step of the schema that the file lacks, whole or not at all."""
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}")
        (found,) = db.execute("PRAGMA user_version").fetchone()
        for version in range(found + 1, SCHEMA_VERSION + 1):
            step = (_STEPS / f"{version}.sql").read_text(encoding="utf-8")
            db.executescript(f"BEGIN;\n{step}\nPRAGMA user_version = {version}; COMMIT")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _create(path: Path) -> None:
    """Make it under another name, so that a crash leaves either no database or a sound one."""
    for journal in Path(f"{path}-journal"), Path(f"{path}-wal"):
        if journal.exists() and journal.stat().st_size:
            raise FileError(
                f"{show_path(path)} is missing, but {journal.name} is there; bring back a backup "
                f"with 'fool admin restore FILE', or move {journal.name} away to start afresh"
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{path.name}")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    with contextlib.closing(_open_to_write(draft)) as db:
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    draft.replace(path)
    sync_folder(path.parent)


@contextlib.contextmanager
def _naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"can't use {show_path(path)}: {os_reason(error)}") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if isinstance(error, UnicodeDecodeError) or _is_damage(error):
            raise _damaged(path, error) from error
        raise FileError(f"can't use {show_path(path)}: {error}; is the disk full?") from error


def _damaged(path: Path, cause: object) -> FileError:
    return FileError(
        f"{show_path(path)} is damaged ({cause}); it is left as it is, "
        "and 'fool admin restore FILE' brings back a backup"
    )


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
