"""What goes wrong with files, in words that name the file and the cause."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from engine import FoolError
from engine.errors import quote
from engine.text import is_control


class FileError(FoolError):
    """A file that can't be read, or doesn't hold what it should."""


class SaveError(FileError):
    """A write that failed. What was on disk before is still there."""


def too_new(what: str, version: int, ours: int) -> FileError:
    return FileError(
        f"{what} {quote(version)}, newer than this program's {ours}; upgrade Fool's Journey"
    )


def show_path(path: str | os.PathLike[str]) -> str:
    """A path that is safe to print, whatever its name holds."""
    return "".join("?" if is_control(char) else char for char in os.fspath(path))


def os_reason(error: OSError) -> str:
    # Windows words this one in several ways, and in the system's language.
    missing = isinstance(error, FileNotFoundError)
    return "no such file or directory" if missing else (error.strerror or str(error)).lower()


@contextlib.contextmanager
def trying_to(verb: str, path: Path, kind: type[FileError] = SaveError) -> Iterator[None]:
    """Turn an OSError into "can't VERB PATH: the reason"."""
    try:
        yield
    except OSError as error:
        raise kind(f"can't {verb} {show_path(path)}: {os_reason(error)}") from error
