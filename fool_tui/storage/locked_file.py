"""An append-only file that notices others' changes. Its lock stops writers, and no reader."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import Self
from weakref import WeakSet

from fool_tui.storage.disk import name_taken, sync_file, sync_folder
from fool_tui.storage.errors import FileError, show_path, trying_to

# A program that only asks whether a game is being played holds its lock for a moment.
_TRIES, _PAUSE = 5, 0.01

_ours: WeakSet[FileIO] = WeakSet()


class HeldFile(FileIO):
    """An open file that has no other writer until it is closed. Raises OSError or FileError."""

    def __init__(self, path: Path, mode: str = "r") -> None:
        self._side_lock = contextlib.ExitStack()
        super().__init__(path, mode)
        if not any(self._lock(path) for _ in range(_TRIES)):
            self.close()
            raise FileError(
                f"{show_path(path)} is being played in another program; "
                "quit that one, or watch with 'fool replay'"
            )
        _ours.add(self)

    def close(self) -> None:
        # Everything was synced when it was written, so an error here loses nothing.
        with contextlib.suppress(OSError), self._side_lock:
            super().close()

    def _lock(self, path: Path) -> bool:
        try:
            if sys.platform == "win32":
                from filelock import FileLock

                # There nobody could read a locked game. The side file goes when it is released.
                beside = FileLock(f"{os.path.realpath(path)}.lock", 0, thread_local=False)
                self._side_lock.enter_context(beside)
            else:
                import fcntl

                fcntl.flock(self, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, TimeoutError):
            time.sleep(_PAUSE)
            return False
        except (OSError, ImportError):
            pass  # a disk with no locks still holds a game
        return True


class LockedFile:
    """It holds `size` sound bytes, which may be followed by a torn end."""

    def __init__(self, path: Path, file: FileIO, size: int) -> None:
        self.path, self.size, self._file = path, size, file
        self._content = self._read()  # as we left it

    @classmethod
    def create(cls, path: Path, data: bytes) -> Self:
        """A new file with these bytes, in a new folder if need be. It never overwrites."""
        with trying_to("save to", path):
            with contextlib.suppress(FileExistsError):  # a file in the way gets its error below
                path.parent.mkdir(parents=True, exist_ok=True)
            try:
                created = cls(path, HeldFile(path, "x+"), 0)
            except FileExistsError:
                raise name_taken(path) from None
        try:
            created.write(data)
            created.sync()
        except BaseException:
            created.close()  # first, since Windows deletes no file that is open
            with contextlib.suppress(OSError):
                path.unlink()
            raise
        sync_folder(path.parent)
        return created

    def write(self, data: bytes) -> None:
        """Write after the sound bytes. These count as sound too once `sync` has returned."""
        with self._undone_on_error():
            if len(self._content) != self.size:
                self._file.truncate(self.size)
            self._file.seek(self.size)
            self._content = self._content[: self.size] + data
            while data:
                data = data[self._file.write(data) or 0 :]

    def sync(self) -> None:
        with self._undone_on_error():
            sync_file(self._file.fileno())
        self.size = len(self._content)

    def has_changed(self) -> bool:
        """Whether the path has stopped leading to our bytes. A faithful copy there will do."""
        if self._file.closed or not self._file.writable():
            return False
        try:
            if not self.is_at_path():
                replaced, self._file = self._file, HeldFile(self.path, "r+")
                replaced.close()
            # It is read back, since a file's times can be too coarse to show a change.
            size = os.fstat(self._file.fileno()).st_size
            return size != len(self._content) or self._read() != self._content
        except (OSError, FileError):
            return True

    def is_at_path(self) -> bool:
        return _is_at(self._file, self.path)

    def close(self) -> None:
        self._file.close()

    def _read(self) -> bytes:
        self._file.seek(0)
        return self._file.readall()

    @contextlib.contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        """Raises SaveError, after which the sound bytes are as they were."""
        with trying_to("save to", self.path):
            try:
                yield
            except OSError:
                with contextlib.suppress(OSError):
                    self._file.truncate(self.size)
                self._content = self._read()
                raise


def check_idle(path: Path) -> None:
    """Raise FileError if the game is being played, in this program or in another."""
    # What can't be opened holds no lock that we could see; opening a pipe could block.
    with contextlib.suppress(OSError):
        if path.is_file():
            HeldFile(path).close()


def held_elsewhere(path: Path) -> bool:
    """Whether another program is playing the game. This one may still be closing it."""
    try:
        if not any(_is_at(file, path) for file in list(_ours)):
            check_idle(path)
    except FileError:
        return True
    return False


def _is_at(file: FileIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except (OSError, ValueError):  # the second is for a file that is closed
        return False
