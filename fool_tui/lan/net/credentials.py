"""What a peer keeps out of its game file: its secret, the code, and where the others were."""

import contextlib
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from engine import FoolError
from engine.setup import clean_name
from engine.text import fold_name
from fool_tui.lan.addresses import Address, parse_address
from fool_tui.lan.errors import LanError
from fool_tui.lan.log.keys import HASH_BYTES, Identity, digest
from fool_tui.lan.log.terms import Terms, read_terms
from fool_tui.lan.net.codes import bare_code, clean_code
from fool_tui.storage.disk import name_taken, read_bytes, write_whole
from fool_tui.storage.errors import FileError, show_path, too_new, trying_to
from fool_tui.storage.frames import Record
from fool_tui.storage.game_file import GameFile, new_game_path, write_game
from fool_tui.storage.home import data_folder, games_folder
from fool_tui.storage.recording import Recording

_VERSION = 1
_MAX_BYTES = 2**16
ADDRESSES_KEPT = 6  # for each seat


class _Stored(msgspec.Struct):
    """A file in `seats/`."""

    secret: str
    name: str
    code: str
    listen: str
    announce: bool
    addresses: dict[int, list[str]]
    opener: str = ""
    game: str = ""
    version: int = _VERSION


@dataclass
class Credentials:
    """The private data of one player or spectator in one game."""

    name: str
    code: str
    me: Identity = field(default_factory=Identity)
    listen: Address = Address("", 0)  # noqa: RUF009 (a tuple)
    announce: bool = False
    book: dict[int, list[Address]] = field(default_factory=dict)  # the likeliest first
    opener: str = ""  # every player announces the game under this name
    game: str = ""  # in hex; empty until there is a file for it
    _lock: BaseFileLock | None = None
    _waiting: list[Path] = field(default_factory=list)  # where the secret is kept until then

    @classmethod
    def for_a_room(cls, name: str, code: str, listen: Address = Address("", 0)) -> Self:  # noqa: B008
        """The secret is on disk before the room hears of it, and serves until it has a game.

        So whoever misses the start of their game gets their seat by joining again. No share of such
        a secret has been revealed, so it is as good as new in any other room.
        """
        made = cls(name, code, listen=listen)
        with contextlib.suppress(FoolError):
            kept = Identity(read_bytes(made._waiting_path, _MAX_BYTES))
            if not _path(kept.key).exists():
                made.me = kept
        try:
            made.occupy()
        except LanError:  # another program here is waiting under this name
            return cls(name, code, listen=listen)
        made.wait_as(name)
        return made

    def wait_as(self, name: str) -> None:
        """Take a name, and keep the secret for whoever joins under it."""
        self.name = name
        if self._lock:  # without it, another program here could take the secret too
            write_whole(self._waiting_path, self.me.secret)
            self._waiting.append(self._waiting_path)

    @property
    def _waiting_path(self) -> Path:
        tag = digest("waiting", fold_name(self.name), bare_code(self.code))
        return _folder() / f"waiting-{tag.hex()}"

    def note(self, seat: int, address: Address, proven: bool) -> bool:
        """Remember where a seat's player listens, and say whether that was news."""
        known = self.book.get(seat, [])
        if address in known[: 1 if proven else None]:
            return False
        others = [each for each in known if each != address]
        # An unproven address goes second, behind the one that last worked.
        others.insert(0 if proven else 1, address)
        self.book[seat] = others[:ADDRESSES_KEPT]
        return True

    def save(self) -> None:
        book = {seat: list(map(str, known)) for seat, known in self.book.items()}
        secret, listen = self.me.secret.hex(), str(self.listen)
        stored = _Stored(
            secret, self.name, self.code, listen, self.announce, book, self.opener, self.game
        )
        write_whole(_path(self.me.key), msgspec.json.format(msgspec.json.encode(stored)))

    def occupy(self) -> None:
        """Lock the seat. Two programs in it, each with a copy of the file, could sign twice."""
        lock = FileLock(_path(self.me.key).with_suffix(".lock"), mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise LanError("this seat is being played in another program; quit that one") from None
        except (OSError, NotImplementedError):
            return  # the file system has no locks, so play without one
        self._lock = lock

    def leave(self) -> None:
        if self._lock:
            self._lock.release()

    def start_file(self, recording: Recording, path: Path | None) -> GameFile:
        """Save the secret and create the game file. The file names the secret that is its own."""
        self.game = read_terms(recording).game.hex()
        self.save()
        if not self._lock:
            self.occupy()
        first, *rest = recording.records  # signatures cover the first exactly as it came
        path = path or new_game_path(recording.header)
        write_game(
            path, [first, {"type": "proof", "keeper": self.me.key, "name": self.name}, *rest]
        )
        while self._waiting:
            with contextlib.suppress(OSError):
                self._waiting.pop().unlink()
        return GameFile.open(path)


def find_credentials(recording: Recording, terms: Terms) -> Credentials:
    """Load the secret that the file names or, for a friend's copy, the game's only one here."""
    keeper = keeper_of(recording).get("keeper", b"")
    held = [terms.stakes[seat].key for seat in seats_held(terms)]
    keys = [keeper] if _path(keeper).exists() else held
    # A secret serves one game, since its shares are known in that one.
    if len(keys) != 1 or (found := _load(keys[0])).game not in ("", terms.game.hex()):
        raise LanError(
            f"the secret of this game's seat is not in {show_path(_folder())}; resume where it was "
            "played, or copy that folder here; to look on, use 'fool join --watch' or 'fool replay'"
        )
    found.game = terms.game.hex()
    return found


def seats_held(terms: Terms) -> list[int]:
    """The seats whose secrets are in this data folder."""
    return [seat for seat, stake in terms.stakes.items() if os.path.exists(_path(stake.key))]


def left_seat(terms: Terms, name: str) -> Identity | None:
    """The key of the seat that someone of this name had here, unless a program is in it."""
    for seat in seats_held(terms):
        with contextlib.suppress(FoolError):
            held = _load(terms.stakes[seat].key)
            if fold_name(name) in (fold_name(held.name), fold_name(terms.names[seat])):
                held.occupy()
                held.leave()
                return held.me
    return None


def check_saving(path: Path | None) -> None:
    """Raise now if the game couldn't be saved, so that it doesn't fail as the game begins."""
    if path and os.path.lexists(path):
        raise name_taken(path)
    for folder in (path.parent if path else games_folder(), _folder()):
        with trying_to("save in", folder):
            with contextlib.suppress(FileExistsError):
                folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()


def keeper_of(recording: Recording) -> Record:
    """The record that says whose file this is, or an empty one."""
    proofs = (each for each in recording.records if each["type"] == "proof")
    named = (each for each in proofs if isinstance(each.get("keeper"), bytes))
    return next((each for each in named if len(each["keeper"]) <= HASH_BYTES), {})


def _folder() -> Path:
    return data_folder() / "seats"


def _path(key: bytes) -> Path:
    return _folder() / f"{key.hex()}.json"


def _load(key: bytes) -> Credentials:
    data = read_bytes(_path(key), _MAX_BYTES)
    try:
        version = msgspec.convert(msgspec.json.decode(data, type=dict).get("version"), int)
        if version != _VERSION:
            raise too_new("it is in format", version, _VERSION)
        stored = msgspec.json.decode(data, type=_Stored)
        seat = Credentials(
            clean_name(stored.name, "the name"),
            clean_code(stored.code),
            Identity(bytes.fromhex(stored.secret)),
            parse_address(stored.listen, listening=True),
            stored.announce,
            {seat: list(map(parse_address, known)) for seat, known in stored.addresses.items()},
            clean_name(stored.opener or stored.name, "the name"),
            stored.game,
        )
        if seat.me.key != key:
            raise FileError("it is another seat's")
    except (FoolError, ValueError, msgspec.DecodeError, RecursionError) as error:
        raise FileError(
            f"the seat's secret, {show_path(_path(key))}, is no use: {error}"
        ) from error
    return seat
