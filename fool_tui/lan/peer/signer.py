"""All that a peer adds to the game: its shares, its events and its votes.

A person who has resigned still helps to make the pending throw, whose faces may be known. From then
on they are *due*, and add nothing. So no event can race the hand-over that takes their seat, and
nobody has seen the throw that its new dice replace.
"""

from collections.abc import Mapping, Sequence
from random import Random

from engine import Choice, Throw
from engine.refusals import pending
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.dice import MAX_THROWS, faces_from, share_of
from fool_tui.lan.log.events import SignedEvent, is_next_share, sign_event
from fool_tui.lan.log.keys import Identity, digest
from fool_tui.lan.log.ledger import Ledger
from fool_tui.lan.log.seats import (
    Abandoned,
    HandOver,
    Resignation,
    TookWin,
    Vote,
    may_take_win,
    next_branch,
    sign_resignation,
    sign_vote,
    sign_win,
)
from fool_tui.lan.peer.messages import PresenceCard

_NO_ANSWER = (-1, None, False)


class Signer:
    def __init__(self, me: Identity, ledger: Ledger) -> None:
        self._me, self._ledger = me, ledger
        self._answer: tuple[int, str | None, bool] = _NO_ANSWER
        self.takes_win = False
        self.gives_up: tuple[int, ...] = ()  # the seats that I agree to hand to bots
        self.next_question()

    def next_question(self) -> None:
        """Start on the pending question. All before it is on disk, so my share may be seen."""
        point, question = self._ledger.point, self._ledger.question
        seat = self._ledger.terms.seat_of(self._me.key)
        self.seat = seat if seat in point.shares else None  # a bot may have it by now
        self.writer = point.writer(question.seat) if question else None
        if self.is_last_standing:  # an answer given earlier mustn't count as playing on
            self._answer = _NO_ANSWER
        is_throw = bool(question and question.dice)
        self.out_of_shares = is_throw and point.throws >= MAX_THROWS
        # The shares that are revealed for this throw, and those that are due: all but its writer's.
        self.shares: dict[int, bytes] = {}
        self.missing = {each for each in point.shares if is_throw and each != self.writer}
        if (
            self.seat is not None
            and self.seat in self.missing - self.due
            and not self.out_of_shares
        ):
            self.gather({self.seat: self._my_share()})

    @property
    def answered(self) -> bool:
        """Whether an answer to the pending question is waiting to be written."""
        if self.writer is None:
            return False
        is_mine_to_throw = self.is_writer and self.seat in self.resigning
        return self._answer[0] == self._ledger.point.events or is_mine_to_throw or self.takes_win

    @property
    def is_last_standing(self) -> bool:
        ledger = self._ledger
        return self.seat is not None and may_take_win(
            ledger.terms, ledger.point, self.seat, ledger.resignations
        )

    @property
    def resigning(self) -> frozenset[int]:
        """The seats whose resignations are announced, and not yet in the log."""
        ledger = self._ledger
        if not (ledger.resignations and ledger.question):
            return frozenset()
        return frozenset(ledger.resignations.keys() & ledger.point.shares)

    @property
    def due(self) -> frozenset[int]:
        """The resigning seats that add nothing more. One whose share is out waits for the throw."""
        if not (resigning := self.resigning):
            return resigning
        count, resignations = self._ledger.point.count, self._ledger.resignations
        due = (seat for seat in resigning if resignations[seat].due <= count)
        return frozenset(due).difference(self.shares)

    @property
    def leaving(self) -> frozenset[int]:
        """The seats that are due, once the game can't go on with them."""
        due = self.due
        return due if self.writer in due or due & self.missing else frozenset()

    def resignation(self, seat: int) -> Resignation:
        """Sign my resignation. It is due at once if I am alone, or have a choice to make."""
        point, question = self._ledger.point, pending(self._ledger.history.state)
        at_once = len(point.shares) == 1 or (self.is_writer and not question.dice)
        due = point.count if at_once else point.count + 1
        return sign_resignation(self._me, self._ledger.terms, seat, due)

    def ending(self) -> TookWin | Abandoned | None:
        """The entry that ends the game early, if there is one to write."""
        point, resignations = self._ledger.point, self._ledger.resignations
        if self.seat is None or self.writer is None:
            return None
        if self.due == point.shares.keys():
            return Abandoned(tuple(resignations[seat] for seat in point.shares))
        return sign_win(self._me, point, resignations.values()) if self.takes_win else None

    def gather(self, shares: Mapping[int, bytes]) -> None:
        """Take in shares that were revealed at our head."""
        for seat in self.missing.intersection(shares):
            if not is_next_share(self._ledger.terms, self._ledger.point, seat, shares[seat]):
                raise Breach("a share that nobody committed to")
            self.shares[seat] = shares[seat]
            self.missing.remove(seat)

    def answer(self, option: str | None, timed_out: bool) -> None:
        self._answer = (self._ledger.point.events, option, timed_out)

    @property
    def is_writer(self) -> bool:
        """Whether the next event is mine to sign, for myself or for a bot."""
        return self.seat is not None and self.seat == self.writer

    def chance(self) -> Random:
        """For a bot's choice. It is the same after a restart, but the others can't foresee it."""
        return Random(digest("bot", self._me.secret, self._ledger.point.head))

    def event(self) -> SignedEvent | None:
        """My answer as an entry, if it can be written now."""
        seat, (events, option, timed_out) = self.seat, self._answer
        # While my vote is out, another peer may be completing a hand-over at this very point.
        if not self.answered or seat is None or self.missing or self.gives_up:
            return None
        if seat in self.due:
            return None
        terms, point = self._ledger.terms, self._ledger.point
        question = pending(self._ledger.history.state)
        if events != point.events:  # my last throw, after resigning
            option, timed_out = None, False
        if option is not None:
            return sign_event(self._me, terms, point, Choice(question.seat, option), (), timed_out)
        shares = [self._my_share() if s == seat else self.shares[s] for s in point.shares]
        throw = Throw(question.seat, faces_from(shares, question.dice))
        is_last = question.seat in self.resigning
        return sign_event(self._me, terms, point, throw, shares, timed_out, resigning=is_last)

    def vote(self) -> Vote | None:
        if not self.gives_up:
            return None
        branch = self._next_branch()
        return sign_vote(self._me, branch, share_of(self._me, branch, 0))

    def hand_over(self, cards: Sequence[PresenceCard]) -> HandOver | None:
        """The hand-over that I agree to as an entry, once all who remain have signed it."""
        if not self.gives_up:
            return None
        ledger, branch, votes = self._ledger, self._next_branch(), []
        for seat in sorted(ledger.point.shares.keys() - self.gives_up):
            vote = self.vote() if seat == self.seat else cards[seat].vote
            if not vote or not vote.is_by(ledger.terms.stakes[seat].key, branch):
                return None
            votes.append(vote)
        resigned = (ledger.resignations[s] for s in self.gives_up if s in ledger.resignations)
        return HandOver(self.gives_up, tuple(votes), tuple(resigned))

    def _next_branch(self) -> bytes:
        ledger = self._ledger
        return next_branch(ledger.terms, ledger.point, self.gives_up, ledger.resignations)

    def _my_share(self) -> bytes:
        point = self._ledger.point
        return share_of(self._me, point.branch, point.throws + 1)
