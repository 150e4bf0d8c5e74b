import contextlib
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from fool_tui.library import index, summary
from fool_tui.library.games import find_latest, glance, latest_finished, library
from fool_tui.library.summary import summarise
from fool_tui.storage.errors import FileError
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import pack_change
from tests.support.files import framed, records_of, saved
from tests.support.unprivileged import unprivileged

WON = records_of("short-and-sharp")
YEAR = 365 * 86400


@pytest.fixture
def put(home):
    """Store a game that was begun and last played so many seconds after 1970."""

    def put(name, played, finished=False, begun=None):
        first = WON[0] | {"id": name, "started": played if begun is None else begun}
        path = saved(home / "games" / f"{name}.fool", [first, *WON[1 : None if finished else 3]])
        for each in (path, path.parent):
            os.utime(each, (played, played))
        return path

    return put


@pytest.fixture
def calls(monkeypatch):
    """The files that are read."""
    seen = {"read": []}
    monkeypatch.setattr(summary, "read_game", lambda p: seen["read"].append(p) or read_game(p))
    return seen


def latest(**how):
    game = find_latest(**how).game
    return game and game.title


def play_on(path):
    with contextlib.closing(GameFile.open(path)) as file:
        file.append(WON[len(file.recording.records)])


def test_the_index_gives_what_reading_the_files_gives(put):
    paths = [put("c", 30, finished=True), put("b", 20), put("a", 10)]
    paths[1].write_bytes(paths[1].read_bytes()[:-2])
    paths[2].write_bytes(b"junk")
    for _ in range(2):
        assert sorted(library()) == sorted(map(summarise, paths))


def test_once_indexed_no_game_is_read_again(put, calls):
    put("open", 5)
    for number in range(40):
        put(f"won{number}", 10 + number, finished=True)
    assert glance() is None
    lines = []
    assert latest(progress=lines.append) == "open"
    assert lines[-1] == "Reading saved games: 11 of 11"
    for new in ([], ["new"]):
        paths = [put(name, 99, finished=True) for name in new]
        calls.update(read=[])
        assert glance().game.title == "open"
        assert calls["read"] == paths


def test_a_rematch_follows_the_game_that_really_ended_last(put, calls):
    put("first", 10, finished=True)
    put("last", 20, finished=True), put("open", 30)
    assert latest_finished().title == "last"
    calls["read"].clear()
    assert (latest_finished().title, calls["read"]) == ("last", [])


def test_a_bots_win_in_a_persons_seat_is_listed_as_a_bots(put, home):
    own = summarise(put("own", 10, finished=True))
    away = pack_change(own.players.index(own.result.winner), "stand_in")
    saved(home / "games" / "away.fool", [*WON[:-1], away, WON[-1]])
    assert [game.result.credited for game in library()] == [False, True]


def test_changes_behind_its_back_are_noticed(put):
    old, new = put("old", 10), put("new", 20)
    assert latest() == "new"
    old.write_bytes(framed(WON[:4]))
    assert latest() == "old"
    old.write_bytes(framed(WON))
    assert latest() == "new"
    new.rename(new := new.with_stem("renamed"))
    assert latest() == "renamed"
    new.unlink()
    assert latest() is None
    old.write_bytes(framed(WON[:4]))
    assert latest() == "old"


def test_a_quick_look_asks_only_after_the_latest_and_the_unfinished_games(put, monkeypatch):
    monkeypatch.setattr(index, "_WATCHED", 3)
    put("open", 5)
    won = [put(f"won{number}", 10 + number, finished=True) for number in range(10)]
    library()
    asked, statuses = [], index._statuses
    monkeypatch.setattr(index, "_statuses", lambda *a: asked.extend(a[1]) or statuses(*a))
    won[0].unlink()
    assert latest() == "open"
    assert sorted(asked) == [b"open.fool", b"won7.fool", b"won8.fool", b"won9.fool"]
    assert len(library()) == 10


def test_the_library_notices_a_change_inside_any_file(put, monkeypatch):
    monkeypatch.setattr(index, "_WATCHED", 0)
    path = put("old", 10, finished=True)
    assert library()[0].over
    path.write_bytes(framed(WON[:4]))
    assert not library()[0].over


