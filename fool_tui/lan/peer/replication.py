"""Entries into the log: one's own, a neighbour's, and those that don't fit with ours."""

import contextlib

from engine import FoolError
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.events import Evidence, Point, SignedEvent
from fool_tui.lan.log.ledger import Entry, Ledger, records_of
from fool_tui.lan.log.seats import HandOver, Resignation
from fool_tui.lan.peer.messages import Entries, Resign
from fool_tui.lan.peer.neighbours import Neighbour, Neighbours
from fool_tui.lan.peer.notices import Notices
from fool_tui.lan.peer.signer import Signer
from fool_tui.storage.frames import Record
from fool_tui.table.updates import Appended, Subscriber

_MESSAGES_PER_ENTRY = 10


def _signers(hand_over: HandOver, after: Point) -> set[int]:
    return after.shares.keys() | {each.seat for each in hand_over.resignations}


class Replication:
    def __init__(
        self,
        ledger: Ledger,
        signer: Signer,
        neighbours: Neighbours,
        notices: Notices,
        tell: Subscriber,
    ) -> None:
        self._ledger, self._signer, self._neighbours = ledger, signer, neighbours
        self._notices, self._tell = notices, tell
        self._was_left = False
        # The records of the game that went on without me, if I have no game of my own left.
        self.branch_to_watch: list[Record] | None = None

    def write_own(self, entry: Entry) -> None:
        self._write(entry, self._ledger.check(self._ledger.point, entry), source=None)

    def take_entries(self, neighbour: Neighbour, message: Entries) -> None:
        ledger = self._ledger
        if not ledger.holds(message.after, message.head):
            neighbour.forked()
            neighbour.feed(ledger)
            return
        for count, entry in enumerate(message.entries, message.after):
            if ledger.entries[count : count + 1] != [entry]:
                self._take(neighbour, ledger.points[count], entry)
            if neighbour.apart or ledger.evidence:
                return
            neighbour.has(count + 1)

    def take_evidence(self, evidence: Evidence) -> None:
        ledger = self._ledger
        # Someone whose seat has gone to a bot mustn't be able to end the game of those who stayed.
        if not ledger.evidence and evidence.signer(ledger.terms) in ledger.point.shares:
            ledger.convict(evidence)
            self._neighbours.send(evidence)

    def take_resignation(self, source: Neighbour, resignation: Resignation) -> None:
        if resignation.seat not in self._ledger.resignations:
            resignation.check(self._ledger.terms)
            self.announce(resignation, source)

    def announce(self, resignation: Resignation, source: Neighbour | None = None) -> None:
        if self._ledger.question and resignation.seat in self._ledger.point.shares:
            self._ledger.announce(resignation)
            self._neighbours.send(Resign(resignation), but=source)
            self._notices.resigns(resignation)

    def bring_up_to_date(self, neighbour: Neighbour) -> None:
        """Send what no `have` asks for. It goes before any card, whose vote may depend on it."""
        if evidence := self._ledger.evidence:
            neighbour.link.send(evidence)
        for seat in sorted(self._signer.resigning):
            neighbour.link.send(Resign(self._ledger.resignations[seat]))

    def _take(self, neighbour: Neighbour, point: Point, entry: Entry) -> None:
        ledger = self._ledger
        is_new = point is ledger.point
        if not is_new and self._is_second_version(point, entry):
            return
        try:
            after = ledger.check(point, entry)
        except FoolError as error:
            what = "a hand-over" if isinstance(entry, HandOver) else f"event {point.events + 1}"
            raise Breach(f"{what} was refused: {error}") from error
        if is_new and (not isinstance(entry, HandOver) or self._follows(neighbour, entry, after)):
            neighbour.has(after.count)
            self._write(entry, after, neighbour)
        elif not ledger.holds(after.count, after.head):
            self._part(neighbour, point, entry, after)

    def _write(self, entry: Entry, after: Point, source: Neighbour | None) -> None:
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

    def _is_second_version(self, point: Point, entry: Entry) -> bool:
        ours = self._ledger.entries[point.count]
        if isinstance(ours, SignedEvent) and isinstance(entry, SignedEvent):
            with contextlib.suppress(Breach):
                self.take_evidence(Evidence(point.count, point.head, (ours, entry)))
        return self._ledger.evidence is not None

    def _follows(self, source: Neighbour, entry: HandOver, after: Point) -> bool:
        """A player follows only a hand-over with their own vote or resignation on it."""
        if self._signer.seat is not None:
            return self._signer.seat in _signers(entry, after)
        return not self._has_fellows(source, entry, after)

    def _has_fellows(self, source: Neighbour, entry: HandOver, after: Point) -> bool:
        """Whether someone whom the hand-over leaves out is here, and still in our game."""
        left_out = self._neighbours.others - _signers(entry, after) - {source.seat}
        return any(
            self._ledger.holds(each.have.entries, each.have.head)
            for each in self._neighbours
            if each.seat in left_out and each.have
        )

    def _part(self, neighbour: Neighbour, point: Point, entry: Entry, after: Point) -> None:
        """The neighbour is in another game, since a hand-over on its side or on ours."""
        ledger, seat = self._ledger, self._signer.seat
        if point is not ledger.point:
            neighbour.show(ledger, point.count, point.count + 1)  # so that it sees the fork too
        neighbour.apart = True
        self._neighbours.recount()
        if not isinstance(entry, HandOver):
            return
        self._notices.left_behind(list(after.shares), entry.seats, point.events)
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
            shared = zip([*ledger.entries[: point.count], entry], ledger.points, strict=False)
            self.branch_to_watch = [record for each in shared for record in records_of(*each)]
