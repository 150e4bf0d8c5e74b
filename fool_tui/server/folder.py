"""What the server keeps on disk, apart from its owner's own games and settings."""

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from fool_tui.server.guest import new_code
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path
from fool_tui.storage.home import SUFFIX, data_folder
from fool_tui.storage.records import need

SEATS_VERSION = 1
MAX_BYTES = 64 * 2**10
IDENTITIES_KEPT = 8


@dataclass
class Claim:
    """Who may sit in a seat: whoever has its code, or one of the keys that had it."""

    code: str
    identities: list[str] = field(default_factory=list)

    def trust(self, identity: str | None) -> bool:
        """Say whether the identity is a new one."""
        if identity is None or identity in self.identities:
            return False
        self.identities = [*self.identities, identity][-IDENTITIES_KEPT:]
        return True


@dataclass
class Seating:
    """What a table needs beside its game file, which must stay safe to share."""

    claims: dict[int, Claim]
    hints: bool = False


class FolderInUse(FileError):
    """Another program has the server's folder open."""


def server_path() -> Path:
    return data_folder() / "server"


class ServerFolder:
    """One server at a time has it open. A game with a seats file is a table in play."""

    def __init__(self) -> None:
        self.path = server_path()
        self.games = self.path / "games"
        self._seats = self.path / "seats"
        self._lock = filelock.FileLock(self.path / "lock", thread_local=False)
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise FolderInUse(
                f"another server is using {show_path(self.path)}; stop it, or set FOOL_HOME"
            ) from None
        except OSError as error:
            raise SaveError(f"can't use {show_path(self.path)}: {os_reason(error)}") from error

    def close(self) -> None:
        self._lock.release()

    def password(self) -> str:
        """Made once, so that friends can come back after a restart."""
        path = self.path / "password"
        if not path.exists():
            write_whole(path, f"{new_code(3)}\n".encode())
        password = read_secret(path).decode(errors="replace").strip()
        if not password:
            raise FileError(f"{show_path(path)} is empty; delete it for a new password")
        return password

    def games_in_play(self) -> list[Path]:
        games = (self.games / f"{seats.stem}{SUFFIX}" for seats in self._seats.glob("*.json"))
        return sorted(games)

    def write_seating(self, game: Path, seating: Seating) -> None:
        seats = [
            {"seat": seat, "code": claim.code, "identities": claim.identities}
            for seat, claim in seating.claims.items()
        ]
        document = {"version": SEATS_VERSION, "hints": seating.hints, "seats": seats}
        write_whole(self._seats_of(game), json.dumps(document).encode())

    def read_seating(self, game: Path) -> Seating:
        path = self._seats_of(game)
        data = read_bytes(path, MAX_BYTES)
        try:
            document = json.loads(data)
            if need(document, "version", int) != SEATS_VERSION:
                raise FileError("it is from a later release")
            claims = {
                need(seat, "seat", int): Claim(
                    need(seat, "code", str), need(seat, "identities", list)
                )
                for seat in need(document, "seats", list)
            }
            return Seating(claims, need(document, "hints", bool))
        except (ValueError, RecursionError, FileError) as error:
            raise FileError(f"{show_path(path)} can't be used: {error}") from error

    def drop_seating(self, game: Path) -> None:
        with contextlib.suppress(OSError):  # one left behind is dropped at the next start
            self._seats_of(game).unlink()

    def _seats_of(self, game: Path) -> Path:
        return self._seats / f"{game.stem}.json"


def read_secret(path: Path) -> bytes:
    data = read_bytes(path, MAX_BYTES)
    with contextlib.suppress(OSError):  # a copy from a backup may have lost its mode
        os.chmod(path, 0o600)
    return data
