"""The signed events of a game's log, and the checks that every peer makes of them."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine import Choice, Event, Refusal, State, Throw
from engine.refusals import check
from engine.setup import MAX_NAME, MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.log.dice import faces_from, share_before
from fool_tui.lan.log.keys import HASH_BYTES, Hash, Identity, Signature, digest, signed_by
from fool_tui.lan.log.terms import PER_SEAT, Seat, Terms
from fool_tui.storage.records import Count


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


class EventProof(Struct, frozen=True, omit_defaults=True):
    shares: Annotated[bytes, Meta(max_length=MAX_PLAYERS * HASH_BYTES)]
    signature: Signature
    timeout: Signature | None = None  # only in log 1, whose head doesn't cover the mark


class SignedThrow(Struct, tag="throw", frozen=True, omit_defaults=True):
    seat: Seat
    faces: Annotated[tuple[Count, ...], PER_SEAT]
    proof: EventProof
    timed_out: bool = False
    resigning: bool = False  # whether the seat's person had resigned by then

    @property
    def event(self) -> Throw:
        return Throw(self.seat, self.faces)


class SignedChoice(Struct, tag="choice", frozen=True, omit_defaults=True):
    seat: Seat
    option: Annotated[str, Meta(max_length=MAX_NAME)]
    proof: EventProof
    timed_out: bool = False
    resigning: bool = False  # whether the seat's person had resigned by then

    @property
    def event(self) -> Choice:
        return Choice(self.seat, self.option)


SignedEvent = SignedThrow | SignedChoice


class Evidence(Struct, tag="evidence", frozen=True):
    """Two events that one player signed for one place in the log."""

    count: Count
    head: Hash
    versions: tuple[SignedEvent, SignedEvent]

    def signer(self, terms: Terms) -> int:
        """Checked against the set-up alone, so a peer need not hold either version."""
        heads = {_head(terms, self.count, self.head, each): each for each in self.versions}
        signers = {_signer(terms, each, head, each.seat) for head, each in heads.items()}
        if len(heads) != 2 or len(signers) != 1 or (signer := signers.pop()) is None:
            raise Breach("the evidence doesn't show two events with one signer")
        return signer


def sign_event(
    me: Identity,
    terms: Terms,
    point: Point,
    event: Event,
    shares: Sequence[bytes] = (),
    timed_out: bool = False,
    resigning: bool = False,
) -> SignedEvent:
    proof, resigning = EventProof(b"".join(shares), b""), resigning and terms.version > 1
    entry = (
        SignedThrow(event.seat, event.faces, proof, timed_out, resigning)
        if isinstance(event, Throw)
        else SignedChoice(event.seat, event.option, proof, timed_out, resigning)
    )
    head = _head(terms, point.count, point.head, entry)
    timeout = me.sign(digest("timed out", head)) if timed_out and terms.version == 1 else None
    return replace(entry, proof=EventProof(proof.shares, me.sign(head), timeout))


def follow_event(terms: Terms, point: Point, state: State, entry: SignedEvent) -> Point:
    """The point after an event. Raises FoolError unless it may come next."""
    head = _head(terms, point.count, point.head, entry)
    signer = _signer(terms, entry, head, point.writer(entry.seat))
    if signer is None or (entry.resigning and terms.version == 1):
        raise Breach("its signature is no player's")
    if entry.timed_out and terms.version == 1:
        key, timeout = terms.stakes[signer].key, entry.proof.timeout or b""
        if not signed_by(key, timeout, digest("timed out", head)):
            raise Breach(f"{terms.names[signer]} didn't sign that time ran out")
    try:
        after = _spend_shares(terms, point, state, entry, signer)
    except Refusal as refusal:
        raise Breach(f"{terms.names[signer]} signed it, but {refusal}") from refusal
    return after._replace(count=point.count + 1, head=head, events=point.events + 1)


def is_next_share(terms: Terms, point: Point, seat: int, share: bytes) -> bool:
    return share_before(terms.stakes[seat].key, share) == point.shares[seat]


def _head(terms: Terms, count: int, before: bytes, entry: SignedEvent) -> bytes:
    """What is signed, which is also the log's head after the event."""
    answer = entry.faces if isinstance(entry, SignedThrow) else entry.option
    parts = [terms.game, count, before, [entry.seat, answer], entry.proof.shares]
    if terms.version > 1:
        parts += [entry.timed_out, entry.resigning]
    return digest("event", *parts)


def _signer(terms: Terms, entry: SignedEvent, head: bytes, likeliest: int) -> int | None:
    for seat in sorted(terms.stakes, key=lambda seat: seat != likeliest):
        if signed_by(terms.stakes[seat].key, entry.proof.signature, head):
            return seat
    return None


def _spend_shares(
    terms: Terms, point: Point, state: State, entry: SignedEvent, signer: int
) -> Point:
    question, joined = check(state, entry.event), entry.proof.shares
    if signer != (writer := point.writer(question.seat)):
        raise Refusal(f"only {terms.names[writer]} may sign that event")
    seats = list(point.shares) if question.dice else []
    if len(joined) != len(seats) * HASH_BYTES:
        raise Refusal("a throw takes one share from each person, and a choice none")
    if not isinstance(entry, SignedThrow):
        return point
    shares = {seat: joined[at * HASH_BYTES :][:HASH_BYTES] for at, seat in enumerate(seats)}
    for seat, share in shares.items():
        if not is_next_share(terms, point, seat, share):
            raise Refusal(f"its dice are invented: that is not {terms.names[seat]}'s share")
    if entry.faces != faces_from(list(shares.values()), question.dice):
        raise Refusal("its dice are invented: the shares give other faces")
    return point._replace(shares=shares, throws=point.throws + 1)
