"""An event that was shown is in a file, whatever happens to the file during play."""

import contextlib
import os
import shutil

import pytest

from fool_tui.storage.errors import FileError, SaveError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import unpack_header
from tests.support.files import eventful_records, framed, records_of
from tests.support.platforms import WINDOWS

RECORDS = eventful_records()
HEADER = unpack_header(RECORDS[0])
SO_FAR, OLDER = framed(RECORDS[:4]), framed(RECORDS[:2])


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "folder" / "game.fool"
    with contextlib.closing(GameFile.create(HEADER, path, RECORDS[1:4])) as file:
        yield file


def taking_away():
    if WINDOWS:
        pytest.skip("Windows doesn't let an open file be deleted, moved or replaced")


def replace(path, data):
    taking_away()
    path.with_name("incoming").write_bytes(data)
    path.with_name("incoming").replace(path)


def overwrite(path, data):
    path.write_bytes(data)
    os.utime(path, (1, 1))


def plays_on(file):
    """The notice that two more events bring, once they are seen to be in the file."""
    file.append(RECORDS[4])
    notice = file.take_notice()
    assert file.path.read_bytes() == framed(RECORDS[:5])
    file.append(RECORDS[5])
    assert (file.path.read_bytes(), file.take_notice()) == (framed(RECORDS[:6]), None)
    assert file.recording.size == file.path.stat().st_size
    with pytest.raises(FileError, match="being played"):
        GameFile.open(file.path)
    return notice


@pytest.mark.parametrize(
    "remove",
    [os.unlink, lambda path: shutil.rmtree(path.parent), lambda path: path.rename(f"{path}.bak")],
    ids=["file", "folder", "moved"],
)
def test_a_deleted_game_is_written_again_where_it_was(file, remove):
    taking_away()
    remove(path := file.path)
    assert "game.fool was deleted or moved" in plays_on(file)
    assert file.path == path


@pytest.mark.parametrize("put", [replace, overwrite])
@pytest.mark.parametrize(
    "data",
    [OLDER, b"", SO_FAR[:40] + b"?" + SO_FAR[41:], SO_FAR + b"more"],
    ids=["older", "empty", "same size", "longer"],
)
def test_what_took_its_place_is_kept_and_the_game_goes_on_beside_it(file, put, data):
    put(path := file.path, data)
    assert "saved as game-recovered.fool" in plays_on(file)
    assert path.read_bytes() == data


def test_a_change_that_leaves_the_size_and_the_times_is_noticed(file):
    before = file.path.stat()
    file.path.write_bytes(SO_FAR.replace(b"Mira", b"Vera"))
    os.utime(file.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "changed by another program" in plays_on(file)


@pytest.mark.parametrize("put", [replace, overwrite])
def test_a_faithful_copy_is_played_on_in_silence(file, put):
    put(path := file.path, SO_FAR)
    assert (plays_on(file), file.path) == (None, path)


def test_a_faithful_copy_that_another_program_holds_is_left_to_it(file):
    replace(path := file.path, SO_FAR)
    with contextlib.closing(GameFile.open(path)):
        assert "game-recovered.fool" in plays_on(file)
    assert path.read_bytes() == SO_FAR


def test_each_recovery_takes_a_free_name(file):
    for record in RECORDS[4:7]:
        replace(file.path, OLDER)
        file.append(record)
    assert file.path.name == "game-recovered-3.fool"


def test_a_file_that_goes_during_the_sync_is_noticed_too(file, monkeypatch):
    taking_away()

    def vanish(_):
        monkeypatch.setattr(os, "fsync", lambda _: None)
        file.path.unlink()

    monkeypatch.setattr(os, "fsync", vanish)
    assert "deleted" in plays_on(file)


def test_with_its_folder_gone_for_good_the_game_goes_to_the_data_folder(file, home):
    taking_away()
    shutil.rmtree(folder := file.path.parent)
    folder.write_text("a file, where the folder was")
    assert str(home / "games") in plays_on(file)


def test_with_nowhere_to_write_the_event_is_refused_and_can_be_tried_again(file, home):
    taking_away()
    shutil.rmtree(folder := file.path.parent)
    for blocked in (folder, home):
        blocked.write_text("in the way")
    with pytest.raises(SaveError, match="was deleted or moved, and we can't save"):
        file.append(RECORDS[4])
    assert file.recording.records == RECORDS[:4]
    folder.unlink()
    assert plays_on(file)


def test_leaving_a_game_puts_it_back_too(file):
    replace(file.path, OLDER)
    file.close()
    assert "game-recovered.fool" in file.take_notice()
    assert read_game(file.path).records == RECORDS[:4]


def test_a_finished_game_that_was_deleted_stays_deleted():
    taking_away()
    first, *events = records_of("short-and-sharp")
    file = GameFile.create(unpack_header(first), records=events)
    file.path.unlink()
    file.close()
    assert not file.path.exists()
