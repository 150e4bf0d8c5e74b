"""Who gets in."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

import asyncssh
from asyncssh.saslprep import SASLPrepError, saslprep

from engine import SetupError
from fool_tui.server.limits import Throttle
from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, show_path

MAX_KEYS_BYTES = 2**20


@dataclass
class Admission:
    """With neither a password nor keys, anyone."""

    password: str | None = None
    keys: asyncssh.SSHAuthorizedKeys | None = None
    throttle: Throttle = field(default_factory=Throttle)

    def __post_init__(self) -> None:
        try:
            # asyncssh does the same to what a guest types.
            self.password = self.password and saslprep(self.password)
        except SASLPrepError:
            raise SetupError("the password holds a character that SSH can't carry") from None
        if self.password == "":
            raise SetupError("the password is empty; for a server without one, use --open")

    @property
    def is_open(self) -> bool:
        return self.password is None and self.keys is None

    def is_password(self, typed: str) -> bool:
        if self.password is None:
            return False
        return secrets.compare_digest(typed.encode(), self.password.encode())

    def lists(self, key: asyncssh.SSHKey, address: str) -> bool:
        return self.keys is not None and self.keys.validate(key, address, address) is not None


def read_authorized_keys(path: Path) -> asyncssh.SSHAuthorizedKeys:
    text = read_bytes(path, MAX_KEYS_BYTES).decode("utf-8-sig", errors="replace")
    try:
        return asyncssh.import_authorized_keys(text)
    except ValueError as error:
        raise FileError(
            f"{show_path(path)} holds no public key; put in the lines of your friends' .pub files"
        ) from error
