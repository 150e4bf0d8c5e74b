"""The names that are owned, each with its keys, passphrase and settings.

All are held in memory, because look-alike spellings can't be found in SQL. A change counts only
once the database has it.
"""

import hashlib
import json
import secrets
import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from engine import Refusal
from engine.text import name_forms
from fool_tui.server.store.database import Database
from fool_tui.server.store.results import merge_results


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
    former_ids: tuple[str, ...] = ()  # of the accounts merged into this one

    @property
    def has_passphrase(self) -> bool:
        return self.passphrase is not None

    @property
    def fingerprints(self) -> set[str]:
        return {key.fingerprint for key in self.keys}


class _Person(Protocol):
    account: Account | None


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_id: dict[str, Account] = {}
        self._by_form: dict[tuple[int, str], Account] = {}
        self._by_key: dict[str, list[Account]] = defaultdict(list)
        self._count = 0
        keys = defaultdict(list)
        for id, *key in database.read("SELECT * FROM keys ORDER BY added"):
            keys[id].append(Key(*key))
        # Index the oldest last, so that it wins if newer Unicode data makes two names look alike.
        rows = database.read("SELECT * FROM accounts ORDER BY created DESC")
        for *values, merged_into in rows:
            if merged_into is None:
                account = Account(*values)
                account.keys = tuple(keys[account.id])
                self._index(account)
        for id, *_, merged_into in rows:
            if merged_into is not None:
                self._by_id[id] = self._by_id[merged_into]
                self._by_id[id].former_ids += (id,)

    def __len__(self) -> int:
        return self._count

    def get(self, id: str | None) -> Account | None:
        """The account with this id, or the one that it was merged into."""
        return self._by_id.get(id or "")

    def find(self, name: str) -> Account | None:
        """The owner of this name, in any letter case or look-alike spelling."""
        return next(filter(None, map(self._by_form.get, enumerate(name_forms(name)))), None)

    def of_key(self, fingerprint: str) -> list[Account]:
        return list(self._by_key.get(fingerprint, ()))

    def of_code(self, code: bytes) -> Account | None:
        sql = "SELECT account FROM codes WHERE digest = ? AND expires > ?"
        rows = self._database.read(sql, hashlib.sha256(code).hexdigest(), time.time())
        return self.get(rows[0][0]) if rows else None

    def check_free(self, name: str, guest: _Person) -> None:
        """Raise Refusal if the name belongs to someone other than this guest."""
        if (owner := self.find(name)) and owner is not guest.account:
            raise Refusal(f"the name {owner.name} belongs to someone else; pick another")

    async def create(self, name: str, fingerprint: str | None, passphrase: str | None) -> Account:
        now = int(time.time())
        # Ids are random, so that a seats file never names a stranger in another database.
        account = Account(secrets.token_hex(8), name, now, now, passphrase)
        account.keys = (Key.new(fingerprint),) if fingerprint else ()

        def insert(db: sqlite3.Connection) -> None:
            row = account.id, name, now, now, passphrase
            db.execute("INSERT INTO accounts VALUES (?, ?, ?, ?, ?, '{}', NULL)", row)
            _write_keys(db, account.id, account.keys)

        await self._database.write(insert)
        self._index(account)
        return account

    async def set_keys(self, account: Account, keys: tuple[Key, ...]) -> None:
        """Replace the keys. The one-time code is deleted, as a removed key may have made it."""

        def change(db: sqlite3.Connection) -> None:
            _write_keys(db, account.id, keys)
            db.execute("DELETE FROM codes WHERE account = ?", (account.id,))

        await self._database.write(change)
        self._unindex(account)
        account.keys = keys
        self._index(account)

    async def set_code(self, account: Account, code: bytes, seconds: int) -> None:
        row = account.id, hashlib.sha256(code).hexdigest(), int(time.time()) + seconds
        sql = "INSERT OR REPLACE INTO codes VALUES (?, ?, ?)"
        await self._database.write(lambda db: db.execute(sql, row))

    async def set_passphrase(self, account: Account, hashed: str | None) -> None:
        sql = "UPDATE accounts SET passphrase = ? WHERE id = ?"
        await self._database.write(lambda db: db.execute(sql, (hashed, account.id)))
        account.passphrase = hashed

    async def merge(self, source: Account, target: Account, keys: tuple[Key, ...]) -> None:
        """Give `target` these keys and all that `source` has played, and free `source`'s name."""
        passphrase = target.passphrase or source.passphrase

        def change(db: sqlite3.Connection) -> None:
            ids = {"source": source.id, "target": target.id, "passphrase": passphrase}
            for sql in (
                "UPDATE accounts SET merged_into = :target, passphrase = NULL "
                "WHERE :source IN (id, merged_into)",
                "UPDATE accounts SET passphrase = :passphrase WHERE id = :target",
                "DELETE FROM codes WHERE account IN (:source, :target)",
            ):
                db.execute(sql, ids)
            _write_keys(db, source.id, ())
            _write_keys(db, target.id, keys)
            merge_results(db, source.id, target.id)

        await self._database.write(change)
        self._unindex(source)
        self._unindex(target)
        target.keys, target.passphrase = keys, passphrase
        target.former_ids += (source.id, *source.former_ids)
        self._index(target)

    def keep_settings(self, account: Account, values: dict[str, Any]) -> None:
        account.settings = json.dumps(json.loads(account.settings) | values)
        row = account.settings, account.id
        sql = "UPDATE accounts SET settings = ? WHERE id = ?"
        self._database.write_soon(lambda db: db.execute(sql, row))

    def note_visit(self, account: Account, fingerprints: tuple[str, ...]) -> None:
        account.last_seen = now = int(time.time())
        account.keys = tuple(
            key._replace(last_used=now) if key.fingerprint in fingerprints else key
            for key in account.keys
        )

        def change(db: sqlite3.Connection) -> None:
            db.execute("UPDATE accounts SET last_seen = ? WHERE id = ?", (now, account.id))
            db.executemany(
                "UPDATE keys SET last_used = ? WHERE account = ? AND fingerprint = ?",
                [(now, account.id, fingerprint) for fingerprint in fingerprints],
            )

        self._database.write_soon(change)

    def _index(self, account: Account) -> None:
        self._count += 1
        self._by_id |= dict.fromkeys((account.id, *account.former_ids), account)
        self._by_form |= dict.fromkeys(enumerate(name_forms(account.name)), account)
        for key in account.keys:
            self._by_key[key.fingerprint].append(account)

    def _unindex(self, account: Account) -> None:
        self._count -= 1
        for form in enumerate(name_forms(account.name)):
            if self._by_form.get(form) is account:
                del self._by_form[form]
        for key in account.keys:
            self._by_key[key.fingerprint].remove(account)


def _write_keys(db: sqlite3.Connection, account: str, keys: tuple[Key, ...]) -> None:
    db.execute("DELETE FROM keys WHERE account = ?", (account,))
    db.executemany("INSERT INTO keys VALUES (?, ?, ?, ?)", [(account, *key) for key in keys])
