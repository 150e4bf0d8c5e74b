"""Someone who has logged in, and what proves that a name or a seat is theirs."""

import secrets
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine import Refusal
from engine.text import fold_name
from fool_tui.server.store.accounts import Account
from fool_tui.storage.settings import CHOICES, Settings
from fool_tui.table.chat import Person
from fool_tui.table.updates import Notice, Publisher, Said

MUTED = "the server's owner has muted you"
_ACCOUNT = "account "
_SPEAKING_RATE = (10, 1)  # lines at once, and lines a second
# Nothing that is easily misread: no i, l, o, 0 or 1.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code(groups: int = 2) -> str:
    """Groups of four letters, each worth nearly 20 bits."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(groups))


def account_identity(account: Account) -> str:
    return _ACCOUNT + account.id


def account_id(identity: str) -> str | None:
    return identity.removeprefix(_ACCOUNT) if identity.startswith(_ACCOUNT) else None


@dataclass
class GuestSettings(Settings):
    """Settings with no file. For a guest who owns a name, `keep` stores each change."""

    keep: Callable[[dict[str, Any]], None] | None = None

    def change(self, **values: object) -> None:
        super().change(**values)
        if self.keep:
            self.keep(values)

    def follow(self, stored: dict[str, Any], keep: Callable[[dict[str, Any]], None]) -> None:
        """Load an account's settings, and store this visit's changes to any that it lacks."""
        for key, value in stored.items():
            if value in CHOICES.get(key, ()) or key == "last_game":
                setattr(self, key, value)
        self.keep = keep
        if new := {key: value for key, value in self._changes.items() if key not in stored}:
            keep(new)


class Guest(Person, Publisher):
    """One connection's person. What they `publish` reaches them on any screen."""

    def __init__(self, name: str, address: str, keys: tuple[str, ...] = ()) -> None:
        Person.__init__(self, name, _SPEAKING_RATE)
        Publisher.__init__(self)
        self.address = address
        self.keys = keys  # fingerprints of the keys that signed this login
        self.asked_name = name  # the SSH user name
        self.name_taken = False  # whether someone else owns `asked_name`
        self.account: Account | None = None
        self.codes = [new_code()]  # seat codes, which are all that a guest with no key has
        self.link: str | None = None  # that a browser came by; such a guest has no lobby
        self.only_waits = False  # whether this is `ssh … wait`, with nobody looking
        self.settings = GuestSettings()
        self.greeting: list[str] = []  # to show once, on arrival
        self.is_muted: Callable[[], bool] = lambda: False
        self.arrived = time.time()
        self.port = 22  # that they came by
        self.disconnect: Callable[[str], None] = lambda farewell: None

    @property
    def code(self) -> str:
        """The seat code that new seats are kept under."""
        return self.codes[-1]

    @property
    def has_lobby(self) -> bool:
        return not self.link and not self.only_waits

    @property
    def identities(self) -> list[str]:
        """The strings that give this guest a seat without its code.

        Each is an account id, or, for a seat that was taken with no account, a fingerprint with
        a name.
        """
        ids = (self.account.id, *self.account.former_ids) if self.account else ()
        names = dict.fromkeys(map(fold_name, (self.asked_name, self.name)))
        return [_ACCOUNT + id for id in ids] + [f"{k} {n}" for n in names for k in self.keys]

    @property
    def identity(self) -> str | None:
        """The identity that new seats are kept under."""
        return next(iter(self.identities), None)

    @property
    def ssh_command(self) -> str:
        """What this guest types to come back, to which a word can be added."""
        name = (self.account.login or self.account.name) if self.account else self.asked_name
        options = () if self.port == 22 else ("-p", str(self.port))
        return shlex.join(["ssh", *options, f"{name}@HOST"])

    def is_same(self, other: "Guest") -> bool:
        """Whether the two connections are known to be one person's."""
        if self.account or other.account:
            return self.account is other.account
        return self is other or not set(self.identities).isdisjoint(other.identities)

    def tell(self, text: str) -> None:
        self.publish(Notice(text))

    def check_voice(self) -> None:
        """Call it before others are shown any text that this guest chose, such as a name."""
        if self.is_muted():
            raise Refusal(MUTED)

    def says(self, text: object, name: str) -> Said:
        self.check_voice()
        return super().says(text, name)
