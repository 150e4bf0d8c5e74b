"""Game ids as people see and type them."""

from collections.abc import Mapping
from typing import TypeVar

from engine import Refusal

T = TypeVar("T")
SHOWN, FEWEST = 8, 4  # characters


def short_id(id: str) -> str:
    return id[:SHOWN]


def find_by_id(things: Mapping[str, T], typed: str) -> T | None:
    """The one whose id begins so. Raises Refusal if several do."""
    start = typed.strip().lower()
    found = [thing for id, thing in things.items() if len(start) >= FEWEST and id.startswith(start)]
    if len(found) > 1:
        raise Refusal(f"the ids of {len(found)} games begin with {start}; give more of it")
    return next(iter(found), None)
