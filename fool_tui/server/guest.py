"""Someone who has logged in, and what proves that a seat is theirs."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine import Refusal
from engine.setup import MAX_NAME
from engine.text import clean_text, fold_name
from fool_tui.budget import Budget
from fool_tui.table.base import Table
from fool_tui.table.room import Room
from fool_tui.table.updates import MAX_CHAT, Said

# Nothing that is easily misread: no i, l, o, 0 or 1.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code(groups: int = 2) -> str:
    """Groups of four letters, each worth nearly 20 bits."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(groups))


def same_code(typed: str, code: str) -> bool:
    """Letter case, spaces and hyphens don't count."""
    typed, code = (re.sub(r"[\s-]", "", text.lower()) for text in (typed, code))
    return secrets.compare_digest(typed.encode(errors="replace"), code.encode())


def unique_name(name: str, taken: Iterable[str]) -> str:
    """The name, or else the first of "Ann 2", "Ann 3"... that is free."""
    folded = set(map(fold_name, taken))
    unique, number = name, 1
    while fold_name(unique) in folded:
        number += 1
        unique = f"{name[: MAX_NAME - len(str(number)) - 1]} {number}"
    return unique


@dataclass(eq=False)
class Guest:
    """A name proves nothing. A seat belongs to a code, which a known `identity` brings back."""

    name: str
    address: str
    identity: str | None = None  # a public key's fingerprint, with the name that it logged in by
    codes: list[str] = field(default_factory=lambda: [new_code()])
    places: list[Table | Room] = field(default_factory=list)  # left when the line drops
    _chatter: Budget = field(default_factory=lambda: Budget(burst=10, per_second=1))

    @property
    def code(self) -> str:
        """The one that new seats are kept under."""
        return self.codes[-1]

    @property
    def as_watcher(self) -> str:
        """Marked, since anybody can log in by an absent player's name."""
        return f"{self.name} (watching)"

    def says(self, text: str, name: str | None = None) -> Said:
        text = clean_text(text, "a message", MAX_CHAT)
        if not self._chatter.spend():
            raise Refusal("that is too many messages at once; wait a moment")
        return Said(name or self.name, text)
