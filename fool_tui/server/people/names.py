"""Whose a name is: logging in, and all that a guest can do to their account."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import partial

from engine import Refusal
from engine.setup import clean_name
from engine.text import check_new_name, look_alike
from fool_tui.budget import Budget
from fool_tui.lan.net.codes import bare_code
from fool_tui.server.limits import CODE_SECONDS, DAY, Limits, Throttle, network_of, show_day
from fool_tui.server.people.guest import Guest, new_code
from fool_tui.server.people.passphrases import hash_passphrase, is_passphrase
from fool_tui.server.store.accounts import Account, Key, ssh_carries, ssh_spelling
from fool_tui.server.store.database import DatabaseError
from fool_tui.server.store.sanctions import BANNED, Kind
from fool_tui.server.store.store import Store
from fool_tui.table.roster import numbered
from fool_tui.table.updates import Changed
from fool_tui.words.phrases import listed

log = logging.getLogger(__name__)

MAX_KEYS = 16  # of one name
MAX_NAMES = 16  # of one key
RESET_DAYS = 7  # the life of a code from the owner
NOT_KEPT = "your name is not kept; set a passphrase, or come with a key"
RESET = "The server's owner has reset this name."


class Names:
    """Methods raise FoolError, in words that are fit for a guest."""

    def __init__(
        self, store: Store, limits: Limits, guests: list[Guest], changed: Callable[[Guest], None]
    ) -> None:
        """`changed` is called when one of the `guests` has a new name or account."""
        self._accounts, self._sanctions, self._limits = store.accounts, store.sanctions, limits
        self._guests, self._changed = guests, changed
        self._lock = asyncio.Lock()  # what was checked before a write must still hold after it
        self._new_names: dict[str, Budget] = {}
        self._guesses = Throttle()

    async def log_in(self, guest: Guest) -> None:
        """Give the guest the name that they asked for, if they may have it. Refuses the banned."""
        self._check_ban(guest, guest.asked_name)
        guest.is_muted = partial(self.is_under, "mute", guest)
        if guest.keys and not self._accounts.find(guest.asked_name):
            try:
                async with self._lock:
                    if not self._accounts.find(guest.asked_name):
                        await self._create(guest, guest.asked_name, None)
            except (Refusal, DatabaseError) as error:
                log.warning("%s: no account for %s: %s", guest.address, guest.name, error)
                guest.greeting.append(f"Your name is not kept, and you play unrated: {error}.")
        owner = self._accounts.find(guest.asked_name)
        if owner and owner.fingerprints.intersection(guest.keys):
            self._adopt(guest, owner)
        else:
            guest.name_taken = owner is not None
            if guest.is_muted() and not self._sanctions.covers_name("mute", guest.name):
                guest.name = "Guest"  # or each new login would be a line of chat
            guest.name = self.free_name(guest)

    def is_under(self, kind: Kind, guest: Guest, name: str | None = None) -> bool:
        """Whether the guest is banned or muted. `name` is checked in place of their own."""
        sanctions = self._sanctions
        owned = (account.name for key in guest.keys for account in self._accounts.of_key(key))
        return bool(sanctions.all) and (
            any(sanctions.covers_name(kind, each) for each in (name or guest.name, *owned))
            or any(sanctions.covers_mark(kind, mark) for mark in (*guest.keys, *guest.codes))
            or (kind == "ban" and sanctions.bans_address(guest.address))
        )

    def free_name(self, guest: Guest) -> str:
        """The guest's name, with a number if someone else owns it or is here under it."""
        in_lobby = () if guest.link else (other for other in self._guests if not other.link)
        others = [other.name for other in in_lobby if not other.is_same(guest)]
        unowned = (name for name in numbered(guest.name) if not self._accounts.find(name))
        return next(name for name in unowned if not any(look_alike(name, o) for o in others))

    def describe(self, guest: Guest) -> list[str]:
        you, account = f"You are {guest.name}", guest.account
        if guest.name_taken:
            return [f"{you}, as {guest.asked_name} belongs to someone else."]
        if account is None:
            return [f"{you}. No key or passphrase keeps this name, so you play unrated."]
        lines = [f"{you}. The name has been yours since {show_day(account.created)}."]
        for fingerprint, _, last_used in account.keys:
            used = "in use now" if fingerprint in guest.keys else f"last used {show_day(last_used)}"
            lines.append(f"Key {fingerprint}, {used}")
        if account.passphrase:
            lines.append("It has a passphrase.")
        elif not account.keys:
            lines[0] += " Set a passphrase now, or you can't come back to it."
        if account.login:
            lines[0] += f" Log in as {account.login}."
        owned = (each for key in guest.keys for each in self._accounts.of_key(key))
        if others := [each.name for each in owned if each is not account]:
            lines.append(f"This key also logs in as {listed(others)}. Each name has its own games.")
        return lines

    async def pick(self, guest: Guest, name: str) -> None:
        """Go by another name. For a guest with a key, it is then theirs."""
        guest.check_voice()
        name = clean_name(name, "your name")
        self._check_ban(guest, name)
        async with self._lock:
            owner = self._accounts.find(name)
            if owner and owner.fingerprints.intersection(guest.keys):
                return self._adopt(guest, owner)
            self._accounts.check_free(name, guest.account)
            if any(look_alike(name, g.name) and not g.is_same(guest) for g in self._guests):
                raise Refusal(f"someone else is here as {name}; pick another name")
            if guest.keys:
                return self._adopt(guest, await self._create(guest, name, None))
        guest.name, guest.name_taken = name, False
        return self._announce(guest)

    async def new_code(self, guest: Guest) -> str:
        """A one-time code that adds another computer's key. It replaces any earlier one."""
        async with self._lock:
            return await self._code_for(self._own(guest), CODE_SECONDS)

    async def reset(self, account: Account) -> str:
        """Shut out whoever has the name now, and return the code that alone opens it.

        Every key goes, and the passphrase, since the finder of a lost key may have added their own.
        """
        async with self._lock:
            await self._accounts.set_access(account, (), None)
            for guest in [each for each in self._guests if each.account is account]:
                _shut_out(guest, RESET)
            return await self._code_for(account, RESET_DAYS * DAY)

    async def redeem(self, guest: Guest, typed: str) -> None:
        """Add this connection's key to the name that made the code, and log the guest in to it.

        A name that they came by stays as it is, with its keys, seats and results.
        """
        await self._guesses.turn(guest.address)
        if not self._accounts.of_code(code := bare_code(typed)):  # counted before any wait
            self._guesses.wrong(guest.address)
            log.warning("%s: wrong one-time code from %s", guest.address, guest.name)
        async with self._lock:
            if not (target := self._accounts.of_code(code)):
                raise Refusal("that code is wrong, used or too old; get a new one")
            self._check_ban(guest, target.name)
            source, keys = guest.account, target.keys
            # Of several keys that signed, the one that gave them their name is surely their own.
            own = [key for key in guest.keys if source and key in source.fingerprints]
            if guest.keys and target.fingerprints.isdisjoint(guest.keys):
                keys += (Key.new(key := (own or guest.keys)[0]),)
                self._check_names_of(key)
            if len(keys) > MAX_KEYS:
                raise Refusal(f"a name has at most {MAX_KEYS} keys; remove one first")
            await self._accounts.set_access(target, keys, target.passphrase)
            log.info("%s: a one-time code of %s was used", guest.address, target.name)
            if source and source is not target:
                guest.codes = [new_code()]  # a name's connections share their seat codes
                guest.tell(f"The name {source.name} stays yours. Log in under it for its games.")
            self._adopt(guest, target)
        for other in self._others(guest):
            other.tell("Your one-time code was used, and another computer has your name.")

    async def remove_key(self, guest: Guest, fingerprint: str) -> None:
        async with self._lock:
            account = self._own(guest)
            if fingerprint not in account.fingerprints:
                raise Refusal(f"that is not one of the keys of {account.name}")
            keys = tuple(key for key in account.keys if key.fingerprint != fingerprint)
            if not keys and not account.passphrase:
                raise Refusal("that is your only key; add another, or set a passphrase, first")
            await self._accounts.set_access(account, keys, account.passphrase)
        log.info("%s: %s removed the key %s", guest.address, account.name, fingerprint)
        for other in self._others(guest):
            if fingerprint in other.keys and account.fingerprints.isdisjoint(other.keys):
                _shut_out(other, "This key no longer has your name.")
        self._announce(guest)

    async def set_passphrase(self, guest: Guest, text: str | None) -> None:
        """Set the passphrase, or remove it with None. A guest with no account gets one."""
        hashed = None if text is None else await hash_passphrase(text)
        async with self._lock:
            if guest.account is None and hashed:
                self._accounts.check_free(guest.name, None)
                return self._adopt(guest, await self._create(guest, guest.name, hashed))
            account = self._own(guest)
            if hashed is None and not account.keys:
                raise Refusal("only the passphrase keeps your name; add a key first")
            await self._accounts.set_access(account, account.keys, hashed)
        return self._announce(guest)

    async def give_passphrase(self, guest: Guest, text: str) -> None:
        """Log the guest in to the name that they asked for, if this is its passphrase."""
        name, address = guest.asked_name, guest.address
        account = self._accounts.find(name)
        if not account or not (hashed := account.passphrase):
            raise Refusal(f"the name {name} has no passphrase")
        await self._guesses.turn(address)
        await self._guesses.turn(account.id)
        # Counted before the slow hash, or many guesses at once would all pass.
        self._guesses.wrong(account.id)
        if not await is_passphrase(text, hashed) or hashed != account.passphrase:
            self._guesses.wrong(address)
            log.warning("%s: wrong passphrase for %s", address, account.name)
            raise Refusal("that is not the passphrase")
        self._guesses.forgive(account.id)
        self._check_ban(guest, account.name)
        self._adopt(guest, account)

    async def _code_for(self, account: Account, seconds: int) -> str:
        await self._accounts.set_code(account, bare_code(code := new_code(3)), seconds)
        return code

    def _own(self, guest: Guest) -> Account:
        if guest.account is None:
            raise Refusal(NOT_KEPT)
        return guest.account

    def _others(self, guest: Guest) -> list[Guest]:
        return [other for other in self._guests if other is not guest and other.is_same(guest)]

    def _check_ban(self, guest: Guest, name: str) -> None:
        if self.is_under("ban", guest, name):
            raise Refusal(BANNED)

    def _check_names_of(self, key: str) -> None:
        if len(self._accounts.of_key(key)) >= MAX_NAMES:
            raise Refusal(f"one key keeps at most {MAX_NAMES} names")

    async def _create(self, guest: Guest, name: str, passphrase: str | None) -> Account:
        guest.check_voice()
        check_new_name(name, ())
        if not ssh_carries(name):
            instead = ssh_spelling(name) or "another"
            raise Refusal(f"SSH can't log in under the name {name}; go by {instead}")
        key, most = next(iter(guest.keys), None), self._limits.max_new_accounts
        if len(self._accounts) >= self._limits.max_accounts:
            raise Refusal(f"this server keeps at most {self._limits.max_accounts:,} names")
        if key:
            self._check_names_of(key)
        budget = self._new_names.setdefault(network_of(guest.address), Budget(most, most / DAY))
        if not budget.spend():
            raise Refusal(f"one address may take {most:,} new names a day")
        account = await self._accounts.create(name, key, passphrase)
        log.info("%s: the name %s is now kept", guest.address, name)
        return account

    def _adopt(self, guest: Guest, account: Account) -> None:
        guest.account, guest.name, guest.name_taken = account, account.name, False
        keep = partial(self._accounts.keep_settings, account)
        guest.settings.follow(json.loads(account.settings), keep)
        self._accounts.note_visit(account, guest.keys)
        for other in self._guests:
            if not other.account and other is not guest and look_alike(other.name, account.name):
                other.name = self.free_name(other)
                other.tell(f"The name {account.name} is now someone else's. You are {other.name}.")
                self._announce(other)
        self._announce(guest)

    def _announce(self, guest: Guest) -> None:
        if guest in self._guests:
            self._changed(guest)
            guest.publish(Changed())


def _shut_out(guest: Guest, farewell: str) -> None:
    guest.account = None  # at once, so that nothing which they have begun can change it
    guest.disconnect(farewell)
