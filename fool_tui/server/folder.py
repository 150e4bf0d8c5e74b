"""What the server keeps on disk, apart from its owner's own games and settings."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Set
from pathlib import Path

import filelock
import msgspec

from fool_tui.server.people.guest import new_code
from fool_tui.server.people.seats import Claim, ListedClaim, Seating
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path, too_new
from fool_tui.storage.home import SUFFIX, data_folder
from fool_tui.storage.toml_file import decode_text

SEATS_VERSION = 2
RESTORING = ".restoring"  # a file that is there while a backup's files are moved in
MAX_BYTES, _MAX_REMEMBERED_BYTES = 64 * 2**10, 2**20


class DamagedSeats(FileError):
    """A seats file that no release could read."""


class FolderInUse(FileError):
    """Another program has the server's folder open."""


def server_path() -> Path:
    return data_folder() / "server"


class ServerFolder:
    """One server at a time has it open. A game with a seats file is a table in play."""

    def __init__(self, to_restore: bool = False) -> None:
        self.path = server_path()
        self.games = self.path / "games"
        self.password_path = self.path / "password"
        self._seats = self.path / "seats"
        self._lock = filelock.FileLock(self.path / "lock", thread_local=False)
        if not to_restore:
            check_whole(self.path)
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.path.stat().st_mode & 0o077:
                self.path.chmod(0o700)
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise FolderInUse(
                f"another server is using {show_path(self.path)}; stop it, or set FOOL_HOME"
            ) from None
        except OSError as error:
            raise SaveError(
                f"can't use {show_path(self.path)} as a private folder: {os_reason(error)}"
            ) from error

    def close(self) -> None:
        self._lock.release()

    def password(self) -> str:
        """What the file holds now. A new one is made if there is none."""
        path = self.password_path
        if not path.exists():
            write_whole(path, f"{new_code(3)}\n".encode())
        password = decode_text(read_secret(path), "replace").strip()
        if not password:
            raise FileError(f"{show_path(path)} is empty; delete it for a new password")
        return password

    def remembered(self) -> tuple[str, list[str]]:
        """A salted hash of the password, and the fingerprints of the keys that have given it."""
        try:
            data = read_bytes(self.path / "remembered_keys", _MAX_REMEMBERED_BYTES)
        except FileError:  # everybody is just asked again
            return "", []
        hashed, *keys = data.decode("ascii", "ignore").split("\n")
        return hashed, list(filter(None, keys))

    def remember(self, hashed: str, keys: Iterable[str]) -> None:
        write_whole(self.path / "remembered_keys", "\n".join([hashed, *keys, ""]).encode())

    def forget_keys(self, lost: Set[str]) -> None:
        """Have these asked for the password again."""
        hashed, keys = self.remembered()
        if not lost.isdisjoint(keys):
            self.remember(hashed, (key for key in keys if key not in lost))

    def games_in_play(self) -> list[Path]:
        """Raises FileError if a folder can't be read, lest they pass for finished or deleted."""
        listing(self.games)
        seats = (path for path in listing(self._seats) if path.suffix == ".json")
        return [self.games / f"{path.stem}{SUFFIX}" for path in seats]

    def write_seating(self, game: Path, seating: Seating) -> None:
        document = {"version": SEATS_VERSION, "seating": seating}
        write_whole(self._seats_of(game), msgspec.json.encode(document))

    def read_seating(self, game: Path) -> Seating:
        path = self._seats_of(game)
        try:
            document = msgspec.json.decode(read_bytes(path, MAX_BYTES), type=dict)
            if (version := msgspec.convert(document.get("version"), int)) == 1:
                listed = msgspec.convert(document.get("seats"), list[ListedClaim])
                claims = {each.seat: Claim(each.code, each.identities) for each in listed}
                return msgspec.convert({**document, "claims": claims}, Seating)
            if version <= SEATS_VERSION:
                return msgspec.convert(document.get("seating"), Seating, str_keys=True)
        except (ValueError, RecursionError, FileError) as error:
            raise DamagedSeats(f"{show_path(path)} can't be used: {error}") from error
        raise too_new(f"{show_path(path)} has version", version, SEATS_VERSION)

    def replace_seating(self, game: Path, seating: Seating) -> str:
        """Set a damaged seats file aside for a new one, and say what the owner can do."""
        path = self._seats_of(game)
        aside = path.with_name(f"{path.name}.damaged-{os.urandom(2).hex()}")
        try:
            shutil.copy(path, aside)
            self.write_seating(game, seating)
        except (OSError, FileError):
            return "the file is left as it is"
        return f"the others' new seat codes are in {path.name}, and the old file is {aside.name}"

    def drop_seating(self, game: Path) -> None:
        with contextlib.suppress(OSError):  # one left behind is dropped at the next start
            self._seats_of(game).unlink()

    def _seats_of(self, game: Path) -> Path:
        return self._seats / f"{game.stem}.json"


def check_whole(folder: Path) -> None:
    if os.path.exists(folder / RESTORING):
        raise FileError("a restore was cut short; run 'fool admin restore FILE' again")


def listing(folder: Path) -> list[Path]:
    """What a folder holds, but for hidden files. One that is yet to be made holds nothing."""
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not folder.is_symlink():
            return []
        raise FileError(f"can't read {show_path(folder)}: {os_reason(error)}") from error


def read_secret(path: Path) -> bytes:
    data = read_bytes(path, MAX_BYTES)
    with contextlib.suppress(OSError):  # a copy from a backup may have lost its mode
        os.chmod(path, 0o600)
    return data
