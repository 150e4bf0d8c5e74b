"""The password that lets guests in."""

import hashlib
import logging
import secrets
from collections.abc import Iterable

from asyncssh.saslprep import SASLPrepError, saslprep

from engine import FoolError, SetupError
from fool_tui.server.folder import ServerFolder
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, show_path

log = logging.getLogger(__name__)

MAX_REMEMBERED = 10_000  # keys; the earliest make way
_MAX_REMEMBERED_BYTES = 2**20


class Password:
    """The server's password, and the keys that have given it and so aren't asked again.

    `remembered_keys` has a salt and a hash of the password, and then a fingerprint a line.
    """

    def __init__(self, folder: ServerFolder, given: str | None) -> None:
        """Unless one is given, it is the folder's, which is read again at each login."""
        self._folder, self._given = folder, given
        self._path = folder.path / "remembered_keys"
        self._text: str | None = self._read()  # None while the file can't be used
        try:
            words = read_bytes(self._path, _MAX_REMEMBERED_BYTES).decode("ascii", "ignore").split()
        except FileError:  # everybody is just asked again
            words = []
        self._salt, self._hash, *self._keys = words if len(words) > 1 else ["", ""]
        self._forget_if_changed(self._text)

    def matches(self, typed: str) -> bool:
        text = self._current()
        return text is not None and secrets.compare_digest(typed.encode(), text.encode())

    def remembers(self, fingerprint: str) -> bool:
        return self._current() is not None and fingerprint in self._keys

    def remember(self, fingerprints: Iterable[str]) -> None:
        if new := [each for each in fingerprints if each not in self._keys]:
            self._keys = [*self._keys, *new][-MAX_REMEMBERED:]
            self._save()

    def _read(self) -> str:
        try:
            # asyncssh does the same to what a guest types.
            text = saslprep(self._given or self._folder.password())
        except SASLPrepError:
            raise SetupError("the password holds a character that SSH can't carry") from None
        if not text:
            raise SetupError("the password is empty; for a server without one, use --open")
        return text

    def _current(self) -> str | None:
        try:
            text = self._read()
        except FoolError as error:
            if self._text is not None:
                log.warning("%s; no password gets in until that is mended", error)
            self._text = None
            return None
        if text != self._text:
            log.info("the password is now the one in %s", show_path(self._folder.password_path))
            self._text = text
            self._forget_if_changed(text)
        return text

    def _forget_if_changed(self, text: str) -> None:
        if _hash(text, self._salt) != self._hash:
            had_keys, self._keys = bool(self._keys), []
            self._salt = secrets.token_hex(16)
            self._hash = _hash(text, self._salt)
            if had_keys:
                self._save()

    def _save(self) -> None:
        lines = [f"{self._salt} {self._hash}", *self._keys, ""]
        try:
            write_whole(self._path, "\n".join(lines).encode())
        except FileError as error:
            log.warning("%s; keys are remembered only until the server stops", error)


def _hash(password: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), 100_000).hex()
