"""Writing a game file: one writer, append only, and on disk before anyone is told."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from io import FileIO
from pathlib import Path

from fool_tui.storage.bundled import is_bundled
from fool_tui.storage.disk import name_taken, sync_folder
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path
from fool_tui.storage.frames import MARK, MAX_FILE_BYTES, Record, frame
from fool_tui.storage.home import SUFFIX, games_folder
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Header, pack_header

_COARSEST_CLOCK = 2  # seconds, on FAT


class GameFile:
    """An open, locked game file, and the `recording` that mirrors it."""

    def __init__(self, path: Path, file: FileIO, recording: Recording) -> None:
        self.path = path
        self.recording = recording
        self._file = file

    @classmethod
    def create(
        cls, header: Header, path: Path | None = None, records: Iterable[Record] = ()
    ) -> "GameFile":
        """A new file, by default in the data folder, that starts with these records."""
        recording = Recording(pack_header(header))
        for record in records:
            recording.add(record)
        path = path or new_game_path(header)
        data, recording.checksum = encode(recording.records)
        recording.size = len(data)
        return cls(path, _write_new(path, data), recording)

    @classmethod
    def open(cls, path: Path) -> "GameFile":
        """Open a saved game to go on with it."""
        if is_bundled(path):
            raise SaveError(f"{show_path(path.stem)} ships with the game and can't be changed")
        read_game(path)  # a file that isn't a game is refused before it is opened for writing
        try:
            file = FileIO(path, "r+")
        except OSError as error:
            raise SaveError(f"can't write to {show_path(path)}: {os_reason(error)}") from error
        try:
            _lock(file, path)
            recording = read_game(path)
            if recording.damaged:
                raise FileError(
                    f"{show_path(path)}: {recording.problem}; "
                    "open it with 'fool replay' to play on from the sound part"
                )
        except BaseException:
            file.close()
            raise
        return cls(path, file, recording)

    @classmethod
    def read_only(cls, path: Path) -> "GameFile":
        """Open a game only to show it. Appending fails as on a read-only disk."""
        recording = read_game(path)
        return cls(path, FileIO(path), recording)

    def append(self, record: Record) -> None:
        """Check, write and sync a record. After a FoolError nothing has changed."""
        self.write(record)()

    def write(self, record: Record) -> Callable[[], None]:
        """The slow half of `append`, fit for a thread. Call what it returns for the other half."""
        recording = self.recording
        accept = recording.check(record)
        data, checksum = frame(record, recording.checksum)
        if recording.size + len(data) > MAX_FILE_BYTES:
            raise FileError(f"the game has reached the limit of {MAX_FILE_BYTES:,} bytes")
        try:
            self._file.seek(recording.size)
            if recording.problem:
                self._file.truncate()
            _write_synced(self._file, data)
        except OSError as error:
            recording.problem = "its last record could not be written"
            with contextlib.suppress(OSError):
                self._file.truncate(recording.size)
            raise SaveError(f"can't save to {show_path(self.path)}: {os_reason(error)}") from error
        recording.size += len(data)
        recording.checksum, recording.problem = checksum, None
        return accept

    def copy_to(self, path: Path) -> None:
        write_game(path, self.recording.records)
        # The newest file is the one that is resumed, and that must stay this one, not its copy.
        with contextlib.suppress(OSError):
            older = self.path.stat().st_mtime - _COARSEST_CLOCK
            os.utime(path, (older, older))

    def move_to(self, path: Path) -> None:
        """Go on recording in a new file. The old one stays, as far as it got."""
        data, checksum = encode(self.recording.records)
        file = _write_new(path, data)
        self.close()
        self.path, self._file = path, file
        self.recording.size, self.recording.checksum = len(data), checksum
        self.recording.problem = None

    def close(self) -> None:
        with contextlib.suppress(OSError):  # all was synced when it was written
            self._file.close()


def new_game_path(header: Header, folder: Path | None = None) -> Path:
    """A name that sorts by date, and that no other game has. Players' names stay out of it."""
    date = time.strftime("%Y-%m-%d-%H%M", time.localtime(header.started))
    return (folder or games_folder()) / f"{date}-{os.urandom(4).hex()}{SUFFIX}"


def encode(records: Sequence[Record]) -> tuple[bytes, int]:
    """A whole file's bytes, and the checksum that it ends in."""
    parts, checksum = [MARK], 0
    for record in records:
        data, checksum = frame(record, checksum)
        parts.append(data)
    return b"".join(parts), checksum


def write_game(path: Path, records: Sequence[Record]) -> None:
    """Write a whole game to a new file."""
    _write_new(path, encode(records)[0]).close()


def check_idle(path: Path) -> None:
    """Raise FileError if the game is being played."""
    # What can't be opened holds no lock that we could see; opening a pipe could block.
    with contextlib.suppress(OSError):
        if path.is_file():
            with FileIO(path) as file:
                _lock(file, path)


def _write_new(path: Path, data: bytes) -> FileIO:
    try:
        with contextlib.suppress(FileExistsError):  # a file in the way gets its error below
            path.parent.mkdir(parents=True, exist_ok=True)
        file = FileIO(path, "x")
    except FileExistsError:
        raise name_taken(path) from None
    except OSError as error:
        raise SaveError(f"can't save to {show_path(path)}: {os_reason(error)}") from error
    try:
        _lock(file, path)
        _write_synced(file, data)
    except BaseException as error:
        file.close()
        with contextlib.suppress(OSError):
            path.unlink()
        if isinstance(error, OSError):
            raise SaveError(f"can't save to {show_path(path)}: {os_reason(error)}") from error
        raise
    sync_folder(path.parent)
    return file


def _write_synced(file: FileIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) or 0 :]
    os.fsync(file.fileno())


def _lock(file: FileIO, path: Path) -> None:
    import filelock  # slow to load, and readers have no use for it

    try:
        locked = filelock.lock_descriptor(file.fileno(), blocking=False)
    except OSError:
        return  # a file system with no locks still holds a game
    if not locked:
        raise FileError(
            f"{show_path(path)} is being played in another program; "
            "quit that one, or watch with 'fool replay'"
        )
