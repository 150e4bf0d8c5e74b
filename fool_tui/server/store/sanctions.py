"""Bans and mutes."""

import ipaddress
import json
import time
from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from engine.text import name_forms
from fool_tui.server.store.accounts import Accounts
from fool_tui.server.store.database import Database

Kind = Literal["ban", "mute"]
BANNED = "you are banned from this server"


class Suspect(Protocol):
    """What a guest is known by."""

    name: str
    address: str
    keys: tuple[str, ...]
    codes: list[str]


class Sanction(NamedTuple):
    kind: Kind
    target: str  # a name, or a network such as 203.0.113.7/32
    is_address: bool
    since: int
    marks: frozenset[str]  # the key fingerprints and seat codes that it covers under any name


class Sanctions:
    def __init__(self, database: Database, accounts: Accounts) -> None:
        self._database, self._accounts = database, accounts
        self.all = [
            Sanction(kind, target, bool(is_address), since, frozenset(json.loads(marks)))
            for kind, target, is_address, since, marks in database.read(
                "SELECT * FROM sanctions ORDER BY since"
            )
        ]
        self._index()

    def covers(self, kind: Kind, guest: Suspect, name: str | None = None) -> bool:
        """Whether the guest is banned or muted. `name` is checked in place of their own."""
        owned = (account.name for key in guest.keys for account in self._accounts.of_key(key))
        return bool(self.all) and (
            any(self.covers_name(kind, each) for each in (name or guest.name, *owned))
            or any(self.covers_mark(kind, mark) for mark in (*guest.keys, *guest.codes))
            or (kind == "ban" and self.bans_address(guest.address))
        )

    def covers_name(self, kind: Kind, name: str) -> bool:
        return self.find(kind, name, is_address=False) is not None

    def covers_mark(self, kind: Kind, mark: str) -> bool:
        return (kind, mark) in self._marks

    def bans_address(self, address: str) -> bool:
        try:
            host = ipaddress.ip_address(address.partition("%")[0])
        except ValueError:
            return False
        host = getattr(host, "ipv4_mapped", None) or host
        return any(host in network for network in self._networks)

    def find(self, kind: Kind, target: str, is_address: bool) -> Sanction | None:
        if is_address:
            return next((each for each in self.all if each[:3] == (kind, target, True)), None)
        found = (self._names.get((kind, form)) for form in enumerate(name_forms(target)))
        return next(filter(None, found), None)

    async def add(self, kind: Kind, target: str, is_address: bool, marks: Iterable[str]) -> None:
        """Add a sanction. If the target has one already, add the marks to it."""
        old = self.find(kind, target, is_address)
        new = old or Sanction(kind, target, is_address, int(time.time()), frozenset())
        new = new._replace(marks=new.marks | set(marks))
        row = *new[:4], json.dumps(sorted(new.marks))
        sql = "INSERT OR REPLACE INTO sanctions VALUES (?, ?, ?, ?, ?)"
        await self._database.write(lambda db: db.execute(sql, row))
        self.all = [*(each for each in self.all if each[:3] != new[:3]), new]
        self._index()

    async def lift(self, sanction: Sanction) -> None:
        sql = "DELETE FROM sanctions WHERE kind = ? AND target = ? AND is_address = ?"
        await self._database.write(lambda db: db.execute(sql, sanction[:3]))
        self.all = [each for each in self.all if each[:3] != sanction[:3]]
        self._index()

    def _index(self) -> None:
        self._networks = [ipaddress.ip_network(each.target) for each in self.all if each.is_address]
        self._marks = {(each.kind, mark) for each in self.all for mark in each.marks}
        self._names = {
            (each.kind, form): each
            for each in self.all
            if not each.is_address
            for form in enumerate(name_forms(each.target))
        }


def as_network(text: str) -> str | None:
    """The network that an address or a CIDR range stands for. One IPv6 address is its /64."""
    try:
        network = ipaddress.ip_network(text.strip().strip("[]").partition("%")[0], strict=False)
    except ValueError:
        return None
    if network.version == 6 and "/" not in text:
        mapped = network.network_address.ipv4_mapped
        return f"{mapped}/32" if mapped else str(network.supernet(new_prefix=64))
    return str(network)
