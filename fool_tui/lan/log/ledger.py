"""A peer's own copy of the game: a trail whose every entry is in its file."""

from collections.abc import Iterable
from typing import Protocol

from engine import History
from fool_tui.lan.log.events import Evidence, Point
from fool_tui.lan.log.seats import Resignation
from fool_tui.lan.log.trail import Entry, Trail, records_of
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import plain


class Store(Protocol):
    """What a ledger needs of a GameFile."""

    recording: Recording

    def append(self, record: Record) -> None: ...


class Draft:
    """A store in memory, for a game that has no file yet."""

    def __init__(self, first: Record, records: Iterable[Record] = ()) -> None:
        self.recording = Recording(first)
        for record in records:
            self.append(record)

    def append(self, record: Record) -> None:
        self.recording.add(record)


class Ledger(Trail):
    def __init__(self, store: Store) -> None:
        """Raises FoolError unless all that is in the store is proven."""
        super().__init__(store.recording)
        self.store = store
        for record in store.recording.records[1:]:
            self.read(record)

    @property
    def history(self) -> History:
        return self.store.recording.history

    def write(self, entry: Entry, after: Point) -> None:
        """Store a checked entry. After a SaveError, `mend` must work before the next one."""
        first, *rest = records_of(entry, self.point)
        self.store.append(first)
        self.add(entry, after)
        self.unwritten = rest
        self.mend()

    def mend(self) -> None:
        """Finish a hand-over that a crash or a full disk cut short."""
        while self.unwritten:
            self.store.append(self.unwritten[0])
            del self.unwritten[0]

    def announce(self, resignation: Resignation) -> None:
        """Keep a resignation that is not in the log yet, so that no restart forgets it."""
        self.store.append(plain(resignation) | {"type": "resigning"})
        self.resignations[resignation.seat] = resignation

    def convict(self, evidence: Evidence) -> None:
        self.store.append({"type": "proof", "evidence": plain(evidence)})
        self.evidence = evidence
