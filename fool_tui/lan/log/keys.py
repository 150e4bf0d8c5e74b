"""Hashes and signatures, and the one secret from which a peer derives all of its own."""

import hashlib
import secrets
from typing import Annotated

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta

HASH_BYTES = 32
Hash = Annotated[bytes, Meta(min_length=HASH_BYTES, max_length=HASH_BYTES)]  # or a key, or a share
Signature = Annotated[bytes, Meta(min_length=64, max_length=64)]


def digest(purpose: str, *parts: object) -> bytes:
    """Hash the parts under a purpose. The order of a map's keys doesn't affect the result."""
    return hashlib.sha256(msgpack.packb([f"fool {purpose}", *map(_in_order, parts)])).digest()


def _in_order(value: object) -> object:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value, key=str)}
    if isinstance(value, list | tuple):
        return [_in_order(item) for item in value]
    return value


def signed_by(key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


class Identity:
    """One peer in one game. `key` is public, and `secret` never leaves the data folder."""

    def __init__(self, secret: bytes | None = None) -> None:
        self.secret = secret or secrets.token_bytes(HASH_BYTES)
        self._private = Ed25519PrivateKey.from_private_bytes(digest("key", self.secret))
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, message: bytes) -> bytes:
        return self._private.sign(message)
