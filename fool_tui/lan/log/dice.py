"""Dice that every person at the table has a share in, and that none of them can steer.

A person's shares are a hash chain, revealed from its end. So one commitment fixes them all, and
a share tells nothing about the next.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import count, islice

from engine.refusals import SIDES
from fool_tui.lan.log.keys import HASH_BYTES, Identity, digest

MAX_THROWS = 20_000
# Bytes from here up would make the low faces likelier.
_UNEVEN = 256 - 256 % SIDES


def share_before(key: bytes, share: bytes) -> bytes:
    """The previous share. The owner's key is hashed in, so nobody can reuse another's chain."""
    return sha256(b"fool share" + key + share).digest()


def share_of(me: Identity, branch: bytes, throw: int) -> bytes:
    """My share in a branch's throw of this number. Number 0 is the commitment."""
    start = (MAX_THROWS - throw) * HASH_BYTES
    return _chain(me.key, digest("chain", me.secret, branch))[start : start + HASH_BYTES]


@lru_cache(maxsize=32)
def _chain(key: bytes, seed: bytes) -> bytes:
    shares = [seed]
    for _ in range(MAX_THROWS):
        shares.append(share_before(key, shares[-1]))
    return b"".join(shares)


def faces_from(shares: Sequence[bytes], dice: int) -> tuple[int, ...]:
    even = (byte for byte in _stream(shares) if byte < _UNEVEN)
    return tuple(1 + byte % SIDES for byte in islice(even, dice))


def _stream(shares: Sequence[bytes]) -> Iterator[int]:
    for block in count():
        yield from digest("dice", block, shares)
