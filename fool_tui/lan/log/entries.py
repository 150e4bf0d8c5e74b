"""The entries of a game's log, events and hand-overs, and the checks that every peer makes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from engine import Event, Refusal, State, Throw
from engine.refusals import check, pending
from engine.setup import MAX_NAME, MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import (
    HASH_BYTES,
    SIGNATURE_BYTES,
    need_bytes,
    need_list,
    need_numbers,
)
from fool_tui.lan.log.dice import faces_from, share_before
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.resignations import Resignation, pack_resignations, read_resignations
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need, pack_event, pack_hand_over, unpack_event

# Part of the protocol, so it must not follow the engine's default.
STAND_IN_LEVEL = "casual"


class Point(NamedTuple):
    """The log after `count` entries."""

    count: int  # type: ignore[assignment]
    head: bytes
    events: int
    shares: dict[int, bytes]  # the latest share, or the commitment, of each person still seated
    branch: bytes = b""  # what the chains of shares are derived for
    throws: int = 0  # on this branch
    ended: bool = False  # by a win that was taken, or by everyone's resignation

    def writer(self, seat: int) -> int:
        """Who signs for a seat: its person, or for a bot the first person still seated."""
        return seat if seat in self.shares else min(self.shares)


class Signed(NamedTuple):
    """An event as its entry claims it."""

    event: Event
    shares: bytes
    signature: bytes
    timeout: bytes | None = None  # a second signature, if the clock gave this answer

    def head(self, terms: Terms, count: int, before: bytes) -> bytes:
        """What is signed, which is also the log's head after it."""
        return digest("event", terms.game, count, before, self.event, self.shares)

    def signer(self, terms: Terms, head: bytes, likeliest: int) -> int | None:
        for seat in sorted(terms.stakes, key=lambda seat: seat != likeliest):
            if signed_by(terms.stakes[seat].key, self.signature, head):
                return seat
        return None

    def pack(self) -> Record:
        proof = {"shares": self.shares, "signature": self.signature}
        if self.timeout is None:
            return {**pack_event(self.event), "proof": proof}
        proof["timeout"] = self.timeout
        return {**pack_event(self.event), "timed_out": True, "proof": proof}


class Vote(NamedTuple):
    """One person's agreement to a hand-over, with their commitment for the new branch."""

    commitment: bytes
    signature: bytes


def first_point(terms: Terms) -> Point:
    return Point(0, terms.game, 0, {seat: stake.commitment for seat, stake in terms.stakes.items()})


def sign_event(
    me: Identity,
    terms: Terms,
    point: Point,
    event: Event,
    shares: Sequence[bytes] = (),
    timed_out: bool = False,
) -> Record:
    unsigned = Signed(event, b"".join(shares), b"")
    head = unsigned.head(terms, point.count, point.head)
    timeout = me.sign(digest("timed out", head)) if timed_out else None
    return unsigned._replace(signature=me.sign(head), timeout=timeout).pack()


def read_signed(entry: Record) -> Signed:
    if (kind := need(entry, "type", str)) == "throw":
        need_numbers(entry, "faces", range(256))
    elif kind != "choice" or len(need(entry, "option", str)) > MAX_NAME:
        raise Breach("it is neither a throw nor a choice")
    if "proof" not in entry:
        raise Breach("it has no signature")
    proof = need(entry, "proof", dict)
    signature = need_bytes(proof, "signature", SIGNATURE_BYTES)
    if len(shares := need(proof, "shares", bytes)) > MAX_PLAYERS * HASH_BYTES:
        raise Breach("it has more shares than a table has seats")
    timeout = need_bytes(proof, "timeout", SIGNATURE_BYTES) if entry.get("timed_out") else None
    return Signed(unpack_event(entry), shares, signature, timeout)


def next_branch(point: Point, seats: Sequence[int]) -> bytes:
    return digest("branch", point.head, seats)


def sign_vote(me: Identity, point: Point, seats: Sequence[int], commitment: bytes) -> Vote:
    return Vote(commitment, me.sign(digest("vote", next_branch(point, seats), commitment)))


def is_vote_of(key: bytes, vote: Vote, point: Point, seats: Sequence[int]) -> bool:
    message = digest("vote", next_branch(point, seats), vote.commitment)
    return signed_by(key, vote.signature, message)


def read_vote(record: object) -> Vote:
    return Vote(need_bytes(record, "commitment"), need_bytes(record, "signature", SIGNATURE_BYTES))


