"""The index of the data folder's games, which spares us reading them all at every start.

It has a row for each file. A row gets its summary only when somebody wants it, and loses it when
the file changes. The game files stay the only truth: see `sqlite_cache` for a bad index.
"""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from fool_tui.storage.disk import COARSEST_FILE_TIME
from fool_tui.storage.home import SUFFIX, data_folder, games_folder
from fool_tui.storage.library import OnProgress, folder
from fool_tui.storage.library.sqlite_cache import check_sound, seal, unseal, with_cache
from fool_tui.storage.library.summary import Summary, summarise
from fool_tui.storage.result import Result, SeatResult

T = TypeVar("T")

# Any change to this text, such as a new field in the comment, makes every index start afresh.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS games (
    name BLOB PRIMARY KEY,
    identity INTEGER,
    stamp TEXT NOT NULL,
    size INTEGER NOT NULL,
    dated REAL NOT NULL,
    played REAL NOT NULL,
    over INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_play ON games (played, dated);
CREATE INDEX IF NOT EXISTS not_over ON games (played, dated) WHERE NOT over;
CREATE TABLE IF NOT EXISTS summaries (name BLOB PRIMARY KEY, stamp TEXT, summary BLOB);
CREATE TABLE IF NOT EXISTS derived (key TEXT PRIMARY KEY, value BLOB)
/* 2: {" ".join([*Summary._fields, *Result._fields, *SeatResult._fields])} */
"""
_LATEST_FIRST = "ORDER BY played DESC, dated DESC, name DESC"
# Writing into a file leaves no trace on its folder, so a quick look checks the likeliest files.
_WATCHED = 100
_FIRST_PAGE, _BATCH = 5, 100  # rows
_NEW = (None, None, None, 0)


def use_index(work: Callable[["Index"], T], progress: OnProgress | None = None) -> T:
    """Run `work`, which must be safe to repeat. Raises FileError if the folder can't be read."""

    def run(database: sqlite3.Connection) -> T:
        index = Index(database, progress or (lambda _: None))
        try:
            return work(index)
        finally:
            index.store_summaries()

    return with_cache(data_folder() / "index.sqlite", _SCHEMA, run)


def note_played(path: Path, when: float) -> None:
    """Remember when a game's last move was made, since copying a file changes its date."""
    if path.suffix == SUFFIX and path.parent.samefile(games_folder()):
        use_index(lambda index: index.note(path, when))


