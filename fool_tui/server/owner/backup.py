"""A server's folder as one zip file, and back.

A table begins in its files and then leaves the invitations; it ends in the results and then loses
its seats file. A backup reads the seats while the database is held still, so it has every table in
one or the other. It holds what a crash could have left, and a server starts from it as after one.
"""

import contextlib
import os
import re
import shutil
import time
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import Refusal
from fool_tui.server.folder import RESTORING, FolderInUse, ServerFolder, check_whole, listing
from fool_tui.server.owner.control import CONTROL_NAME
from fool_tui.server.people.notifier import NOTIFY_NAME
from fool_tui.server.store.database import DATABASE_NAME, check_database, held_still
from fool_tui.server.store.extras import BOARDS_NAME, MOTD_NAME
from fool_tui.storage.disk import sync_file, sync_folder
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path, trying_to
from fool_tui.storage.home import SUFFIX
from fool_tui.storage.recording import read_game

MARK = b"Fool's Journey server backup, version 1"
MAX_BYTES = 16 * 2**30  # once unpacked
_SINGLES = ("host_key", "password", "remembered_keys", MOTD_NAME, NOTIFY_NAME)
_FOLDERS = ("games", "seats", BOARDS_NAME)
_DATABASE_FILES = tuple(DATABASE_NAME + end for end in ("", "-journal", "-wal", "-shm"))
_IN_A_FOLDER = re.compile(rf"({'|'.join(_FOLDERS)})/[^./][^/]*")


def back_up(folder: Path, target: Path) -> int:
    """Return the number of games. Only an earlier backup is replaced, and only by a whole one."""
    earlier = _held_by(target)
    for name in {each.partition("/")[0] for each in earlier} & {DATABASE_NAME, "games"}:
        path = folder / name
        if not os.path.lexists(path) or (path.is_dir() and not listing(path)):  # a bare mount point
            raise SaveError(f"{show_path(path)} is gone or empty, so {show_path(target)} is kept")
    check_whole(folder)
    real = target.resolve()  # a link, as to another disk, stays one
    with trying_to("write", target), TemporaryDirectory(prefix=".draft-", dir=real.parent) as work:
        draft = Path(work, "backup")
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = MARK
            _fill(archive, folder, Path(work, DATABASE_NAME))
            games = [entry for entry in archive.infolist() if entry.filename.startswith("games/")]
        for entry in games:
            if earlier.get(entry.filename, entry.CRC) != entry.CRC:
                _check_game(folder / entry.filename, target)
        _sync(draft)
        os.replace(draft, real)
    sync_folder(real.parent)
    return len(games)


def restore(source: Path) -> Path | None:
    """Return the folder in which the files that were replaced are kept, if there were any."""
    try:
        folder = ServerFolder(to_restore=True)
    except FolderInUse:
        raise Refusal("the server is running; stop it first") from None
    try:
        with TemporaryDirectory(prefix=".draft-", dir=folder.path) as draft:
            _unpack(source, Path(draft))
            return _move_in(Path(draft), folder.path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise FileError(f"{show_path(source)} is not a whole backup: {error}") from error
    except OSError as error:
        raise SaveError(f"can't restore {show_path(source)}: {os_reason(error)}") from error
    finally:
        folder.close()


def _fill(archive: zipfile.ZipFile, folder: Path, snapshot: Path) -> None:
    database = folder / DATABASE_NAME
    has_database = os.path.lexists(database)  # a folder from release 1.0 has none
    with held_still(database, snapshot) if has_database else contextlib.nullcontext():
        games = set(listing(folder / "games"))  # first, so that each in play has its seats
        seats = {path: _read(folder, path) for path in listing(folder / "seats")}
    if has_database:
        archive.write(snapshot, DATABASE_NAME)
    games |= {folder / "games" / f"{path.stem}{SUFFIX}" for path in seats}
    singles = [folder / name for name in _SINGLES]
    for path in *seats, *sorted(games), *singles, *listing(folder / BOARDS_NAME):
        if found := seats.get(path) or _read(folder, path):
            archive.writestr(*found, zipfile.ZIP_DEFLATED)


def _check_game(path: Path, target: Path) -> None:
    """A game that has changed since the earlier backup must still be sound."""
    with contextlib.suppress(FileError):
        if not path.exists() or not read_game(path).damaged:  # it may just have been thrown away
            return
    raise SaveError(f"{show_path(path)} is damaged, so {show_path(target)} is kept")


def _read(folder: Path, path: Path) -> tuple[zipfile.ZipInfo, bytes] | None:
    """A file's entry and bytes. None for what is no file, such as one that was just deleted."""
    try:
        entry = zipfile.ZipInfo.from_file(path, path.relative_to(folder), strict_timestamps=False)
        path.name.encode()  # a zip file holds only names that are text
        return (entry, path.read_bytes()) if path.is_file() else None
    except UnicodeError:
        raise FileError(f"the name of {show_path(path)} isn't UTF-8; rename it") from None
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not path.is_symlink():
            return None
        raise FileError(f"can't read {show_path(path)}: {os_reason(error)}") from error


def _unpack(source: Path, draft: Path) -> None:
    if source.exists() and not source.is_file():
        raise zipfile.BadZipFile("it is not a file")
    with zipfile.ZipFile(source) as archive:
        if archive.comment != MARK:
            raise zipfile.BadZipFile("'fool admin backup' of this release didn't write it")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise zipfile.BadZipFile(f"it holds more than {MAX_BYTES // 2**30} GiB")
        for entry in archive.infolist():
            name = entry.filename
            if name not in (*_SINGLES, DATABASE_NAME) and not _IN_A_FOLDER.fullmatch(name):
                raise zipfile.BadZipFile(f"{show_path(name)} has no place in one")
            path = Path(archive.extract(entry, draft))
            path.chmod(0o600)
            date = time.mktime((*entry.date_time, 0, 0, -1))
            os.utime(path, (date, date))
    if (draft / DATABASE_NAME).exists():
        check_database(draft / DATABASE_NAME, source)


def _move_in(draft: Path, folder: Path) -> Path | None:
    """Move file by file, since any of the folders may be a link or a mount point."""
    aside = folder / f"before-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"
    old, new = _files_in(folder), _files_in(draft)
    (folder / RESTORING).touch()
    (folder / CONTROL_NAME).unlink(missing_ok=True)  # as a killed server leaves it
    sync_folder(folder)
    for names, source, target in (old, folder, aside), (new, draft, folder):
        for name in names:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source / name, target / name)
    for name in new:
        _sync(folder / name)
    for each in *(folder / name for name in _FOLDERS), folder:
        sync_folder(each)
    (folder / RESTORING).unlink()
    return aside if old else None


def _files_in(folder: Path) -> list[Path]:
    paths = [path for name in _FOLDERS for path in listing(folder / name)]
    paths += filter(os.path.lexists, (folder / name for name in (*_SINGLES, *_DATABASE_FILES)))
    return [path.relative_to(folder) for path in paths]


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        sync_file(file.fileno())


def _held_by(earlier: Path) -> dict[str, int]:
    """The files in a backup, with their checksums. Raises SaveError for any other file."""
    if not os.path.lexists(earlier):
        return {}
    with contextlib.suppress(OSError, zipfile.BadZipFile):
        if earlier.is_file():
            with zipfile.ZipFile(earlier) as archive:
                if archive.comment == MARK:
                    return {entry.filename: entry.CRC for entry in archive.infolist()}
    raise SaveError(f"{show_path(earlier)} exists, and is not a backup; choose another name")
