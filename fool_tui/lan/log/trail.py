"""A LAN game's records, checked one by one: its log of entries, and the point after each."""

from engine import History, Question
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.endings import follow_ending
from fool_tui.lan.log.entries import STAND_IN_LEVEL, Point, first_point, follow
from fool_tui.lan.log.evidence import Evidence, read_evidence
from fool_tui.lan.log.resignations import Resignation, read_resignation
from fool_tui.lan.log.terms import read_terms
from fool_tui.storage.frames import Record
from fool_tui.storage.recording import Recording
from fool_tui.storage.records import need, pack_hand_over, read_change, unpack_event


def resignations_in(entry: Record) -> list[Resignation]:
    """The resignations in a checked entry."""
    return [Resignation(**each) for each in entry["proof"].get("resignations", ())]


def records_of(entry: Record) -> list[Record]:
    """The records that store an entry: one for each seat that it gives to a bot.

    Release 1.0 allows no new key in a hand-over's further records, so each further resignation
    has a `proof` record of its own.
    """
    if "took_win" in entry:
        return [entry]
    seats = entry["proof"].get("seats", ())
    first = seats[0] if seats else entry.get("resigned")
    resigned = (each.seat for each in resignations_in(entry) if each.seat != first)
    return [
        entry,
        *(pack_hand_over(seat, STAND_IN_LEVEL) for seat in seats[1:]),
        *({"type": "proof", "resigned": seat} for seat in resigned),
    ]


class Trail:
    def __init__(self, recording: Recording) -> None:
        self.terms = read_terms(recording)
        self.entries: list[Record] = []
        self.points = [first_point(self.terms)]
        self.evidence: Evidence | None = None
        self.resignations: dict[int, Resignation] = {}  # by seat, in the log or only announced
        self.unwritten: list[Record] = []  # what the last entry still lacks in the file
        # Not the recording's own, which a take-back slipped into the file would have rewound.
        self._history = History(recording.header.setup)

    @property
    def point(self) -> Point:
        return self.points[-1]

    @property
    def question(self) -> Question | None:
        """The pending question, until the game is over."""
        return None if self.point.ended else self._history.state.question

    def read(self, record: Record) -> None:
        """Take in a file's next record. Raises FoolError."""
        if self.unwritten:
            if record != self.unwritten.pop(0):
                raise Breach("a hand-over's records are incomplete")
        elif record["type"] == "take_back":
            raise Breach("nothing can be taken back in a LAN game")
        elif record["type"] != "proof" or read_change(record, 0, len(self.terms.names)):
            if record["type"] != "proof" and self.point.ended and "took_win" in self.entries[-1]:
                del self.entries[-1], self.points[-1]  # release 1.0 saw no ending, and played on
            self.add(*self.check(self.point, record))
        elif "resigns" in record:
            resignation = read_resignation(self.terms, record["resigns"])
            self.resignations.setdefault(resignation.seat, resignation)
        elif "evidence" in record:
            self.evidence = read_evidence(self.terms, need(record, "evidence", dict))

    def check(self, point: Point, entry: Record) -> tuple[Record, Point]:
        """Check that an entry may follow this point, for `add`. Raises FoolError."""
        if point.ended:
            raise Breach("the game is over")
        step = follow_ending if need(entry, "type", str) == "proof" else follow
        return step(self.terms, point, self._history.steps[point.events].state, entry)

    def add(self, entry: Record, after: Point) -> None:
        if after.events > self.point.events:
            self._history.append(unpack_event(entry))
        self.entries.append(entry)
        self.points.append(after)
        self.resignations |= {each.seat: each for each in resignations_in(entry)}
        self.unwritten = records_of(entry)[1:]

    def holds(self, count: int, head: bytes) -> bool:
        """Whether a log of this length and head is the beginning of ours, or all of it."""
        return count < len(self.points) and self.points[count].head == head
