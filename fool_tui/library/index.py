"""The index of the data folder's games, which spares us reading them all at every start.

It holds a summary of each game file, which is made again when the file changes. The game files
stay the only truth: an index that can't be read is begun afresh, and one that can't be written is
done without. It is replaced whole, so programs that share it need no lock.
"""

import contextlib
import os
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from fool_tui import __version__
from fool_tui.library import OnProgress
from fool_tui.library.summary import Summary, summarise
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, trying_to
from fool_tui.storage.home import SUFFIX, data_folder, games_folder
from fool_tui.storage.records import plain
from fool_tui.storage.result import Result, SeatResult

_MAX_BYTES = 2**30
_READ = "read the saved games in"
_WATCHED = 100  # the latest games, which even a quick look checks
_FIELDS = (*Summary._fields, *Result._fields, *SeatResult._fields)
# The checksum starts from this, so an index of another release or shape fails it.
_SHAPE = zlib.crc32(f"{__version__} {_FIELDS}".encode())


class _Row(Struct, array_like=True, gc=False):
    size: int
    modified: float
    changed: float
    played: float
    id: str = ""
    over: bool = False
    summary: Raw = Raw()  # decoded only when it is wanted; empty until the file has been read


class _Contents(Struct):
    rows: dict[bytes, _Row] = {}  # by the file's name, last played first
    derived: dict[str, Any] = {}


@contextlib.contextmanager
def open_index(progress: OnProgress | None = None, quick: bool = False) -> Iterator["Index"]:
    """An up-to-date index. Raises FileError if the folder can't be read.

    A `quick` look takes it that the older finished games are unchanged, if they are still there.
    """
    index = Index(progress or (lambda _: None), quick)
    try:
        yield index
    finally:
        index.save()  # also when `progress` stops the work, so that none of it is lost


class Index:
    def __init__(self, progress: OnProgress, quick: bool) -> None:
        self.progress = progress
        self._path, self._folder = data_folder() / "index.msgpack", games_folder()
        self._decoder = msgspec.msgpack.Decoder(
            Summary, dec_hook=lambda _, name: self._folder / os.fsdecode(name)
        )
        known = _load(self._path)
        self._derived = known.derived
        self._unreadable: dict[bytes, Summary] = {}
        names = _names(self._folder)
        older = list(known.rows.items())[_WATCHED:] if quick else []
        rows = {name: row for name, row in older if row.over and name in names}
        for name, status in _statuses(self._folder, names - rows.keys()):
            rows[name] = _row(status, known.rows.get(name))
        self._unsaved = bool(known.rows.keys() - rows.keys())
        order = sorted(rows, key=lambda name: (rows[name].played, rows[name].modified, name))
        self._rows = {name: rows[name] for name in reversed(order)}
        self._unread = [name for name, row in self._rows.items() if not row.summary]
        self._reads = 0

    def summaries(self) -> Iterator[Summary]:
        """Every game, last played first."""
        return map(self._summary, self._rows)

    def with_copies(self, over: bool) -> Iterator[tuple[Summary, list[Summary]]]:
        """The games that are over, or else all the other files, each with every copy of itself."""
        for name in self._unread:
            self._summary(name)
        copies = defaultdict(list)
        for name, row in self._rows.items():
            copies[row.id or name].append(name)
        for name, row in self._rows.items():
            if row.over == over:
                yield self._summary(name), list(map(self._summary, copies[row.id or name]))

    def fingerprint(self) -> int:
        """A number that changes with any game file."""
        # Unlike that of text, the hash of numbers is the same in every run.
        return hash(tuple((row.size, row.modified, row.changed) for row in self._rows.values()))

    def recall(self, key: str) -> Any:
        """What `remember` was given, as plain values, or None."""
        return self._derived.get(key)

    def remember(self, key: str, value: object) -> None:
        """Keep something that was slow to work out."""
        self._derived[key], self._unsaved = plain(value), True

    def save(self) -> None:
        if self._unsaved and os.path.isdir(self._folder):
            rows = {name: row for name, row in self._rows.items() if row.summary}
            data = msgspec.msgpack.encode(_Contents(rows, self._derived))
            with contextlib.suppress(FileError):
                write_whole(self._path, _checksum(data) + data)

    def _summary(self, name: bytes) -> Summary:
        row = self._rows[name]
        if row.summary:
            return self._decoder.decode(row.summary)
        if name in self._unreadable:
            return self._unreadable[name]
        self._reads += 1
        self.progress(f"Reading saved games: {self._reads:,} of {len(self._unread):,}")
        game = summarise(self._folder / os.fsdecode(name))
        if game.readable:
            # Only the file's name is kept, so that the folder can be moved.
            packed = msgspec.msgpack.encode(game, enc_hook=lambda _: name)
            row.id, row.over, row.summary, self._unsaved = game.id, game.over, Raw(packed), True
        else:
            self._unreadable[name] = game  # not stored: the cause may pass, and the file stay as is
        return game


def _row(status: os.stat_result, old: _Row | None) -> _Row:
    stamp = status.st_size, status.st_mtime, status.st_ctime
    if old and (old.size, old.modified, old.changed) == stamp:
        return old
    # A game's file grows with every move, so one of the same size was only copied.
    copied = old is not None and old.size == status.st_size
    return _Row(*stamp, old.played if old and copied else min(status.st_mtime, time.time()))


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, _SHAPE).to_bytes(4)


def _load(path: Path) -> _Contents:
    with contextlib.suppress(FileError, msgspec.DecodeError):
        data = read_bytes(path, _MAX_BYTES)
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=_Contents)
    return _Contents()


def _names(folder: Path) -> set[bytes]:
    """A folder that doesn't exist has no games."""
    names, suffix = [], SUFFIX.encode()
    with trying_to(_READ, folder, FileError), contextlib.suppress(FileNotFoundError):
        names = os.listdir(bytes(folder))
    # On some disks macOS keeps a file's attributes beside it, as "._name".
    return {name for name in names if name.endswith(suffix) and not name.startswith(b"._")}


def _statuses(folder: Path, names: set[bytes]) -> Iterator[tuple[bytes, os.stat_result]]:
    prefix = os.path.join(bytes(folder), b"")
    for name in names:
        try:
            yield name, os.stat(prefix + name)
        except OSError:  # a link may lead where we can't follow
            with trying_to(_READ, folder, FileError), contextlib.suppress(FileNotFoundError):
                yield name, os.lstat(prefix + name)


def saved_games(folder: Path | None = None) -> list[Path]:
    """The game files in a folder, by default the data folder's, the newest file first."""
    folder = folder or games_folder()
    found = _statuses(folder, _names(folder))
    dated = sorted(((status.st_mtime_ns, name) for name, status in found), reverse=True)
    return [folder / os.fsdecode(name) for _, name in dated]
