import pytest

from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from tests.support.files import BUNDLED, eventful_records, framed, saved

RECORDS = eventful_records()
OTHER_THROW = {"type": "throw", "seat": 0, "faces": [1, 1]}


@pytest.fixture
def path(tmp_path):
    return saved(tmp_path / "game.fool", RECORDS[:2])


def test_a_file_that_grows_a_byte_at_a_time_is_followed(path):
    follower = read_game(path)
    with path.open("ab", buffering=0) as file:
        for byte in framed(RECORDS)[follower.size :]:
            file.write(bytes([byte]))
            follower.follow(path)
            assert not follower.damaged
    assert (follower.records, follower.problem) == (RECORDS, None)
    assert follower.history.steps == read_game(path).history.steps


def test_a_torn_tail_that_its_writer_cuts_off_is_followed(path):
    path.write_bytes(framed([*RECORDS[:2], {"type": "proof", "x": b"x" * 500}])[:-9])
    follower = read_game(path)
    assert "cut off" in follower.problem
    writer = GameFile.open(path)
    writer.append(RECORDS[2])
    writer.close()
    follower.follow(path)
    assert (follower.records, follower.problem) == (RECORDS[:3], None)


@pytest.mark.parametrize("now", [[], [OTHER_THROW], RECORDS[1:]])
def test_when_what_was_read_is_undone_the_same_history_is_brought_up_to_date(path, now):
    saved(path, RECORDS[:4])
    follower = read_game(path)
    history = follower.history
    saved(path, [RECORDS[0], *now])
    follower.follow(path)
    assert follower.history is history
    assert (history.steps, follower.problem) == (read_game(path).history.steps, None)
    assert follower.hand_overs == read_game(path).hand_overs


def test_damage_that_is_mended_is_no_longer_reported(path):
    path.write_bytes(framed(RECORDS[:2]) + b"half old, half new")
    follower = read_game(path)
    assert follower.damaged
    saved(path, RECORDS)
    follower.follow(path)
    assert (follower.records, follower.problem, follower.damaged) == (RECORDS, None, False)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(BUNDLED["full-table"].read_bytes()), "another game"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.unlink(), "no such file"),
    ],
)
def test_a_file_that_is_replaced_or_gone_keeps_the_game_on_show_until_it_is_back(
    path, spoil, words
):
    follower = read_game(path)
    spoil(path)
    follower.follow(path)
    assert follower.records == RECORDS[:2]
    assert words in follower.problem
    saved(path, RECORDS)
    follower.follow(path)
    assert (follower.records, follower.problem) == (RECORDS, None)
