"""Writing a game file: one writer, append only, and on disk before anyone is told."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import FileIO
from pathlib import Path

from fool_tui.storage.disk import COARSEST_FILE_TIME
from fool_tui.storage.errors import FileError, SaveError, show_path, trying_to
from fool_tui.storage.frames import MARK, MAX_FILE_BYTES, Record, frame
from fool_tui.storage.home import SUFFIX, games_folder, is_bundled
from fool_tui.storage.locked_file import HeldFile, LockedFile
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Header, pack_header


class GameFile:
    """An open, locked game file, and the `recording` that mirrors it.

    If the file is deleted, replaced or overwritten during play, the whole game is written out
    again before the next record counts. `path` then says where, and `take_notice` says why.
    """

    def __init__(self, file: LockedFile, recording: Recording) -> None:
        self.recording = recording
        self._file = file
        self._notice: str | None = None

    @property
    def path(self) -> Path:
        return self._file.path

    @classmethod
    def create(
        cls, header: Header, path: Path | None = None, records: Iterable[Record] = ()
    ) -> "GameFile":
        """A new file, by default in the data folder, that starts with these records."""
        recording = Recording(pack_header(header))
        for record in records:
            recording.add(record)
        path = path or new_game_path(header)
        data, recording.checksum = encode(recording.records)
        recording.size = len(data)
        return cls(LockedFile.create(path, data), recording)

    @classmethod
    def open(cls, path: Path) -> "GameFile":
        """Open a saved game to go on with it."""
        if is_bundled(path):
            raise SaveError(f"{show_path(path.stem)} ships with the game and can't be changed")
        read_game(path)  # a file that isn't a game is refused before it is opened for writing
        with trying_to("write to", path), contextlib.ExitStack() as undo:
            file = undo.enter_context(HeldFile(path, "r+"))
            if (recording := read_game(path)).damaged:
                raise FileError(
                    f"{show_path(path)}: {recording.problem}; "
                    "open it with 'fool replay' to play on from the sound part"
                )
            undo.pop_all()
            return cls(LockedFile(path, file, recording.size), recording)

    @classmethod
    def read_only(cls, path: Path) -> "GameFile":
        """Open a game only to show it. Appending fails as on a read-only disk."""
        recording = read_game(path)
        return cls(LockedFile(path, FileIO(path), recording.size), recording)

    def append(self, record: Record) -> None:
        """Check, write and sync a record. After a FoolError nothing has changed."""
        count = self.write(record)
        self.sync()
        count()

    def write(self, record: Record) -> Callable[[], None]:
        """The first step of `append`. Then call `sync`, and then what this returns."""
        recording = self.recording
        accept = recording.check(record)
        data, checksum = frame(record, recording.checksum)
        if recording.size + len(data) > MAX_FILE_BYTES:
            raise FileError(f"the game has reached the limit of {MAX_FILE_BYTES:,} bytes")
        if self._file.has_changed():
            self._recover([*recording.records, record])
            return accept
        self._file.write(data)

        def count() -> None:
            # A sync is slow enough for the file to be taken away meanwhile.
            if self._file.is_at_path() or not self._file.has_changed():
                recording.size, recording.checksum = self._file.size, checksum
                recording.problem = None
            else:
                self._recover([*recording.records, record])
            accept()

        return count

    def sync(self) -> None:
        """The step that waits for the disk, and so the one for a thread."""
        self._file.sync()

    def take_notice(self) -> str | None:
        """What to tell the players, once, after the game had to be written out again."""
        notice, self._notice = self._notice, None
        return notice

    def copy_to(self, path: Path) -> None:
        write_game(path, self.recording.records)
        # The newest file is the one that is resumed, and that must stay this one, not its copy.
        with contextlib.suppress(OSError):
            older = self.path.stat().st_mtime - COARSEST_FILE_TIME
            os.utime(path, (older, older))

    def move_to(self, path: Path) -> None:
        """Go on recording in a new file. The old one stays, as far as it got."""
        self._start_again(path, self.recording.records)

    def restore(self) -> None:
        """Write the game out again if its file has been changed. Raises SaveError."""
        if self._file.has_changed():
            self._recover(self.recording.records)

    def close(self) -> None:
        """Leave the whole game on disk, unless it is over and somebody has deleted it."""
        with contextlib.suppress(SaveError):
            if self.recording.outcome is None or os.path.lexists(self.path):
                self.restore()
        self._file.close()

    def _start_again(self, path: Path, records: Sequence[Record]) -> None:
        data, checksum = encode(records)
        file = LockedFile.create(path, data)
        self._file.close()
        self._file, recording = file, self.recording
        recording.size, recording.checksum, recording.problem = len(data), checksum, None

    def _recover(self, records: Sequence[Record]) -> None:
        """Write the whole game under a free name, beside the old one or else in the data folder."""
        old = self.path
        fate = "was changed by another program" if os.path.lexists(old) else "was deleted or moved"
        beside = next(path for path in _spare_paths(old) if not os.path.lexists(path))
        try:
            self._start_again(beside, records)
        except SaveError as error:
            try:
                self._start_again(new_game_path(self.recording.header), records)
            except SaveError:
                raise SaveError(f"the game's file {fate}, and we {error}") from error
        # Leave out the folder if possible, since a server's guests see this notice.
        place = self.path.name if self.path.parent == old.parent else self.path
        again = "again" if self.path == old else f"as {show_path(place)}"
        self._notice = f"{show_path(old.name)} {fate}, so the whole game has been saved {again}."


def _spare_paths(path: Path) -> Iterator[Path]:
    yield path
    stem = re.sub(r"-recovered(-\d+)?$", "", path.stem)
    yield path.with_stem(f"{stem}-recovered")
    for number in itertools.count(2):
        yield path.with_stem(f"{stem}-recovered-{number}")


def new_game_path(header: Header, folder: Path | None = None) -> Path:
    """A name that sorts by date, and that no other game has. Players' names stay out of it."""
    date = time.strftime("%Y-%m-%d-%H%M", time.localtime(header.started))
    return (folder or games_folder()) / f"{date}-{os.urandom(4).hex()}{SUFFIX}"


def encode(records: Sequence[Record]) -> tuple[bytes, int]:
    """A whole file's bytes, and the checksum that it ends in."""
    parts, checksum = [MARK], 0
    for record in records:
        data, checksum = frame(record, checksum)
        parts.append(data)
    return b"".join(parts), checksum


def write_game(path: Path, records: Sequence[Record]) -> None:
    """Write a whole game to a new file."""
    LockedFile.create(path, encode(records)[0]).close()
