"""The entries of a game's log that change its seats: hand-overs, and the two early endings."""

from collections.abc import Collection, Sequence
from typing import Annotated

from msgspec import Struct

from fool_tui.lan.errors import Breach
from fool_tui.lan.log.events import Point
from fool_tui.lan.log.keys import Hash, Identity, Signature, digest, signed_by
from fool_tui.lan.log.terms import PER_SEAT, Seat, Seats, Terms
from fool_tui.storage.records import Count, Kind


class Resignation(Struct, frozen=True):
    """Once the log has `due` entries, this person adds no share and no event to it."""

    seat: Seat
    due: Count
    signature: Signature

    def check(self, terms: Terms) -> None:
        if self.seat not in terms.stakes:
            raise Breach("a resignation from a seat with no person")
        signed = digest("resign", terms.game, self.seat, self.due)
        if not signed_by(terms.stakes[self.seat].key, self.signature, signed):
            raise Breach(f"a resignation that {terms.names[self.seat]} didn't sign")


Resignations = Annotated[tuple[Resignation, ...], PER_SEAT]


class Vote(Struct, frozen=True):
    """One person's agreement to a hand-over, with their commitment for the new branch."""

    commitment: Hash
    signature: Signature

    def is_by(self, key: bytes, branch: bytes) -> bool:
        return signed_by(key, self.signature, digest("vote", branch, self.commitment))


class HandOver(Struct, tag="hand_over", frozen=True):
    """Bots take these seats, by the votes of all who stay. Some of their people may have asked."""

    seats: Seats
    votes: Annotated[tuple[Vote, ...], PER_SEAT]
    resignations: Resignations = ()


class TookWin(Struct, tag="took_win", frozen=True):
    """The last person takes the win, and shows that all the others have resigned."""

    signature: Signature
    resignations: Resignations = ()


class Abandoned(Struct, tag="abandoned", frozen=True):
    """Everyone who was still seated has resigned, so nobody is left to sign a hand-over."""

    resignations: Resignations = ()


SeatsEntry = HandOver | TookWin | Abandoned


def sign_resignation(me: Identity, terms: Terms, seat: int, due: int) -> Resignation:
    return Resignation(seat, due, me.sign(digest("resign", terms.game, seat, due)))


def next_branch(
    terms: Terms, point: Point, seats: Sequence[int], resigned: Collection[int]
) -> bytes:
    """The id of the branch that a hand-over of these seats would begin."""
    if terms.version == 1:
        return digest("branch", point.head, seats)
    return digest("branch", point.head, seats, [seat for seat in seats if seat in resigned])


def sign_vote(me: Identity, branch: bytes, commitment: bytes) -> Vote:
    return Vote(commitment, me.sign(digest("vote", branch, commitment)))


def may_take_win(terms: Terms, point: Point, seat: int, resigned: Collection[int]) -> bool:
    """Whether all the other people have resigned, and bots have their seats."""
    return point.shares.keys() == {seat} and set(resigned) == terms.stakes.keys() - {seat}


def sign_win(me: Identity, point: Point, resignations: Collection[Resignation]) -> TookWin:
    return TookWin(me.sign(digest("took win", point.head)), tuple(resignations))


def changes_by(entry: SeatsEntry, before: Point) -> dict[int, Kind]:
    """What a checked entry does to each seat."""
    if isinstance(entry, TookWin):
        return {min(before.shares): "took_win"}
    resigned = {each.seat for each in entry.resignations}
    seats = entry.seats if isinstance(entry, HandOver) else before.shares
    return {seat: "resigned" if seat in resigned else "hand_over" for seat in seats}


def follow_seats(terms: Terms, point: Point, entry: SeatsEntry) -> Point:
    """The point after an entry. Raises FoolError unless it may come next."""
    for resignation in entry.resignations:
        resignation.check(terms)
    resigned = {each.seat for each in entry.resignations}
    if isinstance(entry, HandOver):
        return _follow_hand_over(terms, point, entry, resigned)
    if isinstance(entry, TookWin):
        seat, head = min(point.shares), digest("took win", point.head)
        if not may_take_win(terms, point, seat, resigned):
            raise Breach("the win can be taken only when all the others have resigned")
        if not signed_by(terms.stakes[seat].key, entry.signature, head):
            raise Breach(f"{terms.names[seat]} didn't sign for the win")
    elif resigned == point.shares.keys():
        head = digest("abandoned", point.head)
    else:
        raise Breach("a game is abandoned only when all who are seated have resigned")
    return point._replace(count=point.count + 1, head=head, ended=True)


def _follow_hand_over(terms: Terms, point: Point, entry: HandOver, resigned: set[int]) -> Point:
    seats = entry.seats
    staying = [seat for seat in point.shares if seat not in seats]
    if not seats or not staying or list(seats) != [s for s in point.shares if s in seats]:
        raise Breach("a hand-over must name some of the people still seated, in order")
    if not resigned.issubset(seats):
        raise Breach("a hand-over holds the resignation of someone who stays")
    if len(entry.votes) != len(staying):
        raise Breach("a hand-over needs the signatures of all who remain")
    # New chains: the old ones' shares for the pending throw are known, and so are its faces.
    branch, commitments = next_branch(terms, point, seats, resigned), {}
    for seat, vote in zip(staying, entry.votes, strict=True):
        if not vote.is_by(terms.stakes[seat].key, branch):
            raise Breach(f"{terms.names[seat]} didn't sign the hand-over")
        commitments[seat] = vote.commitment
    head = digest("hand-over", branch, list(commitments.values()))
    return Point(point.count + 1, head, point.events, commitments, branch)
