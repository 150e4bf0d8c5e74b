"""One SSH connection, from its first byte until it has a session.

asyncssh refuses whatever is not granted here, so there is no forwarding of any kind.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Collection
from typing import Any

import asyncssh

from engine.errors import quote
from engine.setup import clean_name
from fool_tui.budget import Budget
from fool_tui.server.limits import MAX_KEYS_OFFERED, MAX_TRIES, Throttle, network_of
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.server.store.sanctions import BANNED
from fool_tui.ssh.keys_file import KeyOptions, KeysFile
from fool_tui.ssh.line import Line
from fool_tui.ssh.load import Collector
from fool_tui.ssh.password import Password
from fool_tui.ssh.session import Session
from fool_tui.table.tasks import Chores

log = logging.getLogger(__name__)

_TIME_TO_REFUSE = 1.5  # seconds
_OFFERS = 16  # of one key, which may be in an agent and a file, and come round twice


class KeyChoice:
    """Which of the keys that a client offers should sign.

    A client offers its keys one by one, and never says which is the last. We want the one that has
    the name or its seats. If there is none, any other will do, but by then the client has moved on.
    OpenSSH starts again from the top after a "partial success", so it is sent round twice. Another
    client signs with its first key, and goes on to offer the rest.
    """

    def __init__(self, wanted: Collection[str], keys_open: bool, goes_round: bool) -> None:
        """`keys_open` is whether a key can get a guest in, rather than only say who they are."""
        self._wanted, self._keys_open, self._goes_round = wanted, keys_open, goes_round
        self._put_off: dict[str, bool] = {}  # whether each key would admit the guest
        self.signed: list[str] = []
        self.admitted = False  # by a key that has signed
        self.settled = False  # no later key would be better
        self.again = False  # whether to refuse the last key as a partial success

    def should_sign(self, fingerprint: str, opens: bool) -> bool:
        if self._is_best(fingerprint, opens):
            return True
        if not self._goes_round:
            return not self.signed or fingerprint in self._wanted or (opens and not self.admitted)
        if fingerprint not in self._put_off:
            self._put_off[fingerprint], self.again = opens, True
            return False
        best = max(self._put_off, key=lambda key: (self._put_off[key], key in self._wanted))
        return fingerprint == best

    def has_signed(self, fingerprint: str, opens: bool) -> None:
        self.signed.append(fingerprint)
        self.admitted |= opens
        self.settled = self._goes_round or self._is_best(fingerprint, opens)

    def _is_best(self, fingerprint: str, opens: bool) -> bool:
        return (opens or not self._keys_open) and (not self._wanted or fingerprint in self._wanted)


class Service:
    """What all connections share. With neither a password nor a keys file, anyone gets in."""

    def __init__(
        self, lobby: Lobby, password: Password | None, keys: KeysFile | None, speed: str
    ) -> None:
        self.lobby, self.password, self.keys, self.speed = lobby, password, keys, speed
        self.is_open = password is None and keys is None
        self.throttle, self.visits = Throttle(), Chores()
        self.connections: set[Login] = set()
        self.collector = Collector(self.connections)

    def refusal(self, address: str) -> str | None:
        """Why there is no room for another connection. One address can't take every place."""
        network, most = network_of(address), self.lobby.limits.max_connections
        neighbours = sum(network_of(other.address) == network for other in self.connections)
        if self.lobby.store.sanctions.bans_address(address):
            return BANNED
        if len(self.connections) >= most:
            return "the server is full; try again later"
        if neighbours >= max(most // 2, 8):
            return "too many connections from your address"
        return None


class Login(asyncssh.SSHServer):
    def __init__(self, service: Service) -> None:
        self._service = service
        self._has_session = False
        self._choice = KeyChoice((), keys_open=False, goes_round=False)
        self._offer: tuple[str, KeyOptions | None] = "", None  # the last key, and what it may do
        self._options = KeyOptions()  # of the key that let the guest in
        self._keys_offered: Counter[str] = Counter()
        self._dropped = False
        self._tries = 0
        self._traffic = Budget(burst=2**18, per_second=2**15)

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self.address = (conn.get_extra_info("peername") or "?")[0]
        self._line = Line(self.address, self._attend, self._service.collector.collect_later)
        self._refusal = self._service.refusal(self.address)
        if not self._refusal:
            self._service.connections.add(self)
        self._watch(conn)
        # asyncssh's own timer ends at the password, and `ssh -N` would then stay for ever.
        wait = _TIME_TO_REFUSE if self._refusal else self._service.lobby.limits.login_timeout
        reason = self._refusal or "took too long to log in"
        self._deadline = asyncio.get_running_loop().call_later(wait, self.drop, reason)

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        self._line.cancel_closing()
        self._service.connections.discard(self)
        self._service.collector.collect_later()
        if not self._has_session and not self._dropped:
            log.info("%s: left without getting in", self.address)

    def end(self, reason: str) -> None:
        """Give a guest their terminal back, or drop a connection that has none yet."""
        (self._line.end if self._has_session else self.drop)(reason)

    def drop(self, reason: str) -> None:
        if not self._dropped:
            log.warning("%s: dropped: %s", self.address, reason)
            self._dropped = True
            self._conn.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    def begin_auth(self, username: str) -> bool:
        """Require authentication even on an open server, or the client would offer no key."""
        if self._refusal:  # not sooner: a client that is still writing would miss the reason
            self.drop(self._refusal)
        service = self._service
        self._choice = KeyChoice(
            self._service.lobby.keys_for(username),
            keys_open=service.is_open or service.keys is not None,
            goes_round="OpenSSH" in self._conn.get_extra_info("client_version"),
        )
        self._options = KeyOptions()
        return True

    def public_key_auth_supported(self) -> bool:
        return not self._choice.settled

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Whether the client may go on to sign. An offer alone proves nothing."""
        service, fingerprint = self._service, key.get_fingerprint()
        self._keys_offered[fingerprint] += 1
        if len(self._keys_offered) > MAX_KEYS_OFFERED or self._keys_offered[fingerprint] > _OFFERS:
            self.drop("too many keys offered")
            return False
        options = KeyOptions() if service.is_open else None
        if service.keys:
            options = service.keys.options_for(key, self.address)
        if options is None and service.password is None:
            return False
        self._offer = fingerprint, options
        return self._choice.should_sign(fingerprint, opens=options is not None)

    def kbdint_auth_supported(self) -> bool:
        """Keyboard-interactive with no questions lets in a client that has run out of keys."""
        return self._service.is_open or self._choice.admitted

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        return self.kbdint_auth_supported()

    def password_auth_supported(self) -> bool:
        """An open server accepts any password, for clients that have no other method."""
        return self._service.password is not None or self._service.is_open

    async def validate_password(self, username: str, password: str) -> bool:
        service = self._service
        if service.is_open:
            return True
        await service.throttle.turn(self.address)
        if service.password and service.password.admits(password, self._choice.signed):
            return True
        log.warning("%s: wrong password for %s", self.address, quote(username))
        self._tries += 1
        wait = service.throttle.wrong(self.address)
        if self._tries >= MAX_TRIES:
            self.drop("too many wrong passwords")
        await asyncio.sleep(wait)
        return False

    def session_requested(self) -> Line | bool:
        if self._has_session or self._refusal:
            return False
        self._has_session, self._line.allows_terminal = True, self._options.terminal
        return self._line

    def _attend(self) -> None:
        self._deadline.cancel()
        service = self._service
        visit = service.visits.start(Session(service.lobby, self._line).run(self._guest))
        visit.add_done_callback(lambda _: service.collector.collect_later())

    def _guest(self) -> Guest:
        """Who has logged in. Raises SetupError for a name that can't be a player's."""
        name = clean_name(self._conn.get_extra_info("username"), "your name")
        guest = Guest(name, self.address, tuple(dict.fromkeys(self._choice.signed)))
        guest.settings.speed = self._service.speed
        guest.port = self._conn.get_extra_info("sockname")[1]
        return guest

    def _watch(self, conn: Any) -> None:
        """Hooks for what asyncssh has no callback for. The architecture page gives the reasons."""
        receive, validate = conn.data_received, conn.validate_public_key
        fail = conn.send_userauth_failure

        def data_received(data: bytes) -> None:
            if self._traffic.spend(len(data)):
                receive(data)
            else:
                self.drop("too much input")

        async def validate_public_key(
            name: str, algorithm: bytes, key: bytes, signed: bytes, signature: bytes
        ) -> bool:
            """Record each key that signs. It identifies the guest even if it can't admit them."""
            sound = bool(await validate(name, algorithm, key, signed, signature))
            if not (sound and signed):
                return sound
            fingerprint, options = self._offer
            password = self._service.password
            opens = options is not None or bool(password and password.admits_key(fingerprint))
            self._choice.has_signed(fingerprint, opens)
            self._options = options or self._options
            return opens and self._choice.settled

        def send_userauth_failure(partial_success: bool) -> None:
            again, self._choice.again = self._choice.again, False
            fail(partial_success or again)

        def get_key_option(option: str, default: object = None) -> object:
            """asyncssh checks a FIDO key's signature by these, as if it had read the keys file."""
            key = self._offer[1] or KeyOptions()
            known = {"no-touch-required": not key.needs_touch, "verify-required": key.needs_pin}
            return known.get(option, default)

        conn.get_key_option = get_key_option
        conn.data_received, conn.validate_public_key = data_received, validate_public_key
        conn.send_userauth_failure = send_userauth_failure
        conn.pause_writing = lambda: setattr(self._line, "stalled", True)
        conn.resume_writing = lambda: setattr(self._line, "stalled", False)
