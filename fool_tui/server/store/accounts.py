"""The names that are owned, each with its keys, passphrase and settings.

All are held in memory, because look-alike spellings can't be found in SQL. A change counts only
once the database has it.
"""

import hashlib
import json
import re
import secrets
import stringprep
import time
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine import Refusal
from engine.setup import MAX_NAME
from engine.text import fold_name, name_forms, name_key
from fool_tui.server.store.database import Database, Statement

# OpenSSH refuses these in a user's name, or expands them.
_UNSENDABLE = re.compile(r"""['`";&<>|(){}%\\]""")
_LIKE_AN_OPTION = re.compile(r"(?<!\S)-+")
# SASLprep (RFC 4013) refuses these, such as whatever is newer than Unicode 3.2.
_UNPREPARABLE = [
    getattr(stringprep, f"in_table_{name}")
    for name in ("a1", "c21_c22", "c3", "c4", "c6", "c7", "c8", "c9")
]


def ssh_spelling(name: str) -> str:
    """As much of the name as SSH can carry."""
    if not name.isascii():
        name = "".join(c for c in name if not any(table(c) for table in _UNPREPARABLE))
        name = unicodedata.normalize("NFKC", name)[:MAX_NAME]
        # A name that is written from right to left must be so from end to end.
        if at := [index for index, char in enumerate(name) if stringprep.in_table_d1(char)]:
            name = "".join(c for c in name[at[0] : at[-1] + 1] if not stringprep.in_table_d2(c))
    return _LIKE_AN_OPTION.sub("", _UNSENDABLE.sub("", name)).strip()


def ssh_carries(name: str) -> bool:
    return ssh_spelling(name) == unicodedata.normalize("NFKC", name)


class Key(NamedTuple):
    fingerprint: str
    added: int
    last_used: int

    @classmethod
    def new(cls, fingerprint: str) -> "Key":
        return cls(fingerprint, now := int(time.time()), now)


@dataclass(eq=False, slots=True)
class Account:
    id: str
    name: str
    created: int
    last_seen: int
    passphrase: str | None = None  # as `passphrases.hash_passphrase` made it
    settings: str = "{}"  # JSON, of those that were changed
    keys: tuple[Key, ...] = ()
    former_ids: tuple[str, ...] = ()  # of the accounts that release 1.1 merged into this one
    login: str | None = None  # for a name from release 1.1 that SSH can't carry

    @property
    def fingerprints(self) -> set[str]:
        return {key.fingerprint for key in self.keys}


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[str | None, Account] = {}
        self._by_form: dict[tuple[int, str], Account] = {}
        self._by_key: dict[str, list[Account]] = defaultdict(list)
        keys = defaultdict(list)
        for id, *key in database.read("SELECT * FROM keys ORDER BY added"):
            keys[id].append(Key(*key))
        rows = database.read("SELECT * FROM accounts ORDER BY created, id")
        for *values, merged_into in rows:
            if merged_into is None:
                self._index(account := Account(*values), tuple(keys[account.id]))
        for account in self._by_id.values():
            if not ssh_carries(account.name):
                login = ssh_spelling(account.name)
                is_free = name_key(login) and self.find(login) in (None, account)
                account.login = login if is_free else f"id-{account.id[:8]}"
                self._index_name(account.login, account)
        self._merged = {id: merged_into for id, *_, merged_into in rows if merged_into}
        for id, merged_into in self._merged.items():
            self._by_id[merged_into].former_ids += (id,)

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, id: str | None) -> Account | None:
        """The account with this id, or the one that it was merged into."""
        return self._by_id.get(self._merged.get(id, id))

    def find(self, name: str) -> Account | None:
        """The owner of this name, in any letter case or look-alike spelling."""
        return next(filter(None, map(self._by_form.get, _forms(name))), None)

    def of_key(self, fingerprint: str) -> list[Account]:
        return list(self._by_key.get(fingerprint, ()))

    def of_code(self, code: bytes) -> Account | None:
        sql = "SELECT account FROM codes WHERE digest = ? AND expires > ?"
        rows = self._database.read(sql, hashlib.sha256(code).hexdigest(), time.time())
        return self.get(rows[0][0]) if rows else None

    def check_free(self, name: str, own: Account | None) -> None:
        """Raise Refusal if the name belongs to an account other than `own`."""
        if (owner := self.find(name)) and owner is not own:
            raise Refusal(f"the name {owner.name} belongs to someone else; pick another")

    async def create(self, name: str, fingerprint: str | None, passphrase: str | None) -> Account:
        now = int(time.time())
        # Ids are random, so that a seats file never names a stranger in another database.
        account = Account(secrets.token_hex(8), name, now, now, passphrase)
        keys = (Key.new(fingerprint),) if fingerprint else ()
        sql = "INSERT INTO accounts VALUES (?, ?, ?, ?, ?, '{}', NULL)"
        row = account.id, name, now, now, passphrase
        await self._database.write((sql, *row), *_inserts(account, keys))
        self._index(account, keys)
        return account

    async def set_access(
        self, account: Account, keys: tuple[Key, ...], passphrase: str | None
    ) -> None:
        """Replace all that opens the name. A one-time code goes: a lost key may have made it."""
        await self._database.write(
            ("UPDATE accounts SET passphrase = ? WHERE id = ?", passphrase, account.id),
            ("DELETE FROM codes WHERE account = ?", account.id),
            ("DELETE FROM keys WHERE account = ?", account.id),
            *_inserts(account, keys),
        )
        account.passphrase = passphrase
        self._index(account, keys)

    async def set_code(self, account: Account, code: bytes, seconds: int) -> None:
        row = account.id, hashlib.sha256(code).hexdigest(), int(time.time()) + seconds
        await self._database.write(("REPLACE INTO codes VALUES (?, ?, ?)", *row))

    def keep_settings(self, account: Account, values: dict[str, Any]) -> None:
        account.settings = json.dumps(json.loads(account.settings) | values)
        sql = "UPDATE accounts SET settings = ? WHERE id = ?"
        self._database.write_soon((sql, account.settings, account.id))

    def note_visit(self, account: Account, fingerprints: tuple[str, ...]) -> None:
        account.last_seen = now = int(time.time())
        account.keys = tuple(
            key._replace(last_used=now) if key.fingerprint in fingerprints else key
            for key in account.keys
        )
        used = "UPDATE keys SET last_used = ? WHERE account = ? AND fingerprint = ?"
        self._database.write_soon(
            ("UPDATE accounts SET last_seen = ? WHERE id = ?", now, account.id),
            *((used, now, account.id, fingerprint) for fingerprint in fingerprints),
        )

    def _index(self, account: Account, keys: tuple[Key, ...]) -> None:
        """Take in an account, with these keys in place of any that it had."""
        for key in account.keys:
            self._by_key[key.fingerprint].remove(account)
        for key in keys:
            self._by_key[key.fingerprint].append(account)
        self._by_id[account.id], account.keys = account, keys
        self._index_name(account.name, account)

    def _index_name(self, name: str, account: Account) -> None:
        for form in _forms(name):
            self._by_form.setdefault(form, account)


def _forms(name: str) -> list[tuple[int, str]]:
    """The exact one comes first, since two stored names may be older than their likeness."""
    return list(enumerate((fold_name(name), *name_forms(name))))


def _inserts(account: Account, keys: tuple[Key, ...]) -> list[Statement]:
    return [("INSERT INTO keys VALUES (?, ?, ?, ?)", account.id, *key) for key in keys]
