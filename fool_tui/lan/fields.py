"""Checked parts of messages and proofs, beyond those that game files have."""

from typing import Any

from engine.errors import quote
from engine.setup import MAX_PLAYERS
from fool_tui.lan.errors import Breach
from fool_tui.storage.records import need

HASH_BYTES = 32
SIGNATURE_BYTES = 64
SEATS = range(MAX_PLAYERS)
COUNTS = range(2**63)


def need_bytes(record: object, key: str, size: int = HASH_BYTES) -> bytes:
    value = need(record, key, bytes)
    if len(value) != size:
        raise Breach(f"{key!r} must have {size} bytes, not {len(value)}")
    return value


def need_number(record: object, key: str, allowed: range = COUNTS) -> int:
    value = need(record, key, int)
    if value not in allowed:
        raise Breach(f"{key!r} can't be {quote(value)}")
    return value


def need_list(record: object, key: str, most: int) -> list[Any]:
    values = need(record, key, list)
    if len(values) > most:
        raise Breach(f"{key!r} can have at most {most} items, not {len(values)}")
    return values


def need_numbers(record: object, key: str, allowed: range = SEATS) -> tuple[int, ...]:
    """At most a number for each seat."""
    values = need_list(record, key, MAX_PLAYERS)
    if not all(type(value) is int and value in allowed for value in values):
        raise Breach(f"{key!r} can't be {quote(values)}")
    return tuple(values)
