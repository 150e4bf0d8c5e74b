"""The game files in a folder, and when each was last played, as far as file dates can tell."""

import os
import sys
import time
from itertools import pairwise
from pathlib import Path

from fool_tui.storage.disk import read_bytes
from fool_tui.storage.errors import FileError, os_reason, show_path
from fool_tui.storage.frames import MARK, MAX_FILE_BYTES, MAX_RECORD_BYTES, unframe
from fool_tui.storage.home import SUFFIX, games_folder

# Nobody plays two games within this many seconds, so files dated so close were copied together.
_TOGETHER = 0.25
CLOCK_SLACK = 5  # seconds by which a file system's clock may run ahead of ours


def game_entries(folder: Path) -> list[os.DirEntry[bytes]]:
    """No games if the folder doesn't exist, and a FileError if it can't be read."""
    suffix = SUFFIX.encode()
    try:
        with os.scandir(bytes(folder)) as entries:
            # On some disks macOS keeps a file's attributes beside it, as "._name".
            return [e for e in entries if e.name.endswith(suffix) and not e.name.startswith(b"._")]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise unreadable(folder, error) from error


def status_of(path: bytes) -> os.stat_result | None:
    """None if the file has gone, and a FileError if its folder can't be read."""
    for ask in (os.stat, os.lstat):  # a link may lead where we can't follow
        try:
            return ask(path)
        except (FileNotFoundError, ValueError):
            return None
        except OSError as error:
            failure = error
    raise unreadable(Path(os.fsdecode(path)).parent, failure) from failure


def stamp_of(status: os.stat_result) -> str:
    """What changes whenever the file does."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def identity_of(entry: os.DirEntry[bytes]) -> int:
    """What changes when another file takes the name, from what a listing gives for free."""
    if sys.platform == "win32":
        return hash(entry.stat(follow_symlinks=False).st_mtime_ns)
    return hash(entry.inode())  # which keeps it within SQLite's 63 bits


def unreadable(folder: Path, error: OSError) -> FileError:
    return FileError(f"can't read the saved games in {show_path(folder)}: {os_reason(error)}")


def doubtful_dates(dates: dict[bytes, float]) -> set[bytes]:
    """The names whose date isn't that of their last move: it is in the future, or of a copy."""
    latest = time.time() + CLOCK_SLACK
    doubtful = {name for name, date in dates.items() if date > latest}
    for one, other in pairwise(sorted(dates, key=dates.__getitem__)):
        if dates[other] - dates[one] < _TOGETHER:
            doubtful |= {one, other}
    return doubtful


def begun_at(path: Path, date: float) -> float:
    """When the game began, or else the file's date. It is 0 if both are in the future."""
    try:
        data = read_bytes(path, MAX_FILE_BYTES, len(MARK), MAX_RECORD_BYTES + 16)
        started = next(unframe(data, 0))[0].get("started")
    except (FileError, StopIteration):
        started = None
    times = [date, started] if type(started) is int else [date]
    return earliest if (earliest := min(times)) <= time.time() + CLOCK_SLACK else 0


def saved_games(folder: Path | None = None) -> list[Path]:
    """The game files in a folder, by default the data folder's, the newest file first."""
    found = (
        (status_of(entry.path), entry.path) for entry in game_entries(folder or games_folder())
    )
    dated = sorted(((status.st_mtime_ns, path) for status, path in found if status), reverse=True)
    return [Path(os.fsdecode(path)) for _, path in dated]
