"""A server's folder as one zip file, and back.

A backup needs nothing of a running server. It copies the seats, then the database, and then the
games: the reverse of the order in which a game's end is written. So it holds what a crash could
have left, and a server starts from it as it would after one.
"""

import contextlib
import os
import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from fool_tui.server.store.database import DATABASE_NAME, check, connect
from fool_tui.server.store.extras import BOARDS_NAME, MOTD_NAME
from fool_tui.storage.disk import sync_file, sync_folder
from fool_tui.storage.errors import FileError, SaveError, os_reason, show_path

MARK = b"Fool's Journey server backup, version 1"
MAX_BYTES = 16 * 2**30  # once unpacked
_SINGLES = ("host_key", "password", MOTD_NAME)
_KEPT = re.compile(
    "|".join(map(re.escape, (*_SINGLES, DATABASE_NAME)))
    + rf"|(games|seats|{BOARDS_NAME})/[^./\\:\0][^/\\:\0]*"
)


def back_up(folder: Path, target: Path) -> int:
    """Return the number of games. Only an earlier backup is ever replaced."""
    if os.path.lexists(target) and not _is_backup(target):
        raise SaveError(f"{show_path(target)} exists, and is not a backup; choose another name")
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent) as scratch:
            draft = Path(scratch, "backup")
            draft.touch(0o600)
            with draft.open("r+b") as file:
                with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                    archive.comment = MARK
                    games = _fill(archive, folder, Path(scratch, DATABASE_NAME))
                file.flush()
                sync_file(file.fileno())
            os.replace(draft, target)
    except OSError as error:
        raise SaveError(f"can't write {show_path(target)}: {os_reason(error)}") from error
    except sqlite3.Error as error:
        raise SaveError(f"can't write {show_path(target)}: {error}") from error
    sync_folder(target.parent)
    return games


@contextlib.contextmanager
def unpacked(source: Path, folder: Path) -> Iterator[Path]:
    """A whole and checked copy beside the folder, which is removed unless `swap_in` takes it."""
    draft = folder.with_name(f".draft-{os.urandom(8).hex()}")
    try:
        try:
            _unpack(source, draft)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise FileError(f"{show_path(source)} is not a whole backup: {error}") from error
        except OSError as error:
            raise SaveError(f"can't restore {show_path(source)}: {os_reason(error)}") from error
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def swap_in(draft: Path, folder: Path) -> Path | None:
    """Put the copy in the folder's place, and return where the folder went if it held anything."""
    aside = None
    try:
        if any(path.name != "lock" for path in folder.iterdir()):
            stem = f"{folder.name}-before-{time.strftime('%Y-%m-%d-%H%M%S')}"
            aside = folder.rename(folder.with_name(f"{stem}-{os.urandom(2).hex()}"))
        else:
            shutil.rmtree(folder)
        draft.rename(folder)
    except OSError as error:
        if aside:
            aside.rename(folder)
        raise SaveError(f"can't replace {show_path(folder)}: {os_reason(error)}") from error
    sync_folder(folder.parent)
    return aside


def _fill(archive: zipfile.ZipFile, folder: Path, snapshot: Path) -> int:
    def copy(paths: list[Path]) -> None:
        for path in paths:
            name = path.relative_to(folder).as_posix()
            if _KEPT.fullmatch(name) and path.is_file():
                with contextlib.suppress(FileNotFoundError):  # the server has just deleted it
                    archive.writestr(name, path.read_bytes())

    # Listed first: a game that begins later would have no seats here.
    games = sorted(folder.glob("games/*"))
    copy(sorted(folder.glob("seats/*")))
    if (database := folder / DATABASE_NAME).exists():  # release 1.0 has none
        check(database)
        with contextlib.closing(connect(database)) as db:
            db.execute("VACUUM INTO ?", (str(snapshot),))
        archive.write(snapshot, DATABASE_NAME)
    copy([*games, *(folder / name for name in _SINGLES), *folder.glob(f"{BOARDS_NAME}/*")])
    return sum(name.startswith("games/") for name in archive.namelist())


def _unpack(source: Path, draft: Path) -> None:
    if source.exists() and not source.is_file():
        raise zipfile.BadZipFile("it is not a file")
    with zipfile.ZipFile(source) as archive:
        if archive.comment != MARK:
            raise zipfile.BadZipFile("'fool admin backup' of this release didn't write it")
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise zipfile.BadZipFile(f"it holds more than {MAX_BYTES // 2**30} GiB")
        draft.mkdir(0o700, parents=True)
        for name in archive.namelist():
            if not _KEPT.fullmatch(name):
                raise zipfile.BadZipFile(f"{show_path(name)} has no place in one")
            (path := draft / name).parent.mkdir(exist_ok=True)
            path.touch(0o600)
            with archive.open(name) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file)
                file.flush()
                sync_file(file.fileno())
    if (draft / DATABASE_NAME).exists():
        check(draft / DATABASE_NAME)
    for each in (*filter(Path.is_dir, draft.iterdir()), draft):
        sync_folder(each)


def _is_backup(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK
    except (OSError, zipfile.BadZipFile):
        return False
