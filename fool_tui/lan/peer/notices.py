"""What a peer tells its own player. Notices aren't repeated, and Changed marks a real change."""

from collections.abc import Sequence
from typing import NamedTuple

from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.seats import Resignation
from fool_tui.lan.peer.neighbours import Link, Neighbours
from fool_tui.lan.peer.signer import Signer
from fool_tui.table.chat import watcher_label
from fool_tui.table.updates import Changed, Notice, Subscriber
from fool_tui.words.phrases import counted

# Shares normally arrive at once. After this many beats, the player whose share is late is named.
_OVERDUE_BEATS = 3
_REMEMBERED = 200


class View(NamedTuple):
    absent: frozenset[int] = frozenset()
    holding_up: frozenset[int] = frozenset()
    watchers: tuple[str, ...] = ()
    answered: bool = False
    seat: int | None = None


class Notices:
    def __init__(
        self, ledger: Ledger, signer: Signer, neighbours: Neighbours, tell: Subscriber
    ) -> None:
        self._ledger, self._signer, self._neighbours, self._tell = ledger, signer, neighbours, tell
        self.view = View(neighbours.others, seat=signer.seat)
        # Set when a game begins, so that nobody is called away in the instant before their card.
        self.expects_all = False
        self._beats = (b"", 0)  # the head, and how long it has stood
        self._votes: dict[int, tuple[int, ...]] = {}
        self._said: dict[tuple[str, int], None] = {}

    def once(self, text: str, occasion: int = 0) -> None:
        """Give a notice once for each occasion, however often a peer reconnects."""
        if (text, occasion) not in self._said:
            self._said[text, occasion] = None
            self._tell(Notice(text))
        if len(self._said) > _REMEMBERED:
            del self._said[next(iter(self._said))]

    def beat(self) -> None:
        head, self.expects_all = self._ledger.point.head, False
        self._beats = (head, self._beats[1] + 1 if self._beats[0] == head else 1)

    def look(self) -> None:
        signer, neighbours = self._signer, self._neighbours
        self.expects_all &= bool(neighbours.absent)
        absent, missing = frozenset() if self.expects_all else neighbours.absent, signer.missing
        holding_up = absent if absent & {*missing, signer.writer} else frozenset()
        if self._beats[0] == self._ledger.point.head and self._beats[1] >= _OVERDUE_BEATS:
            holding_up = holding_up | missing
            if (late := missing - absent) and not absent:
                waiting = f"The dice are waiting to hear from {neighbours.names(late)}."
                self.once(waiting, self._ledger.point.events)
        view = View(absent, holding_up, neighbours.watchers, signer.answered, signer.seat)
        if view != self.view:
            # By name, since one who returns too late is on the others' cards as a watcher.
            arrived = set(view.watchers) - set(self.view.watchers)
            known = self._ledger.point.shares.keys() | self._ledger.resignations
            arrived -= {self._ledger.terms.names[seat] for seat in known}
            self.view = view
            for name in sorted(arrived) if signer.seat is not None else ():
                self.once(f"{name} is watching.")
            self._tell(Changed())
        self._tell_votes()

    def dropped(self, link: Link, reason: str) -> None:
        terms = self._ledger.terms
        seat = terms.seat_of(link.key)
        name = watcher_label(link.name) if seat is None else terms.names[seat]
        self.once(f"Dropped the link to {name}: {reason}.")

    def resigns(self, resignation: Resignation) -> None:
        if resignation.due > self._ledger.point.count:
            name = self._neighbours.names([resignation.seat])
            self._tell(Notice(f"{name} is resigning, and a bot takes the seat after this move."))

    def seats_changed(self, before: int) -> None:
        """Announce the recording's seat changes after the first `before`."""
        changes = self._ledger.store.recording.seat_changes[before:]
        if seats := [change.seat for change in changes if change.kind == "hand_over"]:
            self._tell(
                Notice(f"By agreement, a bot now plays for {self._neighbours.names(seats)}.")
            )
        for change in changes:
            if change.kind != "hand_over":
                self._tell(Notice(change.words(self._ledger.terms.names)))

    def left_behind(self, signers: Sequence[int], seats: Sequence[int], events: int) -> None:
        names = self._neighbours.names
        whom = "you" if self._signer.seat in seats else names(seats)
        self.once(
            f"{names(signers)} went on without {whom} after {counted(events, 'move')}, with a bot "
            "in each empty seat. That is another game now, and your own file is kept as it is."
        )

    def _tell_votes(self) -> None:
        neighbours = self._neighbours
        cards = neighbours.cards
        votes = {seat: cards[seat].gives_up for seat in neighbours.present}
        for seat, seats in votes.items():
            is_news = seats != self._votes.get(seat) and set(seats) - self._signer.resigning
            if is_news and set(seats) <= self.view.absent:
                names = neighbours.names([seat]), neighbours.names(seats)
                self._tell(Notice("{} agrees to let a bot play for {}.".format(*names)))
        self._votes = votes