class Index:
    def __init__(self, database: sqlite3.Connection, progress: OnProgress) -> None:
        self.progress = progress
        self._db = database
        self._folder = games_folder()
        self._prefix = os.path.join(bytes(self._folder), b"")
        self._unstored: list[tuple[bytes, str, Summary]] = []

    def refresh(self, thorough: bool = False) -> None:
        """Catch up with the folder. Only a `thorough` refresh checks every file."""
        if thorough:
            check_sound(self._db)
        future = time.time() + folder.CLOCK_SLACK
        if self._db.execute("SELECT 1 FROM games WHERE played > ?", (future,)).fetchone():
            with self._db:  # the clock was wrong when they were played
                self._db.execute("DELETE FROM games WHERE played > ?", (future,))
            thorough = True
        status = folder.status_of(bytes(self._folder))
        stamp = status and folder.stamp_of(status)
        identities: dict[bytes, int] = {}
        suspects: set[bytes] = set()
        if thorough or stamp is None or stamp != self.recall("folder"):
            entries = folder.game_entries(self._folder)
            identities = {entry.name: folder.identity_of(entry) for entry in entries}
            known = dict(self._db.execute("SELECT name, identity FROM games"))
            suspects = {name for name, _ in known.items() ^ identities.items()}
        if thorough:
            suspects.update(identities)
        for which in ("", "WHERE NOT over"):
            query = f"SELECT name FROM games {which} {_LATEST_FIRST} LIMIT {_WATCHED}"
            suspects.update(name for (name,) in self._db.execute(query))
        self._update(suspects, identities)
        # A folder that has only just changed could change again and keep its stamp.
        if status and abs(time.time() - status.st_mtime) > COARSEST_FILE_TIME:
            self.remember("folder", stamp)

    def note(self, path: Path, played: float) -> None:
        status = path.stat()
        row = os.fsencode(path.name), folder.stamp_of(status), status.st_size, status.st_mtime
        with self._db:
            self._db.execute("REPLACE INTO games VALUES (?, NULL, ?, ?, ?, ?, 0)", (*row, played))

    def unfinished(self) -> Iterator[Summary]:
        """The games that aren't over, and the files that can't be read, last played first."""
        return (game for game in self._summaries("NOT over") if not game.over)

    def summaries(self) -> Iterator[Summary]:
        """Every game, last played first."""
        return self._summaries("TRUE")

    def fingerprint(self) -> int:
        """A number that changes with any game file. It needs no `refresh`."""
        found = (folder.status_of(entry.path) for entry in folder.game_entries(self._folder))
        # Unlike that of text, the hash of whole numbers is the same in every run.
        return hash(
            frozenset((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in found if s)
        )

    def recall(self, key: str) -> Any:
        """What `remember` was given, or None."""
        row = self._db.execute("SELECT value FROM derived WHERE key = ?", (key,)).fetchone()
        return row and unseal(row[0])

    def remember(self, key: str, value: object) -> None:
        """Keep plain values that were slow to work out."""
        if self.recall(key) != value:
            with self._db:
                self._db.execute("REPLACE INTO derived VALUES (?, ?)", (key, seal(value)))

    def store_summaries(self) -> None:
        unstored, self._unstored = self._unstored, []
        with self._db:
            for name, stamp, game in unstored:
                self._db.execute(
                    "REPLACE INTO summaries VALUES (?, ?, ?)", (name, stamp, seal(game.as_list()))
                )
                # Another program may have seen a later state of the file since we read it.
                self._db.execute(
                    "UPDATE games SET over = ? WHERE name = ? AND stamp = ?",
                    (game.over, name, stamp),
                )

    def _summaries(self, which: str) -> Iterator[Summary]:
        """Read a page of rows at a time, since most callers want only the first."""
        total = done = 0
        page, after = _FIRST_PAGE, (math.inf, math.inf, b"")
        while rows := self._db.execute(
            "SELECT played, dated, name, stamp, summary "
            "FROM games LEFT JOIN summaries USING (name, stamp) "
            f"WHERE {which} AND (played, dated, name) < (?, ?, ?) {_LATEST_FIRST} LIMIT ?",
            (*after, page),
        ).fetchall():
            for _, _, name, stamp, blob in rows:
                path = self._folder / os.fsdecode(name)
                if blob is not None:
                    yield Summary.from_list(path, unseal(blob))
                    continue
                total, done = total or self._count_unread(which), done + 1
                self.progress(f"Reading saved games: {done:,} of {max(total, done):,}")
                game = summarise(path)
                if game.readable:  # the cause of a failure may pass without the file changing
                    self._unstored.append((name, stamp, game))
                if len(self._unstored) >= _BATCH:
                    self.store_summaries()
                yield game
            page, after = _BATCH, rows[-1][:3]

    def _count_unread(self, which: str) -> int:
        query = "SELECT count(*) FROM games LEFT JOIN summaries USING (name, stamp)"
        return int(self._db.execute(f"{query} WHERE {which} AND summary IS NULL").fetchone()[0])

    def _update(self, names: Iterable[bytes], identities: dict[bytes, int]) -> None:
        """Bring these files' rows up to date."""
        gone, moved, changed, earlier = [], [], {}, {}
        for name in names:
            query = "SELECT identity, stamp, size, played FROM games WHERE name = ?"
            identity, stamp, *earlier[name] = self._db.execute(query, (name,)).fetchone() or _NEW
            if (status := folder.status_of(self._prefix + name)) is None:
                gone.append((name,))
            elif folder.stamp_of(status) != stamp:
                changed[name] = status
            elif identities.get(name, identity) != identity:
                moved.append((identities[name], name))
        doubtful = folder.doubtful_dates({name: s.st_mtime for name, s in changed.items()})
        rows = []
        for done, (name, status) in enumerate(changed.items(), 1):
            size, played = earlier[name]
            # A game's file grows with every move, so one of the same size was only copied.
            if status.st_size != size and name in doubtful:
                self.progress(f"Looking at saved games: {done:,} of {len(changed):,}")
                path = self._folder / os.fsdecode(name)
                played = max(played, folder.begun_at(path, status.st_mtime))
            elif status.st_size != size:
                played = status.st_mtime
            stamp = folder.stamp_of(status)
            rows.append(
                (name, identities.get(name), stamp, status.st_size, status.st_mtime, played)
            )
        with self._db:
            for statement, values in (
                ("DELETE FROM games WHERE name = ?", gone),
                ("DELETE FROM summaries WHERE name = ?", gone),
                ("UPDATE games SET identity = ? WHERE name = ?", moved),
                ("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, 0)", rows),
            ):
                if values:  # a look that finds nothing new must work on a read-only disk
                    self._db.executemany(statement, values)
