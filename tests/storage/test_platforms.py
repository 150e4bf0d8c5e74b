"""Storage under stand-ins for Windows and macOS, and beside a running release 1.0."""

import contextlib
import errno
import io
import os
import sys
from pathlib import Path

import filelock
import pytest

from fool_tui.library.games import delete_game, rename_game
from fool_tui.storage import disk
from fool_tui.storage.errors import FileError, SaveError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.locked_file import held_elsewhere
from fool_tui.storage.paths import shell_word
from fool_tui.storage.recording import read_game
from tests.support.files import eventful_records, framed, saved
from tests.support.platforms import needs_posix

RECORDS = eventful_records()


@pytest.fixture
def path(tmp_path):
    return saved(tmp_path / "game.fool", RECORDS[:3])


@contextlib.contextmanager
def side_file(name, *_, **__):
    """filelock's lock on Windows, whose file goes when it is released."""
    if os.path.exists(name):
        raise filelock.Timeout(name)
    Path(name).touch()
    yield
    os.remove(name)


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(filelock, "FileLock", side_file)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(disk, "_WINDOWS_PAUSE", 0)


def test_on_windows_a_game_in_play_has_one_writer_and_can_be_followed(path, windows):
    follower = read_game(path)
    with contextlib.closing(GameFile.open(path)) as file:
        file.append(RECORDS[3])
        follower.follow(path)
        assert (follower.records, follower.problem) == (RECORDS[:4], None)
        for second in (GameFile.open, delete_game):
            with pytest.raises(FileError, match="being played"):
                second(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], framed(RECORDS[:4]))


@pytest.mark.parametrize(
    ("cause", "held"), [(filelock.Timeout("game"), True), (OSError(errno.EINVAL, "Error"), False)]
)
def test_on_windows_only_a_disk_with_no_locks_is_played_on_without_one(
    path, windows, monkeypatch, cause, held
):
    def refuse(*_, **__):
        raise cause

    monkeypatch.setattr(filelock, "FileLock", refuse)
    assert held_elsewhere(path) == held


def test_on_windows_a_command_to_type_has_double_quotes(windows):
    assert shell_word(Path("my games.fool")) == '"my games.fool"'


@pytest.mark.parametrize(
    ("call", "change", "left"),
    [
        ("replace", lambda path: disk.write_whole(path, b"new"), {"game.fool": b"new"}),
        ("rename", lambda path: rename_game(path, "b"), {"b.fool": framed(RECORDS[:3])}),
        ("unlink", delete_game, {}),
    ],
    ids=["replace", "rename", "delete"],
)
def test_on_windows_a_change_waits_for_a_reader_but_not_for_ever(
    path, windows, monkeypatch, call, change, left
):
    def files():
        return {each.name: each.read_bytes() for each in path.parent.iterdir()}

    def while_open(*names, real=getattr(os, call)):  # noqa: B008
        if next(refusals, None):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        real(*names)

    monkeypatch.setattr(os, call, while_open)
    refusals = iter(range(1, 1000))
    with pytest.raises(SaveError, match="used by another process"):
        change(path)
    assert files() == {"game.fool": framed(RECORDS[:3])}
    refusals = iter(range(1, 4))
    change(path)
    assert files() == left


@needs_posix("locks")
def test_release_1_0_and_this_one_keep_each_other_out(path):
    def lock_as_1_0(file):
        return filelock.lock_descriptor(file.fileno(), blocking=False)

    with io.FileIO(path, "r+") as old:
        with contextlib.closing(GameFile.open(path)):
            assert not lock_as_1_0(old)
        assert lock_as_1_0(old)
        with pytest.raises(FileError, match="being played"):
            GameFile.open(path)


@pytest.mark.parametrize("drive_can", [True, False])
def test_on_macos_a_record_is_sent_past_the_drives_cache(path, monkeypatch, drive_can):
    calls = []

    def control(_, command):
        calls.append(command)
        if not drive_can:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    fcntl = pytest.importorskip("fcntl", reason="needs POSIX to stand in for macOS")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("fsync"))
    with contextlib.closing(GameFile.open(path)) as file:
        file.append(RECORDS[3])
    assert calls == (["full"] if drive_can else ["full", "fsync"])
