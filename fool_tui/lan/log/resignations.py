"""A person's signed word that they give up their seat."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import SIGNATURE_BYTES, need_bytes, need_list, need_number
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record


class Resignation(NamedTuple):
    """Once the log has `due` entries, this person adds no share and no event to it."""

    seat: int
    due: int
    signature: bytes


def sign_resignation(me: Identity, terms: Terms, seat: int, due: int) -> Resignation:
    return Resignation(seat, due, me.sign(digest("resign", terms.game, seat, due)))


def read_resignation(terms: Terms, record: object) -> Resignation:
    seat, due = need_number(record, "seat"), need_number(record, "due")
    signature = need_bytes(record, "signature", SIGNATURE_BYTES)
    if seat not in terms.stakes:
        raise Breach("a resignation from a seat with no person")
    if not signed_by(terms.stakes[seat].key, signature, digest("resign", terms.game, seat, due)):
        raise Breach(f"a resignation that {terms.names[seat]} didn't sign")
    return Resignation(seat, due, signature)


def read_resignations(terms: Terms, proof: Record) -> dict[int, Resignation]:
    """The checked resignations in an entry's proof, by seat."""
    listed = need_list(proof, "resignations", MAX_PLAYERS) if "resignations" in proof else []
    read = (read_resignation(terms, record) for record in listed)
    return {each.seat: each for each in read}


def pack_resignations(resignations: Iterable[Resignation]) -> Record:
    """The part of a proof that holds them. With none, the proof is as release 1.0 wrote it."""
    packed = [each._asdict() for each in sorted(resignations)]
    return {"resignations": packed} if packed else {}
