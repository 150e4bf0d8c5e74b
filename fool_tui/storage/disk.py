"""Bounded reads and durable writes."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path

from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path, trying_to

COARSEST_FILE_TIME = 2  # seconds; FAT rounds a file's times to this
_WINDOWS_TRIES, _WINDOWS_PAUSE = 20, 0.025


def read_bytes(path: Path, limit: int, offset: int = 0, most: int | None = None) -> bytes:
    """A regular file's bytes from `offset` on, or only the first `most` of them.

    A file larger than `limit` is refused unread.
    """
    try:
        status = path.stat()
        # Opening a pipe or a device could block for ever.
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "not a regular file"
            raise FileError(f"{show_path(path)} is {kind}; name a file")
        if status.st_size > limit:
            raise FileError(f"{show_path(path)} is larger than the limit of {limit:,} bytes")
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(min(max(status.st_size - offset, 0), most or limit))
    except OSError as error:
        raise FileError(f"can't read {show_path(path)}: {os_reason(error)}") from error
    except ValueError as error:
        raise FileError(f"can't read {show_path(path)}: no file can have that name") from error


def write_whole(path: Path, data: bytes, private: bool = True) -> None:
    """Replace a file in one step. A `private` one is readable by its owner alone."""
    real = Path(os.path.realpath(path))  # a link, as into a folder of dotfiles, must stay one
    draft = real.parent / f".draft-{os.urandom(8).hex()}"
    mode = 0o600 if private else 0o666
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        _when_closed(lambda: os.replace(draft, real))
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise SaveError(f"can't write {show_path(path)}: {os_reason(error)}") from error
    sync_folder(real.parent)


def rename_new(path: Path, target: Path) -> None:
    """Rename a file, unless another has the name. Some disks know it by any case of its name."""
    with trying_to("rename", path):
        if os.path.lexists(target) and (
            not path.samefile(target) or target.name in os.listdir(target.parent)
        ):
            raise name_taken(target)
        _when_closed(lambda: os.rename(path, target))
    sync_folder(target.parent)


def delete(path: Path) -> None:
    with trying_to("delete", path):
        _when_closed(path.unlink)


def _when_closed(change: Callable[[], object]) -> None:
    """Windows won't replace, rename or delete an open file, so give its reader time to finish."""
    for _ in range(_WINDOWS_TRIES if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            change()
            return
        time.sleep(_WINDOWS_PAUSE)
    change()


def name_taken(path: Path) -> SaveError:
    return SaveError(f"{show_path(path)} already exists; choose another name")


def sync_file(descriptor: int) -> None:
    """Return once what was written would survive a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. It is the best that a network drive offers.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut, on systems that can sync a folder."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
