"""Bans and mutes."""

import ipaddress
import json
import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.text import name_forms
from fool_tui.lan.addresses import as_ip
from fool_tui.server.limits import network_of
from fool_tui.server.store.database import Database

Kind = Literal["ban", "mute"]
BANNED = "you are banned from this server"


class Sanction(NamedTuple):
    kind: Kind
    target: str  # a name, or a network such as 203.0.113.7/32
    is_address: bool
    since: int
    marks: frozenset[str]  # the key fingerprints and seat codes that it covers under any name


class Sanctions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._load()

    def covers_name(self, kind: Kind, name: str) -> bool:
        return self.find(kind, name, is_address=False) is not None

    def covers_mark(self, kind: Kind, mark: str) -> bool:
        return (kind, mark) in self._marks

    def bans_address(self, address: str) -> bool:
        host = as_ip(address.partition("%")[0])
        return host is not None and any(host in network for network in self._networks)

    def find(self, kind: Kind, target: str, is_address: bool) -> Sanction | None:
        if is_address:
            return next((each for each in self.all if each[:3] == (kind, target, True)), None)
        found = (self._names.get((kind, form)) for form in enumerate(name_forms(target)))
        return next(filter(None, found), None)

    async def add(self, kind: Kind, target: str, is_address: bool, marks: Iterable[str]) -> None:
        """Add a sanction. If the target has one already, add the marks to it."""
        old = self.find(kind, target, is_address)
        new = old or Sanction(kind, target, is_address, int(time.time()), frozenset())
        row = *new[:4], json.dumps(sorted(new.marks.union(marks)))
        await self._database.write(("REPLACE INTO sanctions VALUES (?, ?, ?, ?, ?)", *row))
        self._load()

    async def lift(self, sanction: Sanction) -> None:
        sql = "DELETE FROM sanctions WHERE kind = ? AND target = ? AND is_address = ?"
        await self._database.write((sql, *sanction[:3]))
        self._load()

    def _load(self) -> None:
        rows = self._database.read("SELECT * FROM sanctions ORDER BY since")
        self.all = [
            Sanction(kind, target, bool(is_address), since, frozenset(json.loads(marks)))
            for kind, target, is_address, since, marks in rows
        ]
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
    bare = text.strip().strip("[]").partition("%")[0]
    network = network_of(str(host)) if (host := as_ip(bare)) else bare
    try:
        return str(ipaddress.ip_network(network, strict=False))
    except ValueError:
        return None
