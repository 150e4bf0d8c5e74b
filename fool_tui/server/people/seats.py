"""Who may sit in each seat. It is kept apart from the game file, which must stay safe to share."""

from collections.abc import Set
from dataclasses import dataclass, field

from fool_tui.server.people.guest import Guest, account_id, new_code
from fool_tui.storage.errors import FileError
from fool_tui.storage.frames import Record
from fool_tui.storage.records import need

IDENTITIES_KEPT = 8


@dataclass(eq=False)
class Claim:
    """A seat belongs to whoever has its code, or one of its `Guest.identities`."""

    code: str
    identities: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, guest: Guest) -> "Claim":
        """A new claim. An account's has a code that isn't shown, so a removed key loses it."""
        code = new_code() if guest.account else guest.code
        return cls(code, [guest.identity] if guest.identity else [])

    @property
    def account(self) -> str | None:
        """The id of the account that the seat's result goes to."""
        return next(filter(None, map(account_id, self.identities)), None)

    def fits(self, proofs: Set[str]) -> bool:
        return self.code in proofs or not proofs.isdisjoint(self.identities)

    def trust(self, identity: str | None) -> bool:
        """Let this identity have the seat. Return whether it was added."""
        if identity is None or identity in self.identities:
            return False
        self.identities = [*self.identities, identity][-IDENTITIES_KEPT:]
        return True


@dataclass
class Seating:
    """What a table needs beside its game file."""

    claims: dict[int, Claim]
    hints: bool = False
    rated: bool = False
    after: str | None = None  # for a rematch, the id of the game before

    def proofs(self) -> frozenset[str]:
        """Every code and identity that gives one of the seats."""
        return frozenset(
            p for claim in self.claims.values() for p in (claim.code, *claim.identities)
        )


def proofs_of(guest: Guest) -> frozenset[str]:
    return frozenset((*guest.codes, *guest.identities))


def pack_claims(claims: dict[int, Claim]) -> list[Record]:
    return [
        {"seat": seat, "code": claim.code, "identities": claim.identities}
        for seat, claim in claims.items()
    ]


def unpack_claims(seats: list[Record]) -> dict[int, Claim]:
    claims = {
        need(seat, "seat", int): Claim(need(seat, "code", str), need(seat, "identities", list))
        for seat in seats
    }
    if any(type(each) is not str for claim in claims.values() for each in claim.identities):
        raise FileError("an identity must be text")
    return claims
