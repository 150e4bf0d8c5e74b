"""Proof that a player signed two events for one place in the log."""

from typing import NamedTuple

from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import need_bytes, need_list, need_number
from fool_tui.lan.log.entries import Point, read_signed
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record


class Evidence(NamedTuple):
    signer: int
    accusation: str
    packed: Record


def pack_evidence(point: Point, first: Record, second: Record) -> Record:
    return {"count": point.count, "head": point.head, "versions": [first, second]}


def read_evidence(terms: Terms, record: Record) -> Evidence:
    """Check evidence against the set-up alone, so a peer need not hold either version."""
    count, before = need_number(record, "count"), need_bytes(record, "head")
    versions = [read_signed(entry) for entry in need_list(record, "versions", 2)]
    heads = {signed.head(terms, count, before): signed for signed in versions}
    signers = {signed.signer(terms, head, signed.event.seat) for head, signed in heads.items()}
    if len(heads) != 2 or len(signers) != 1 or (signer := signers.pop()) is None:
        raise Breach("the evidence doesn't show two events with one signer")
    packed = {"count": count, "head": before, "versions": [signed.pack() for signed in versions]}
    return Evidence(signer, f"{terms.names[signer]} signed two versions of one event", packed)
