"""Who may sit in each seat. It is kept apart from the game file, which must stay safe to share."""

from collections.abc import Iterable, Set
from typing import Generic, TypeVar

import msgspec

from engine.text import fold_name
from fool_tui.server.people.guest import Guest, account_id, account_identity, new_code

T = TypeVar("T")

IDENTITIES_KEPT = 8
BROWSER = "browser "  # begins the code of a browser's seat


class Claim(msgspec.Struct, eq=False):
    """A seat belongs to whoever has its code, or one of its `Guest.identities`."""

    code: str
    identities: list[str] = msgspec.field(default_factory=list)

    @classmethod
    def of(cls, guest: Guest) -> "Claim":
        """A new claim. An account's has a code that isn't shown, so a removed key loses it."""
        code = new_code() if guest.account else guest.code
        return cls(code, [guest.identity] if guest.identity else [])

    @property
    def account(self) -> str | None:
        """The id of the account that the seat's result goes to."""
        return next(filter(None, map(account_id, self.identities)), None)

    @property
    def proofs(self) -> tuple[str, ...]:
        return self.code, *self.identities

    def fits(self, proofs: Set[str]) -> bool:
        return not proofs.isdisjoint(self.proofs)

    def trust(self, identity: str | None) -> bool:
        """Let this identity have the seat. Return whether it was added."""
        if identity is None or identity in self.identities:
            return False
        self.identities = [*self.identities, identity][-IDENTITIES_KEPT:]
        return True

    def follow(self, guest: Guest) -> bool:
        """Keep a holder's seat under their latest identity. Return whether anything changed."""
        before, account = self.identities, guest.account
        if not self.account:
            self.trust(guest.identity)
        if account and account_identity(account) in self.identities:
            # A key that loses the name must lose the seat too.
            by_key = {f"{key} {fold_name(account.name)}" for key in account.fingerprints}
            self.identities = [each for each in self.identities if each not in by_key]
        return self.identities != before


class Seating(msgspec.Struct):
    """What a table needs beside its game file. It is stored, so a new field needs a default."""

    claims: dict[int, Claim]
    hints: bool = False
    rated: bool = False
    after: str | None = None  # for a rematch, the id of the game before
    private: bool = False
    watchers: bool = False  # whether others may watch a private table all the same
    link: str | None = None  # the token that seats browsers
    address: str = ""  # the network of whoever opened it

    @property
    def is_public(self) -> bool:
        return self.watchers or not self.private

    def admits(self, proofs: Set[str]) -> bool:
        """Whether someone may see the game, now or once it is over."""
        return self.is_public or self.link in proofs or not proofs.isdisjoint(self.proofs())

    def proofs(self) -> frozenset[str]:
        """Every code and identity that gives one of the seats."""
        return frozenset(proof for claim in self.claims.values() for proof in claim.proofs)


class ProofIndex(Generic[T]):
    """Guests or games by proof: a seat code, an identity or a link. Every turn looks some up."""

    def __init__(self) -> None:
        self.proofs: dict[T, frozenset[str]] = {}
        self._by_proof: dict[str, set[T]] = {}

    def put(self, item: T, proofs: frozenset[str]) -> None:
        for proof in self.proofs.get(item, ()):
            self._by_proof[proof].remove(item)
            if not self._by_proof[proof]:
                del self._by_proof[proof]
        self.proofs[item] = proofs
        for proof in proofs:
            self._by_proof.setdefault(proof, set()).add(item)

    def remove(self, item: T) -> None:
        self.put(item, frozenset())
        del self.proofs[item]

    def find(self, proofs: Iterable[str]) -> set[T]:
        return {item for proof in proofs for item in self._by_proof.get(proof, ())}


class ListedClaim(msgspec.Struct):
    """A claim as an invitation lists it, and the seats files of releases 1.0 and 1.1."""

    seat: int
    code: str
    identities: list[str]
