"""An append-only file that notices others' changes. Its lock stops writers, and no reader."""

import contextlib
import os
import sys
import time
import zlib
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from fool_tui.storage.disk import name_taken, sync_file, sync_folder
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path

# File times can be too coarse to show a change, so a file up to this size is always read back.
# A larger one is read back only when its times have changed, which keeps every event cheap.
_ALWAYS_READ = 2**17
# A program that only asks whether a game is being played holds its lock for a moment.
_TRIES, _PAUSE = 5, 0.01

_ours: WeakKeyDictionary[FileIO, contextlib.ExitStack] = WeakKeyDictionary()


class LockedFile:
    """It holds `size` sound bytes, which may be followed by a torn end."""

    def __init__(self, path: Path, file: FileIO, size: int) -> None:
        self.path, self.size, self._file = path, size, file
        self._crc, self._unsynced = _crc(file, size), b""
        self._left = _stamp(os.fstat(file.fileno()))

    @classmethod
    def create(cls, path: Path, data: bytes) -> Self:
        """A new file with these bytes, in a new folder if need be. It never overwrites."""
        try:
            with contextlib.suppress(FileExistsError):  # a file in the way gets its error below
                path.parent.mkdir(parents=True, exist_ok=True)
            file = FileIO(path, "x+")
        except FileExistsError:
            raise name_taken(path) from None
        except OSError as error:
            raise _not_saved(path, error) from error
        try:
            lock(file, path)
            _write(file, 0, data)
            sync_file(file.fileno())
            created = cls(path, file, len(data))
        except BaseException as error:
            release(file)  # first, since Windows deletes no file that is open
            with contextlib.suppress(OSError):
                path.unlink()
            if isinstance(error, OSError):
                raise _not_saved(path, error) from error
            raise
        sync_folder(path.parent)
        return created

    @property
    def writable(self) -> bool:
        return not self._file.closed and self._file.writable()

    def write(self, data: bytes) -> None:
        """Write after the sound bytes. These count as sound too once `sync` has returned."""
        with self._undone_on_error():
            if self._left[0] != self.size:
                self._file.truncate(self.size)
            _write(self._file, self.size, data)
            self._left = _stamp(os.fstat(self._file.fileno()))
        self._unsynced = data

    def sync(self) -> None:
        data, self._unsynced = self._unsynced, b""
        if data:
            with self._undone_on_error():
                sync_file(self._file.fileno())
            self.size, self._crc = self.size + len(data), zlib.crc32(data, self._crc)

    def is_intact(self) -> bool:
        """Whether the path still leads to the bytes that we wrote, and we still hold them."""
        try:
            if not self.is_at_path():
                return self._adopt()
            now = _stamp(os.fstat(self._file.fileno()))
            if now == self._left and self.size > _ALWAYS_READ:
                return True
            return now[0] == self._left[0] and _crc(self._file, self.size) == self._crc
        except (OSError, FileError):
            return False

    def is_at_path(self) -> bool:
        try:
            return os.path.samestat(os.fstat(self._file.fileno()), self.path.stat())
        except OSError:
            return False

    def close(self) -> None:
        release(self._file)

    @contextlib.contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        """Raises SaveError, after which the sound bytes are as they were."""
        try:
            yield
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self.size)
            with contextlib.suppress(OSError):
                self._left = _stamp(os.fstat(self._file.fileno()))
            raise _not_saved(self.path, error) from error

    def _adopt(self) -> bool:
        """Go on in the file that now has our name, if it is a faithful copy of ours."""
        if not self.path.is_file() or self.path.stat().st_size != self._left[0]:
            return False
        with contextlib.ExitStack() as undo:
            file = FileIO(self.path, "r+")
            undo.callback(release, file)
            lock(file, self.path)
            if _crc(file, self.size) != self._crc:
                return False
            undo.pop_all()
        release(self._file)
        self._file = file
        return True


def lock(file: FileIO, path: Path) -> None:
    """Be the file's only writer until `release`, or raise FileError."""
    held = contextlib.ExitStack()
    for _ in range(_TRIES):
        try:
            if sys.platform == "win32":
                from filelock import FileLock

                # There nobody could read a locked game. The side file goes when it is released.
                beside = FileLock(f"{os.path.realpath(path)}.lock", 0, thread_local=False)
                held.enter_context(beside)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, TimeoutError):
            time.sleep(_PAUSE)
            continue
        except (OSError, ImportError):
            pass  # a disk with no locks still holds a game
        _ours[file] = held
        return
    raise FileError(
        f"{show_path(path)} is being played in another program; "
        "quit that one, or watch with 'fool replay'"
    )


def release(file: FileIO) -> None:
    """Close the file, and give up its lock."""
    # Everything was synced when it was written, so an error here loses nothing.
    with contextlib.suppress(OSError), _ours.pop(file, contextlib.ExitStack()):
        file.close()


def check_idle(path: Path) -> None:
    """Raise FileError if the game is being played, in this program or in another."""
    # What can't be opened holds no lock that we could see; opening a pipe could block.
    with contextlib.suppress(OSError):
        if path.is_file():
            file = FileIO(path)
            try:
                lock(file, path)
            finally:
                release(file)


def held_elsewhere(path: Path) -> bool:
    """Whether another program is playing the game. This one may still be closing it."""
    for file in list(_ours):
        with contextlib.suppress(OSError, ValueError):
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                return False
    try:
        check_idle(path)
    except FileError:
        return True
    return False


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _crc(file: FileIO, size: int) -> int:
    file.seek(0)
    crc = 0
    while size and (data := file.read(min(size, 2**20))):
        crc, size = zlib.crc32(data, crc), size - len(data)
    return crc


def _write(file: FileIO, offset: int, data: bytes) -> None:
    file.seek(offset)
    while data:
        data = data[file.write(data) or 0 :]


def _not_saved(path: Path, error: OSError) -> SaveError:
    return SaveError(f"can't save to {show_path(path)}: {os_reason(error)}")
