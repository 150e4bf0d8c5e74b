"""An SQLite cache. Its contents can be rebuilt, so a fault in the file is never an error.

A damaged file, or one from another release, is deleted and begun again. One that can't be
written, or that another program keeps locked, gives way to a copy in memory.
"""

import contextlib
import sqlite3
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgpack

from fool_tui import __version__

T = TypeVar("T")

_PATIENCE = 0.25  # seconds; others hold the lock only while they write a few rows
_OUT_OF_REACH = ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "IOERR", "FULL", "PERM", "NOLFS")
# A changed byte can also turn a row's value into one of another type.
_DAMAGE = (sqlite3.Error, TypeError, ValueError)


def with_cache(path: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """What `work` returns. It is begun again if the file fails, so it must be safe to repeat."""

    def attempt(place: Path | str, copy: bool = False) -> T:
        with contextlib.closing(sqlite3.connect(place, timeout=_PATIENCE)) as database:
            if copy:
                _copy(path, database)
            _prepare(database, schema)
            return work(database)

    for _ in range(2):
        try:
            return attempt(path)
        except _DAMAGE as error:
            if any(cause in getattr(error, "sqlite_errorname", "") for cause in _OUT_OF_REACH):
                break
            with contextlib.suppress(OSError):
                path.unlink()
    with contextlib.suppress(*_DAMAGE):
        return attempt(":memory:", copy=True)
    return attempt(":memory:")


def check_sound(database: sqlite3.Connection) -> None:
    """Read the whole file, to find the damage that a query would pass over in silence."""
    if database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DataError("it is damaged")


def seal(value: object) -> bytes:
    """A value as a blob with a checksum, since SQLite doesn't notice a changed byte."""
    data = msgpack.packb(value)
    return zlib.crc32(data).to_bytes(4) + data


def unseal(blob: object) -> Any:
    if not isinstance(blob, bytes) or zlib.crc32(blob[4:]).to_bytes(4) != blob[:4]:
        raise sqlite3.DataError("a stored value is damaged")
    return msgpack.unpackb(blob[4:])


def _prepare(database: sqlite3.Connection, schema: str) -> None:
    version = zlib.crc32(f"{__version__} {schema}".encode()) % (2**31 - 1) + 1
    database.execute("PRAGMA synchronous = OFF")
    found = database.execute("PRAGMA user_version").fetchone()[0]
    if found == 0:
        database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version={version}; COMMIT")
    elif found != version:
        raise sqlite3.DataError("another release wrote it")


def _copy(path: Path, memory: sqlite3.Connection) -> None:
    def give_up_if_locked(status: int, *_: int) -> None:
        if status not in (sqlite3.SQLITE_OK, sqlite3.SQLITE_DONE):  # it would wait for ever
            raise sqlite3.OperationalError("the file is locked")

    with contextlib.closing(sqlite3.connect(path, timeout=0)) as source:
        source.backup(memory, progress=give_up_if_locked)
