"""The password that lets guests in."""

import hashlib
import logging
import secrets
from collections.abc import Iterable
from functools import lru_cache

from asyncssh.saslprep import SASLPrepError, saslprep

from engine import FoolError, SetupError
from fool_tui.server.folder import ServerFolder

log = logging.getLogger(__name__)

MAX_REMEMBERED = 10_000  # keys; the earliest make way
_NEW_SALT = secrets.token_hex(16)


class Password:
    """The server's password, and the keys that have given it and so aren't asked again."""

    def __init__(self, folder: ServerFolder, given: str | None) -> None:
        """Unless one is given, it is the folder's, which is read again at each login."""
        self._folder, self._given = folder, given
        self._remembered(self._read())

    def admits_key(self, fingerprint: str) -> bool:
        try:
            return fingerprint in self._remembered(self._read())[1]
        except FoolError:  # they are asked for the password, and then the log is told
            return False

    def admits(self, typed: str, fingerprints: Iterable[str]) -> bool:
        """Whether this is the password. If so, the keys that came with it are remembered."""
        try:
            text = self._read()
        except FoolError as error:
            log.warning("%s; no password gets in until that is mended", error)
            return False
        if not secrets.compare_digest(typed.encode(), text.encode()):
            return False
        hashed, keys = self._remembered(text)
        if new := [each for each in fingerprints if each not in keys]:
            self._keep(hashed, [*keys, *new][-MAX_REMEMBERED:])
        return True

    def _read(self) -> str:
        try:
            # asyncssh does the same to what a guest types.
            text = saslprep(self._given or self._folder.password())
        except SASLPrepError:
            raise SetupError("the password holds a character that SSH can't carry") from None
        if not text:
            raise SetupError("the password is empty; for a server without one, use --open")
        return text

    def _remembered(self, text: str) -> tuple[str, list[str]]:
        """The password's hash and its keys. Those that gave another one are forgotten for good."""
        before, keys = self._folder.remembered()
        hashed = _hash(text, before.partition(" ")[0] or _NEW_SALT)
        if keys and hashed != before:
            self._keep(hashed, keys := [])
        return hashed, keys

    def _keep(self, hashed: str, keys: list[str]) -> None:
        try:
            self._folder.remember(hashed, keys)
        except FoolError as error:
            log.warning("%s; keys are asked for the password again", error)


@lru_cache(1)
def _hash(password: str, salt: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), 100_000)
    return f"{salt} {digest.hex()}"
