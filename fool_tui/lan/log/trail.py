"""A LAN game's records, checked one by one: its log of entries, and the point after each."""

from engine import History
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.entries import STAND_IN_LEVEL, Point, first_point, follow
from fool_tui.lan.log.evidence import Evidence, read_evidence
from fool_tui.lan.log.terms import read_terms
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import need, pack_hand_over, unpack_event


def records_of(entry: Record) -> list[Record]:
    """An entry in a file, where a hand-over takes a record for each of its seats."""
    others = entry["proof"]["seats"][1:] if entry["type"] == "hand_over" else []
    return [entry, *(pack_hand_over(seat, STAND_IN_LEVEL) for seat in others)]


class Trail:
    def __init__(self, recording: Recording) -> None:
        self.terms = read_terms(recording)
        self.entries: list[Record] = []
        self.points = [first_point(self.terms)]
        self.evidence: Evidence | None = None
        self.unwritten: list[Record] = []  # what the last entry still lacks in the file
        # Not the recording's own, which a take-back slipped into the file would have rewound.
        self._history = History(recording.header.setup)

    @property
    def point(self) -> Point:
        return self.points[-1]

    def read(self, record: Record) -> None:
        """Take in a file's next record. Raises FoolError."""
        if self.unwritten:
            if record != self.unwritten.pop(0):
                raise Breach("a hand-over's records are incomplete")
        elif record["type"] == "take_back":
            raise Breach("nothing can be taken back in a LAN game")
        elif record["type"] != "proof":
            self.add(*self.check(self.point, record))
        elif "evidence" in record:
            self.evidence = read_evidence(self.terms, need(record, "evidence", dict))

    def check(self, point: Point, entry: Record) -> tuple[Record, Point]:
        """What `add` needs, if the entry may follow this point. Raises FoolError."""
        return follow(self.terms, point, self._history.steps[point.events].state, entry)

    def add(self, entry: Record, after: Point) -> None:
        if after.events > self.point.events:
            self._history.append(unpack_event(entry))
        self.entries.append(entry)
        self.points.append(after)
        self.unwritten = records_of(entry)[1:]

    def holds(self, count: int, head: bytes) -> bool:
        """Whether a log of this length and head is the beginning of ours, or all of it."""
        return count < len(self.points) and self.points[count].head == head
