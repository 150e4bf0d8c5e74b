"""A peer's own copy of the game: its checked entries, the point after each, and their file."""

from collections.abc import Iterable
from typing import Protocol

from engine import History, Question
from engine.refusals import pending
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.events import (
    Evidence,
    Point,
    SignedChoice,
    SignedEvent,
    SignedThrow,
    follow_event,
)
from fool_tui.lan.log.seats import (
    Abandoned,
    HandOver,
    Resignation,
    SeatsEntry,
    TookWin,
    changes_by,
    follow_seats,
)
from fool_tui.lan.log.terms import read_terms
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import SeatChange, convert, pack_change, plain, read_change
from fool_tui.storage.released import upgrade

Entry = SignedEvent | SeatsEntry

# Part of the protocol, so it must not follow the engine's default.
_STAND_IN_LEVEL = "casual"


def records_of(entry: Entry, before: Point) -> list[Record]:
    """An event is one record. Any other entry has one for each seat, the first with its proof."""
    if isinstance(entry, SignedEvent):
        return [plain(entry)]
    changes = changes_by(entry, before).items()
    first, *rest = (pack_change(seat, kind, _STAND_IN_LEVEL) for seat, kind in changes)
    proof = plain(entry)
    del proof["type"]
    return [first | {"proof": proof}, *rest]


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


class Ledger:
    def __init__(self, store: Store) -> None:
        """Raises FoolError unless all that is in the store is proven."""
        self.store, recording = store, store.recording
        self.terms = read_terms(recording)
        commitments = {seat: stake.commitment for seat, stake in self.terms.stakes.items()}
        self.entries: list[Entry] = []
        self.points = [Point(0, self.terms.game, 0, commitments)]
        self.evidence: Evidence | None = None
        self.resignations: dict[int, Resignation] = {}  # by seat, in the log or only announced
        self._unwritten: list[Record] = []  # what the last entry still lacks in the file
        # Not the recording's own, which a take-back slipped into the file would have rewound.
        self.history = History(recording.header.setup)
        for record in recording.records[1:]:
            self.read(record)

    @property
    def point(self) -> Point:
        return self.points[-1]

    @property
    def question(self) -> Question | None:
        """The pending question, until the game is over."""
        return None if self.point.ended else self.history.state.question

    @property
    def accusation(self) -> str | None:
        if self.evidence is None:
            return None
        name = self.terms.names[self.evidence.signer(self.terms)]
        return f"{name} signed two versions of one event"

    def read(self, record: Record) -> None:
        """Take in a record that is in the file already. Raises FoolError."""
        change = read_change(record, self.point.events, len(self.terms.names))
        kind = upgrade(record)["type"]
        if self._unwritten:
            self._tick_off(change)
        elif kind == "take_back":
            raise Breach("nothing can be taken back in a LAN game")
        elif kind == "resigning":
            resignation = convert(upgrade(record), Resignation)
            resignation.check(self.terms)
            self.resignations.setdefault(resignation.seat, resignation)
        elif kind != "proof":
            self._read_entry(record, change)
        elif "evidence" in record:
            evidence = convert(record["evidence"], Evidence)
            evidence.signer(self.terms)
            self.evidence = evidence

    def check(self, point: Point, entry: Entry) -> Point:
        """The point after an entry that follows this one, for `write`. Raises FoolError."""
        if point.ended:
            raise Breach("the game is over")
        state = self.history.steps[point.events].state
        if isinstance(entry, SignedEvent):
            return follow_event(self.terms, point, state, entry)
        pending(state)
        return follow_seats(self.terms, point, entry)

    def write(self, entry: Entry, after: Point) -> None:
        """Store a checked entry. After a SaveError, `mend` must work before the next one."""
        first, *rest = records_of(entry, self.point)
        self.store.append(first)
        self._add(entry, after)
        self._unwritten = rest
        self.mend()

    def mend(self) -> None:
        """Finish a hand-over that a crash or a full disk cut short."""
        while self._unwritten:
            self.store.append(self._unwritten[0])
            del self._unwritten[0]

    def announce(self, resignation: Resignation) -> None:
        """Keep a resignation that is not in the log yet, so that no restart forgets it."""
        self.store.append(plain(resignation) | {"type": "resigning"})
        self.resignations[resignation.seat] = resignation

    def convict(self, evidence: Evidence) -> None:
        self.store.append({"type": "proof", "evidence": plain(evidence)})
        self.evidence = evidence

    def holds(self, count: int, head: bytes) -> bool:
        """Whether a log of this length and head is the beginning of ours, or all of it."""
        return count < len(self.points) and self.points[count].head == head

    def _add(self, entry: Entry, after: Point) -> None:
        if isinstance(entry, SignedEvent):
            self.history.append(entry.event)
        else:
            self.resignations |= {each.seat: each for each in entry.resignations}
        self.entries.append(entry)
        self.points.append(after)

    def _read_entry(self, record: Record, change: SeatChange | None) -> None:
        if not isinstance(proof := record.get("proof"), dict):
            raise Breach("it has no signature")
        entry: Entry
        if record["type"] == "throw":
            entry = convert(record, SignedThrow)
        elif change is None:
            entry = convert(record, SignedChoice)
        elif change.kind == "took_win":
            entry = convert(proof, TookWin)
        else:
            entry = convert(proof, HandOver) if "votes" in proof else convert(proof, Abandoned)
        was_won = self.point.ended and isinstance(self.entries[-1], TookWin)
        if was_won and self.terms.version == 1:
            del self.entries[-1], self.points[-1]  # release 1.0 saw no ending, and played on
        after = self.check(self.point, entry)
        if change:
            self._unwritten = records_of(entry, self.point)
            del self._unwritten[0]["proof"]
            self._tick_off(change)
        self._add(entry, after)

    def _tick_off(self, change: SeatChange | None) -> None:
        """Match a record with what its entry does to a seat."""
        if change is None:
            raise Breach("a hand-over's records are incomplete")
        if (record := pack_change(change.seat, change.kind, change.level)) in self._unwritten:
            self._unwritten.remove(record)
        # Release 1.1 wrote a hand-over of each further seat, and then who of them had resigned.
        elif self.terms.version > 1 or record | {"type": "resigned"} not in self._unwritten:
            raise Breach("that change of seat isn't the one that was signed")
