"""One SSH connection, from its first byte until it has a session.

asyncssh refuses whatever is not granted here, so there is no forwarding of any kind.
"""

import asyncio
import logging
from typing import Any

import asyncssh

from engine.errors import quote
from engine.setup import MAX_NAME
from engine.text import clean_text
from fool_tui.budget import Budget
from fool_tui.server.guest import Guest
from fool_tui.server.limits import MAX_KEYS_OFFERED, MAX_TRIES
from fool_tui.ssh.key_options import KeyOptions
from fool_tui.ssh.service import Service
from fool_tui.ssh.session import Session

log = logging.getLogger(__name__)

_TIME_TO_GREET = 1.5  # seconds


class Login(asyncssh.SSHServer):
    def __init__(self, service: Service) -> None:
        self._service = service
        self.address = "?"
        self.session: Session | None = None
        self.stalled = False  # the socket takes no more
        self._key: asyncssh.SSHKey | None = None  # the last that was offered
        self._options = KeyOptions()  # what the keys file says of that key
        self._proven: asyncssh.SSHKey | None = None
        self._only_identifying = self._dropped = False
        self._tries = self._keys_offered = 0
        self._traffic = Budget(burst=2**18, per_second=2**15)

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self.address = (conn.get_extra_info("peername") or "?")[0]
        loop = asyncio.get_running_loop()
        if refusal := self._service.admit(self):
            # A client that is still writing its greeting would see a broken pipe, not the reason.
            conn.data_received = lambda *_: None  # type: ignore[method-assign]
            self._deadline = loop.call_later(_TIME_TO_GREET, self.drop, refusal)
            return
        self._watch(conn)
        self._honour_key_options(conn)
        # asyncssh's own timer ends at the password, and `ssh -N` would then stay for ever.
        self._deadline = loop.call_later(
            self._service.limits.login_timeout, self.drop, "took too long to log in"
        )

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        self._service.release(self)
        if self.session is None and not self._dropped:
            log.info("%s: left without getting in", self.address)

    def end(self, reason: str) -> None:
        """Give a guest their terminal back, or drop a connection that has none yet."""
        (self.session.end if self.session else self.drop)(reason)

    def drop(self, reason: str) -> None:
        if not self._dropped:
            log.warning("%s: dropped: %s", self.address, reason)
            self._dropped = True
            self._conn.disconnect(asyncssh.DISC_BY_APPLICATION, reason)

    def close_after(self, seconds: float) -> None:
        self._deadline.cancel()
        if self in self._service.connections:
            self._deadline = asyncio.get_running_loop().call_later(seconds, self._conn.close)

    def begin_auth(self, username: str) -> bool:
        """An open server asks for nothing: a client with no key to show might give up."""
        self._proven = None
        return not self._service.admission.is_open

    def public_key_auth_supported(self) -> bool:
        return self._proven is None

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Whether the client may go on to sign. An offer alone proves nothing."""
        self._key = key
        self._keys_offered += 1
        if self._keys_offered > MAX_KEYS_OFFERED:
            self.drop("too many keys offered")
            return False
        options = self._service.admission.options_for(key, self.address)
        self._options = options or KeyOptions()
        return options is not None or self._only_identifying

    def password_auth_supported(self) -> bool:
        return self._service.admission.password is not None

    async def validate_password(self, username: str, password: str) -> bool:
        admission = self._service.admission
        await admission.throttle.turn(self.address)
        if admission.is_password(password):
            return True
        log.warning("%s: wrong password for %s", self.address, quote(username))
        self._tries += 1
        wait = admission.throttle.wrong(self.address)
        if self._tries >= MAX_TRIES:
            self.drop("too many wrong passwords")
        await asyncio.sleep(wait)
        return False

    def kbdint_auth_supported(self) -> bool:
        return False  # asyncssh would offer it as a second way to type the password

    def session_requested(self) -> Any:
        if self.session:
            return False
        self.session = Session(self, self._service)
        return self.session

    def guest(self) -> Guest:
        """Who has logged in. Raises SetupError for a name that can't be a player's."""
        self._deadline.cancel()
        name = clean_text(self._conn.get_extra_info("username"), "your name", MAX_NAME)
        return Guest(name, self.address, (self._proven.get_fingerprint(),) if self._proven else ())

    def _honour_key_options(self, conn: Any) -> None:
        """Answer the questions that asyncssh would put to a keys file that it had read itself."""

        def check_key_permission(permission: str) -> bool:
            if permission == "pty" and self._proven and not self._options.terminal:
                log.warning("%s: no terminal, as the key has restrict or no-pty", self.address)
                return False
            return True

        def get_key_option(option: str, default: object = None) -> object:
            return not self._options.needs_touch if option == "no-touch-required" else default

        conn.check_key_permission, conn.get_key_option = check_key_permission, get_key_option

    def _watch(self, conn: Any) -> None:
        """Hooks for what asyncssh has no callback for. Without them we only refuse more."""
        receive, validate = conn.data_received, conn.validate_public_key

        def data_received(data: bytes) -> None:
            if self._traffic.spend(len(data)):
                receive(data)
            else:
                self.drop("too much input")

        async def validate_public_key(name: str, key: bytes, signed: bytes, mark: bytes) -> bool:
            """A key that doesn't open the door still says who this is, once it has signed."""
            admission = self._service.admission
            self._only_identifying = admission.keys is None
            try:
                sound = bool(await validate(name, key, signed, mark))
            finally:
                self._only_identifying = False
            if not (sound and signed):
                return sound
            self._proven = self._key
            return admission.keys is not None

        conn.data_received, conn.validate_public_key = data_received, validate_public_key
        conn.pause_writing = lambda: setattr(self, "stalled", True)
        conn.resume_writing = lambda: setattr(self, "stalled", False)
