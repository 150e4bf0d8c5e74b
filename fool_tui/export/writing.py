"""Writing an export without overwriting another file by accident."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path
from fool_tui.storage.frames import MAGIC
from fool_tui.storage.home import SUFFIX


def check_target(path: Path, replace: bool) -> None:
    """Raise FileError for a folder, a game file or, without `replace`, a file with content."""
    if os.path.isdir(path):
        raise FileError(f"{show_path(path)} is a folder; add a name for the file")
    if path.suffix.lower() == SUFFIX:
        raise FileError(f"{SUFFIX} is for game files; give the export another name")
    if os.path.isfile(path) and (start := read_bytes(path, sys.maxsize, most=len(MAGIC))):
        if start == MAGIC:
            raise FileError(f"{show_path(path)} is a game file, and is never overwritten")
        if not replace:
            raise FileError(f"{show_path(path)} already exists; choose another name or add --force")


def write_lines(path: Path, lines: Iterable[str], replace: bool = False) -> None:
    """Write UTF-8 lines in one step, so that a failure leaves no half of an export."""
    check_target(path, replace)
    data = "".join(f"{line}\n" for line in lines).encode()
    check_target(path, replace)  # again, since a long cast takes a while to draw
    if os.path.exists(path) and not os.path.isfile(path):
        try:
            path.write_bytes(data)  # a pipe or a device must stay what it is
        except OSError as error:
            raise SaveError(f"can't write {show_path(path)}: {os_reason(error)}") from error
    else:
        write_whole(path, data, private=False)