def test_a_game_that_is_dated_in_the_future_does_not_stay_the_latest(put):
    put("wrong", int(time.time()) + YEAR)
    new = put("new", 20)
    assert latest() == "wrong"
    play_on(new)
    os.utime(new, (time.time(), time.time()))  # a file's own clock is coarser
    assert latest() == "new"


def test_a_copied_folder_keeps_its_order(put, home, tmp_path, monkeypatch):
    paths = put("c", 30), put("b", 20), put("a", 10)
    play_on(paths[1])
    assert latest() == "b"
    copy = shutil.copytree(home, tmp_path / "copy", copy_function=shutil.copyfile)
    for order, path in enumerate(paths):
        os.utime(copy / "games" / path.name, (1000, 1000 + order / 100))
    monkeypatch.setenv("FOOL_HOME", str(copy))
    assert [game.path for game in library()] == [copy / "games" / f"{n}.fool" for n in "bca"]


def test_a_newer_file_that_cannot_be_read_is_told_of(put):
    for name, played in (("ancient", 10), ("newest", 30)):
        (path := put(name, played)).write_bytes(framed(WON)[:30] + b"?" + framed(WON)[31:])
        os.utime(path, (played, played))
    for finished in (False, True):
        os.utime(put("sound", 20, finished), (20, 20))
        (problem,) = find_latest().problems
        assert "newest.fool: the set-up is damaged" in problem


def test_a_game_that_another_program_holds_is_not_offered(put):
    put("free", 10)
    script = (
        "import pathlib, sys; from fool_tui.storage.game_file import GameFile;"
        "file = GameFile.open(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script, held := put("held", 20)], **pipes
    ) as other:
        assert other.stdout.readline()
        assert (glance().game.title, latest(only_free=False)) == ("free", "held")
        other.kill()
    with contextlib.closing(GameFile.open(held)):  # this program may still be closing it
        assert latest() == "held"


FAULTS = {
    "deleted": os.unlink,
    "junk": lambda path: path.write_bytes(b"junk" * 999),
    "cut short": lambda path: os.truncate(path, 100),
    "a changed name": lambda path: path.write_bytes(path.read_bytes().replace(b"Ann", b"Eve")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_index_is_built_again(put, home, calls, fault):
    put("a", 10), put("b", 20, finished=True)
    games = library()
    FAULTS[fault](home / "index.msgpack")
    assert library() == games
    calls["read"].clear()
    assert (library(), calls["read"]) == (games, [])


def test_another_releases_index_is_not_believed(put, calls, monkeypatch):
    path = put("a", 10)
    library()
    monkeypatch.setattr(index, "_SHAPE", 7)
    library()
    assert calls["read"] == [path, path]


def test_no_changed_byte_in_the_index_is_an_error(put, home):
    put("a", 10), put("b", 20, finished=True)
    games, sound = library(), (path := home / "index.msgpack").read_bytes()
    used = [place for place, byte in enumerate(sound) if byte]
    for place in Random(1).sample(used, 60):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 0x15]) + sound[place + 1 :])
        glance()
        assert library() == games, place


def test_an_index_that_is_no_file_is_done_without(put, home):
    put("a", 10)
    (home / "index.msgpack").mkdir()
    assert latest() == "a"


def test_many_can_build_one_index_at_once(put):
    paths = [put(f"g{number}", 100 - number, finished=number % 2) for number in range(30)]
    with ThreadPoolExecutor(4) as pool:
        listings = list(pool.map(lambda _: library(), range(4)))
    assert listings == [list(map(summarise, paths))] * 4


def test_a_read_only_folder_uses_what_its_index_already_knows(put, home, calls):
    put("a", 10)
    library()
    new = put("b", 20)
    for path in (home / "index.msgpack", home):
        path.chmod(0o500)
    calls["read"].clear()
    with unprivileged():
        assert [game.title for game in library()] == ["b", "a"]
    assert calls["read"] == [new]


@pytest.mark.parametrize(("name", "mode"), [(".", 0), ("games", 0), ("games", 0o400)])
def test_a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one(put, home, name, mode):
    put("a", 10)
    library()
    (home / name).chmod(mode)
    with unprivileged():
        with pytest.raises(FileError, match=r"can't read the saved games.*permission denied"):
            find_latest()
        assert "permission denied" in glance().problems[0]
    (home / name).chmod(0o700)
