"""The lock that gives a game file one writer. It never stands in a reader's way."""

import contextlib
import errno
import os
import sys
import time
from io import FileIO
from pathlib import Path
from weakref import WeakSet

from fool_tui.storage.errors import FileError, show_path

# Nobody else can read bytes that are locked on Windows, so we lock one that no game reaches.
_WINDOWS_BYTE = 2**30
# A program that only asks whether a game is being played holds its lock for a moment.
_TRIES, _PAUSE = 5, 0.01

_ours: WeakSet[FileIO] = WeakSet()


def lock(file: FileIO, path: Path) -> None:
    """Be the file's only writer until it is closed, or raise FileError."""
    for _ in range(_TRIES):
        if _try_lock(file):
            _ours.add(file)
            return
        time.sleep(_PAUSE)
    raise _being_played(path)


def release(file: FileIO) -> None:
    """Close the file. Windows may take its time to free a lock that was not given up first."""
    if sys.platform == "win32" and file in _ours:
        import msvcrt

        with contextlib.suppress(OSError, ValueError):
            file.seek(_WINDOWS_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
    _ours.discard(file)
    with contextlib.suppress(OSError):  # everything was synced when it was written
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


def _being_played(path: Path) -> FileError:
    return FileError(
        f"{show_path(path)} is being played in another program; "
        "quit that one, or watch with 'fool replay'"
    )


def _try_lock(file: FileIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(_WINDOWS_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # the same lock as release 1.0's
    except (BlockingIOError, PermissionError):
        return False
    except OSError as error:
        # A disk with no locks still holds a game. Wine gives no cause when a lock is taken.
        return sys.platform != "win32" or error.errno == errno.EINVAL
    except ImportError:
        pass
    return True
