"""Someone who has logged in, and what proves that a seat is theirs."""

import re
import secrets

from fool_tui.table.chat import Person

_SPEAKING_RATE = (10, 1)  # lines at once, and lines a second
# Nothing that is easily misread: no i, l, o, 0 or 1.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code(groups: int = 2) -> str:
    """Groups of four letters, each worth nearly 20 bits."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(groups))


def same_code(typed: str, code: str) -> bool:
    """Letter case, spaces and hyphens don't count."""
    typed, code = (re.sub(r"[\s-]", "", text.lower()) for text in (typed, code))
    return secrets.compare_digest(typed.encode(errors="replace"), code.encode())


class Guest(Person):
    """A name proves nothing. A seat belongs to a code, which a known `identity` brings back."""

    def __init__(self, name: str, address: str, identity: str | None = None) -> None:
        super().__init__(name, _SPEAKING_RATE)
        self.address = address
        self.identity = identity  # a public key's fingerprint, with the name that it logged in by
        self.codes = [new_code()]

    @property
    def code(self) -> str:
        """The one that new seats are kept under."""
        return self.codes[-1]
