"""Entries into the log: one's own, a neighbour's, and those that don't fit with ours."""

from engine import FoolError
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_bytes, need_list, need_number
from fool_tui.lan.log.entries import Point
from fool_tui.lan.log.evidence import Evidence, pack_evidence, read_evidence
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.resignations import Resignation, read_resignation
from fool_tui.lan.log.trail import records_of, resignations_in
from fool_tui.lan.peer.neighbour import BATCH, Neighbour
from fool_tui.lan.peer.neighbours import Neighbours
from fool_tui.lan.peer.notices import Notices
from fool_tui.lan.peer.signer import Signer
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need
from fool_tui.table.updates import Appended, Subscriber

_MESSAGES_PER_ENTRY = 10


def _resign_message(resignation: Resignation) -> Record:
    return {"type": "resign", **resignation._asdict()}


def _signers(hand_over: Record, after: Point) -> set[int]:
    return after.shares.keys() | {each.seat for each in resignations_in(hand_over)}


class Replication:
    def __init__(
        self,
        ledger: Ledger,
        signer: Signer,
        neighbours: Neighbours,
        notices: Notices,
        tell: Subscriber,
    ) -> None:
        self._ledger, self._signer, self._neighbours, self._notices = (
            ledger,
            signer,
            neighbours,
            notices,
        )
        self._tell = tell
        self._was_left = False
        # The records of the game that went on without me, if I have no game of my own left.
        self.branch_to_watch: list[Record] | None = None

    def write_own(self, entry: Record) -> None:
        self._write(*self._ledger.check(self._ledger.point, entry), source=None)

    def take_entries(self, neighbour: Neighbour, message: Record) -> None:
        if neighbour.link.is_old and neighbour.seat is None:
            return  # it leaves out timeouts and resignations, and the players have them all
        ledger = self._ledger
        entries = need_list(message, "entries", BATCH)
        after = need_number(message, "after")
        if not ledger.holds(after, need_bytes(message, "head")):
            neighbour.forked()
            neighbour.feed(ledger)
            return
        for count, entry in enumerate(entries, after):
            if ledger.entries[count : count + 1] != [entry]:
                self._take(neighbour, ledger.points[count], entry)
            if neighbour.apart or ledger.evidence:
                return
            neighbour.has(count + 1)

    def take_evidence(self, message: Record) -> None:
        if not self._ledger.evidence:
            self._convict(read_evidence(self._ledger.terms, message))

    def take_resignation(self, source: Neighbour, message: Record) -> None:
        if need_number(message, "seat") not in self._ledger.resignations:
            self.announce(read_resignation(self._ledger.terms, message), source)

    def announce(self, resignation: Resignation, source: Neighbour | None = None) -> None:
        if self._ledger.question and resignation.seat in self._ledger.point.shares:
            self._ledger.announce(resignation)
            self._neighbours.send(_resign_message(resignation), but=source)
            self._notices.resigns(resignation)

    def show_resignations(self, neighbour: Neighbour) -> None:
        """Send pending resignations. They go before any card, whose vote may depend on them."""
        for seat in sorted(self._signer.resigning):
            neighbour.link.send(_resign_message(self._ledger.resignations[seat]))

    def show_evidence(self, neighbour: Neighbour) -> None:
        if evidence := self._ledger.evidence:
            neighbour.link.send({"type": "evidence", **evidence.packed})

    def _take(self, neighbour: Neighbour, point: Point, entry: Record) -> None:
        ledger = self._ledger
        is_new = point is ledger.point
        is_hand_over = need(entry, "type", str) == "hand_over"
        if not is_new and self._is_second_version(point, entry):
            return
        try:
            entry, after = ledger.check(point, entry)
        except FoolError as error:
            what = "a hand-over" if is_hand_over else f"event {point.events + 1}"
            raise Breach(f"{what} was refused: {error}") from error
        if is_new and (not is_hand_over or self._follows(neighbour, entry, after)):
            neighbour.has(after.count)
            self._write(entry, after, neighbour)
        elif not ledger.holds(after.count, after.head):
            self._part(neighbour, point, entry, after)

    def _write(self, entry: Record, after: Point, source: Neighbour | None) -> None:
        ledger, neighbours = self._ledger, self._neighbours
        is_event, writer = after.events > ledger.point.events, self._signer.writer
        changes = len(ledger.store.recording.seat_changes)
        try:
            ledger.write(entry, after)
        finally:
            self._signer.next_question()
            if not is_event:
                neighbours.recount()
        for neighbour in neighbours:
            neighbour.link.allow(_MESSAGES_PER_ENTRY)
            if not (source and is_event and neighbours.hears_from(neighbour, writer)):
                neighbour.feed(ledger)
        if is_event:
            self._tell(Appended(after.events, ledger.history.steps[-1]))
        else:
            self._notices.seats_changed(changes)

    def _is_second_version(self, point: Point, entry: Record) -> bool:
        both = pack_evidence(point, self._ledger.entries[point.count], entry)
        try:
            evidence = read_evidence(self._ledger.terms, both)
        except FoolError:
            return False
        self._convict(evidence)
        return self._ledger.evidence is not None

    def _convict(self, evidence: Evidence) -> None:
        # Someone whose seat has gone to a bot mustn't be able to end the game of those who stayed.
        if evidence.signer in self._ledger.point.shares:
            self._ledger.convict(evidence)
            for neighbour in self._neighbours:
                self.show_evidence(neighbour)

    def _follows(self, source: Neighbour, entry: Record, after: Point) -> bool:
        """A player follows only a hand-over with their own vote or resignation on it."""
        if self._signer.seat is not None:
            return self._signer.seat in _signers(entry, after)
        return not self._has_fellows(source, entry, after)

    def _has_fellows(self, source: Neighbour, entry: Record, after: Point) -> bool:
        """Whether someone whom the hand-over leaves out is here, and still in our game."""
        left_out = self._neighbours.others - _signers(entry, after) - {source.seat}
        return any(
            each.seat in left_out and each.have and self._ledger.holds(*each.have[:2])
            for each in self._neighbours
        )

    def _part(self, neighbour: Neighbour, point: Point, entry: Record, after: Point) -> None:
        """The neighbour is in another game, since a hand-over on its side or on ours."""
        ledger, seat = self._ledger, self._signer.seat
        if point is not ledger.point:
            neighbour.show(ledger, point.count, point.count + 1)  # so that it sees the fork too
        neighbour.apart = True
        self._neighbours.recount()
        if entry["type"] != "hand_over":
            return
        self._notices.left_behind(list(after.shares), entry["proof"]["seats"], point.events)
        has_own_game = (
            self._was_left
            or ledger.question is None
            or self._has_fellows(neighbour, entry, after)
            or seat in after.shares
            or (seat is not None and ledger.point.branch != point.branch)
            or (seat is not None and neighbour.was_level)  # I was not away: they walked out
        )
        self._was_left = True
        if not has_own_game:
            shared = [*ledger.entries[: point.count], entry]
            self.branch_to_watch = [record for each in shared for record in records_of(each)]
