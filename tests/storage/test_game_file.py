import contextlib
import errno
import os
import subprocess
import sys

import pytest

from engine import Refusal
from fool_tui.library.games import find_latest
from fool_tui.library.index import saved_games
from fool_tui.storage import game_file
from fool_tui.storage.errors import FileError, SaveError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import pack_take_back, unpack_header
from tests.support.files import BUNDLED, eventful_records, framed, records_of, room_for, saved
from tests.support.waiting import read_line

RECORDS = eventful_records()
HEADER = unpack_header(RECORDS[0])


@pytest.fixture
def file(tmp_path):
    with contextlib.closing(GameFile.create(HEADER, tmp_path / "game.fool", RECORDS[1:3])) as file:
        yield file


def test_each_record_is_on_disk_when_append_returns(file):
    for count in range(3, len(RECORDS)):
        file.append(RECORDS[count])
        assert file.path.read_bytes() == framed(RECORDS[: count + 1])
    assert file.recording.history.steps == read_game(file.path).history.steps


def test_a_record_is_synced_before_the_game_shows_it(file, monkeypatch):
    seen = []
    monkeypatch.setattr(
        os, "fsync", lambda _: seen.append((file.path.read_bytes(), file.recording.history.count))
    )
    file.append(RECORDS[3])
    assert seen == [(framed(RECORDS[:4]), 2)]


@pytest.mark.parametrize(
    "record",
    [
        {"type": "throw", "seat": 5, "faces": [1, 1]},
        {"type": "proof", "by_seat": {0: b"share"}},
        {"type": "proof", "x": bytes(70_000)},
        {"type": "proof", "x": 2**64},
        {"type": "proof", "x": "\ud800"},
    ],
)
def test_what_could_not_be_read_back_is_never_written(file, record):
    with pytest.raises((Refusal, FileError)):
        file.append(record)
    assert file.path.read_bytes() == framed(RECORDS[:3])
    assert file.recording.records == RECORDS[:3]


def test_a_file_never_grows_past_what_can_be_read(file, monkeypatch):
    monkeypatch.setattr(game_file, "MAX_FILE_BYTES", file.recording.size + 5)
    with pytest.raises(FileError, match="limit"):
        file.append(RECORDS[3])


def test_one_writer_at_a_time_and_any_number_of_readers(file):
    with pytest.raises(FileError, match="being played in another program"):
        GameFile.open(file.path)
    assert read_game(file.path).history.count == 2
    file.close()
    GameFile.open(file.path).close()


def test_a_killed_writer_leaves_no_lock(tmp_path):
    path = saved(tmp_path / "game.fool", RECORDS)
    script = (
        "import pathlib, sys; from fool_tui.storage.game_file import GameFile;"
        "file = GameFile.open(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as writer:
        assert read_line(writer.stdout)
        with pytest.raises(FileError, match="being played"):
            GameFile.open(path)
        writer.kill()
    GameFile.open(path).close()


def test_games_begun_in_the_same_second_get_their_own_files():
    files = [GameFile.create(HEADER) for _ in range(2)]
    for file in files:
        file.append(RECORDS[1])
        file.close()
    assert [read_game(path).records for path in saved_games()] == [RECORDS[:2]] * 2


@pytest.mark.parametrize("tail", [framed(RECORDS)[len(framed(RECORDS[:3])) :][:20], bytes(900)])
def test_a_torn_tail_is_left_until_the_next_record_replaces_it(tmp_path, tail):
    path = tmp_path / "game.fool"
    path.write_bytes(framed(RECORDS[:3]) + tail)
    with contextlib.closing(GameFile.open(path)) as file:
        assert path.read_bytes().endswith(tail)
        file.append(RECORDS[3])
    assert path.read_bytes() == framed(RECORDS[:4])


def test_a_damaged_or_bundled_game_is_not_opened_for_writing(tmp_path):
    path = tmp_path / "game.fool"
    path.write_bytes(data := framed(RECORDS)[:-60] + b"?" * 60)
    with pytest.raises(FileError, match="damaged after event"):
        GameFile.open(path)
    assert path.read_bytes() == data
    with pytest.raises(SaveError, match="ships with the game"):
        GameFile.open(BUNDLED["full-table"])


def test_a_write_that_fails_halfway_changes_nothing_and_can_be_tried_again(file):
    with pytest.raises(SaveError, match="too large"), room_for(file.recording.size + 10):
        file.append(RECORDS[3])
    assert file.recording.records == RECORDS[:3]
    assert file.path.read_bytes() == framed(RECORDS[:3])
    file.append(RECORDS[3])
    assert (file.path.read_bytes(), file.recording.problem) == (framed(RECORDS[:4]), None)


def test_a_record_that_could_not_be_synced_does_not_count(file, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SaveError, match="input/output error"):
        file.append(RECORDS[3])
    assert read_game(file.path).records == file.recording.records == RECORDS[:3]


def test_a_new_file_that_cannot_be_written_is_not_left_behind(tmp_path):
    with pytest.raises(SaveError, match="can't save"), room_for(50):
        GameFile.create(HEADER, tmp_path / "game.fool")
    assert not (tmp_path / "game.fool").exists()


def test_move_to_records_in_the_new_file_and_frees_the_old(file, tmp_path):
    old = file.path
    file.move_to(tmp_path / "new" / "folder" / "game.fool")
    file.append(RECORDS[3])
    assert (old.read_bytes(), file.path.read_bytes()) == (framed(RECORDS[:3]), framed(RECORDS[:4]))
    GameFile.open(old).close()
    with pytest.raises(FileError, match="being played"):
        GameFile.open(file.path)


def test_copy_to_leaves_a_free_copy_and_goes_on_in_the_first(file, tmp_path):
    file.copy_to(copy := tmp_path / "copy.fool")
    file.append(RECORDS[3])
    assert (copy.read_bytes(), file.path.read_bytes()) == (framed(RECORDS[:3]), framed(RECORDS[:4]))
    GameFile.open(copy).close()


def test_nothing_is_ever_overwritten(file, tmp_path):
    (taken := tmp_path / "taken").write_text("mine")
    for write in (file.move_to, file.copy_to, lambda path: GameFile.create(HEADER, path)):
        with pytest.raises(SaveError, match="already exists"):
            write(taken)
    assert taken.read_text() == "mine"
    file.append(RECORDS[3])
    assert file.path.read_bytes() == framed(RECORDS[:4])


def test_a_take_back_past_a_hand_over_leaves_the_seat_with_its_bot(file):
    for record in [*RECORDS[3:], pack_take_back(2)]:
        file.append(record)
    assert file.recording.hand_overs == [(2, 1, "hand_over", "casual")]


def test_the_latest_unfinished_game_is_found_past_finished_and_broken_ones(home):
    games = [RECORDS[:2], RECORDS, records_of("short-and-sharp"), [b"junk"]]
    for age, records in enumerate(games):
        os.utime(saved(home / "games" / f"{age}.fool", records), (age, age))
    assert find_latest().game.path.name == "1.fool"