def pack_votes(
    seats: Sequence[int], votes: Mapping[int, Vote], resignations: Collection[Resignation] = ()
) -> Record:
    """A hand-over, with the resignations of those among `seats` who asked for it."""
    proof = {"seats": list(seats), "votes": [votes[seat]._asdict() for seat in sorted(votes)]}
    record = pack_hand_over(seats[0], STAND_IN_LEVEL)
    if any(each.seat == seats[0] for each in resignations):
        record["resigned"] = True
    return {**record, "proof": proof | pack_resignations(resignations)}


def follow(terms: Terms, point: Point, state: State, entry: Record) -> tuple[Record, Point]:
    """Check an entry. Return its checked fields and the point after it. Raises FoolError."""
    if need(entry, "type", str) == "hand_over":
        return _follow_hand_over(terms, point, state, entry)
    signed = read_signed(entry)
    head = signed.head(terms, point.count, point.head)
    signer = signed.signer(terms, head, point.writer(signed.event.seat))
    if signer is None:
        raise Breach("its signature is no player's")
    key = terms.stakes[signer].key
    if signed.timeout and not signed_by(key, signed.timeout, digest("timed out", head)):
        raise Breach(f"{terms.names[signer]} didn't sign that time ran out")
    try:
        after = _follow_event(terms, point, state, signed, signer)
    except Refusal as refusal:
        raise Breach(f"{terms.names[signer]} signed it, but {refusal}") from refusal
    return signed.pack(), after._replace(count=point.count + 1, head=head, events=point.events + 1)


def _follow_event(terms: Terms, point: Point, state: State, signed: Signed, signer: int) -> Point:
    question = check(state, signed.event)
    if signer != (writer := point.writer(question.seat)):
        raise Refusal(f"only {terms.names[writer]} may sign that event")
    seats = list(point.shares) if question.dice else []
    if len(signed.shares) != len(seats) * HASH_BYTES:
        raise Refusal("a throw takes one share from each person, and a choice none")
    if not isinstance(signed.event, Throw):
        return point
    shares = {
        seat: signed.shares[at * HASH_BYTES : (at + 1) * HASH_BYTES]
        for at, seat in enumerate(seats)
    }
    for seat, share in shares.items():
        if not is_next_share(terms, point, seat, share):
            raise Refusal(f"its dice are invented: that is not {terms.names[seat]}'s share")
    if signed.event.faces != faces_from(list(shares.values()), question.dice):
        raise Refusal("its dice are invented: the shares give other faces")
    return point._replace(shares=shares, throws=point.throws + 1)


def is_next_share(terms: Terms, point: Point, seat: int, share: bytes) -> bool:
    if seat not in point.shares or len(share) != HASH_BYTES:
        return False
    return share_before(terms.stakes[seat].key, share) == point.shares[seat]


def _follow_hand_over(
    terms: Terms, point: Point, state: State, entry: Record
) -> tuple[Record, Point]:
    pending(state)
    proof = need(entry, "proof", dict)
    seats = need_numbers(proof, "seats")
    staying = [seat for seat in point.shares if seat not in seats]
    if not seats or not staying or list(seats) != [s for s in point.shares if s in seats]:
        raise Breach("a hand-over must name some of the people still seated, in order")
    listed = [read_vote(vote) for vote in need_list(proof, "votes", MAX_PLAYERS)]
    if len(listed) != len(staying):
        raise Breach("a hand-over needs the signatures of all who remain")
    votes = dict(zip(staying, listed, strict=True))
    for seat, vote in votes.items():
        if not is_vote_of(terms.stakes[seat].key, vote, point, seats):
            raise Breach(f"{terms.names[seat]} didn't sign the hand-over")
    resignations = read_resignations(terms, proof)
    checked = pack_votes(seats, votes, resignations.values())
    is_changed = any(entry.get(key) != checked.get(key) for key in ("seat", "level", "resigned"))
    if is_changed or resignations.keys() - seats:
        raise Breach("the hand-over isn't the one that was signed")
    # New chains: the old ones' shares for the pending throw are known, and so are its faces.
    branch = next_branch(point, seats)
    commitments = {seat: vote.commitment for seat, vote in votes.items()}
    head = digest("hand-over", branch, list(commitments.values()))
    return checked, Point(point.count + 1, head, point.events, commitments, branch)
