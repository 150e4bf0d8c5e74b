"""A peer at the other end of a link: what it has, and so what it lacks."""

from typing import NamedTuple, Protocol

from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.lan.fields import COUNTS, need_bytes, need_list, need_number, need_numbers
from fool_tui.lan.log.trail import Trail
from fool_tui.storage.frames import Record

BATCH = 64


class Link(Protocol):
    """Messages in order to an admitted peer, until it breaks. No method calls back."""

    key: bytes
    name: str
    is_old: bool  # whether its other end is release 1.0, which knows nothing of game night

    def send(self, message: Record) -> None: ...

    def allow(self, messages: int) -> None:
        """Let the other end send this many more messages before the rate limit applies."""

    def hang_up(self, reason: str) -> None: ...


class Have(NamedTuple):
    """What a peer has: its log, the pending throw's shares, and each seat's card by serial."""

    entries: int
    head: bytes
    shares: dict[int, bytes]
    cards: list[int]

    def pack(self) -> Record:
        shares = [self.shares.get(seat) for seat in range(max(self.shares, default=-1) + 1)]
        return {"type": "have", **self._asdict(), "shares": shares}


def read_have(message: Record) -> Have:
    listed = need_list(message, "shares", MAX_PLAYERS)
    shares = {seat: share for seat, share in enumerate(listed) if share is not None}
    cards = list(need_numbers(message, "cards", COUNTS))
    if len(cards) != MAX_PLAYERS or not all(type(share) is bytes for share in shares.values()):
        raise Breach("a 'have' of the wrong shape")
    return Have(need_number(message, "entries"), need_bytes(message, "head"), shares, cards)


class Neighbour:
    def __init__(self, link: Link, seat: int | None) -> None:
        self.link = link
        self.seat = seat  # as the set-up gave it, so a bot may have it by now
        self.have: Have | None = None
        self.told: Have | None = None
        self.was_level = False  # whether its log has been the same as ours, on this link
        self.apart = False  # on another branch: nothing more passes
        self._sent = 0  # how many of our entries it has, or has on the way
        self._forked = False

    def hear(self, have: Have, trail: Trail) -> None:
        self.have = have
        if trail.holds(have.entries, have.head):
            self.has(have.entries)
        elif have.entries <= trail.point.count:
            self.forked()
        elif not self._forked:
            self.has(have.entries)  # it is ahead, so it will notice any fork itself

    def forked(self) -> None:
        """Our logs differ somewhere, so it must see ours from the start to find the place."""
        if not self._forked:
            self._forked, self._sent = True, 0

    def has(self, count: int) -> None:
        self._sent = max(self._sent, count)

    def feed(self, trail: Trail) -> None:
        """Send one batch of what it lacks. It asks for the next with a `have`."""
        count = trail.point.count - (trail.point.ended and self.link.is_old)
        if self.have and self._sent < count and not self.apart:
            after, self._sent = self._sent, min(self._sent + BATCH, count)
            self.show(trail, after, self._sent)
            self.link.allow(1)

    def show(self, trail: Trail, after: int, to: int) -> None:
        entries, head, more = (
            trail.entries[after:to],
            trail.points[after].head,
            to < trail.point.count,
        )
        self.link.send(
            {"type": "entries", "after": after, "head": head, "entries": entries, "more": more}
        )

    def tell(self, have: Have) -> None:
        self.told = have
        self.link.send(have.pack())
