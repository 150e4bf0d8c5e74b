"""The entries that end a game early. Nothing follows one, so release 1.0 can pass over it."""

from collections.abc import Collection

from engine import State
from engine.refusals import pending
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import SIGNATURE_BYTES, need_bytes
from fool_tui.lan.log.entries import Point
from fool_tui.lan.log.keys import Identity, digest, signed_by
from fool_tui.lan.log.resignations import Resignation, pack_resignations, read_resignations
from fool_tui.lan.log.terms import Terms
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need


def may_take_win(terms: Terms, point: Point, seat: int, resigned: Collection[int]) -> bool:
    """Whether all the other people have resigned, and bots have their seats."""
    return point.shares.keys() == {seat} and set(resigned) == terms.stakes.keys() - {seat}


def sign_win(me: Identity, point: Point, resignations: Collection[Resignation]) -> Record:
    """The last person takes the win, and shows that all the others have resigned."""
    return _pack_win(point, resignations, me.sign(digest("took win", point.head)))


def pack_abandonment(resignations: Collection[Resignation]) -> Record:
    """Everyone who was still seated has resigned, so nobody is left to sign a hand-over."""
    return {
        "type": "proof",
        "resigned": min(resignations).seat,
        "proof": pack_resignations(resignations),
    }


def follow_ending(terms: Terms, point: Point, state: State, entry: Record) -> tuple[Record, Point]:
    """As `follow`, for an entry whose type is `proof`."""
    pending(state)
    if "proof" not in entry:
        raise Breach("it has no signature")
    proof = need(entry, "proof", dict)
    resignations = read_resignations(terms, proof)
    if "took_win" in entry:
        seat, head = min(point.shares), digest("took win", point.head)
        if not may_take_win(terms, point, seat, resignations):
            raise Breach("the win can be taken only when all the others have resigned")
        signature = need_bytes(proof, "signature", SIGNATURE_BYTES)
        if not signed_by(terms.stakes[seat].key, signature, head):
            raise Breach(f"{terms.names[seat]} didn't sign for the win")
        checked = _pack_win(point, resignations.values(), signature)
    elif resignations.keys() == point.shares.keys():
        checked, head = pack_abandonment(resignations.values()), digest("abandoned", point.head)
    else:
        raise Breach("a game is abandoned only when all who are seated have resigned")
    if entry != checked:
        raise Breach("the ending isn't the one that was signed")
    return checked, point._replace(count=point.count + 1, head=head, ended=True)


def _pack_win(point: Point, resignations: Collection[Resignation], signature: bytes) -> Record:
    proof = {**pack_resignations(resignations), "signature": signature}
    return {"type": "proof", "took_win": min(point.shares), "proof": proof}
