"""Who gets in."""

import secrets
from dataclasses import dataclass, field

import asyncssh
from asyncssh.saslprep import SASLPrepError, saslprep

from engine import SetupError
from fool_tui.server.limits import Throttle
from fool_tui.ssh.key_options import KeyOptions
from fool_tui.ssh.keys_file import KeysFile


@dataclass
class Admission:
    """With neither a password nor a keys file, anyone gets in."""

    password: str | None = None
    keys: KeysFile | None = None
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

    def options_for(self, key: asyncssh.SSHKey, address: str) -> KeyOptions | None:
        """What this key may do, or None if it is not enough to get in."""
        if self.is_open:
            return KeyOptions()
        return self.keys.options_for(key, address) if self.keys else None
