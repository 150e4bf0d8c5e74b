"""Bounded reads and durable writes."""

import contextlib
import os
import stat
from pathlib import Path

from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path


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
    draft = path.parent / f".draft-{os.urandom(8).hex()}"
    mode = 0o600 if private else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise SaveError(f"can't write {show_path(path)}: {os_reason(error)}") from error
    sync_folder(path.parent)


def rename_new(path: Path, target: Path) -> None:
    """Rename a file, unless another has the name."""
    try:
        try:
            os.link(path, target)  # unlike a rename, this fails if the name is taken meanwhile
        except OSError:
            # Some file systems have no links, and on some the two names differ only in case.
            if os.path.lexists(target) and not _same_name(path, target):
                raise name_taken(target) from None
            os.rename(path, target)
        else:
            path.unlink()
    except OSError as error:
        raise SaveError(f"can't rename {show_path(path)}: {os_reason(error)}") from error
    sync_folder(target.parent)


def _same_name(path: Path, target: Path) -> bool:
    return path.samefile(target) and target.name not in os.listdir(target.parent)


def name_taken(path: Path) -> SaveError:
    return SaveError(f"{show_path(path)} already exists; choose another name")


def sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut, on systems that can sync a folder."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
