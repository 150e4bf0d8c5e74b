from dataclasses import replace

import pytest
from hypothesis import given, settings

from engine import CLASSIC, Board
from fool_tui.storage.boards import board_path, find_board, holds_only, read_board, write_board
from fool_tui.storage.errors import FileError
from tests.support.random_setups import setups


@settings(max_examples=20)
@given(setups())
def test_any_board_reads_back(tmp_path_factory, setup):
    path = tmp_path_factory.getbasetemp() / "any-board.toml"
    write_board(path, setup.board)
    assert read_board(path) == setup.board


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("My Board", "my-board"),
        ('../../up "here" \\', "up-here"),
        ("[/", "board"),
        ("NUL", "nul-board"),
        ("𠀀" * 60, "𠀀" * 50),
    ],
)
def test_any_name_makes_a_file_in_the_boards_folder(home, name, stem):
    board = replace(CLASSIC, name=name)
    assert board_path(name) == home / "boards" / f"{stem}.toml"
    write_board(board_path(name), board)
    assert find_board(name) == board


def test_a_name_keeps_its_file_and_a_shipped_one_is_refused(home):
    write_board(home / "boards" / "from-ann.toml", Board("Gift"))
    assert board_path("GIFT") == home / "boards" / "from-ann.toml"
    with pytest.raises(FileError, match="Cruel ships with the game"):
        board_path("cruel")


def test_a_comment_counts_as_somebodys_change(tmp_path):
    path = tmp_path / "board.toml"
    assert not holds_only(path, CLASSIC)
    write_board(path, CLASSIC)
    assert holds_only(path, CLASSIC)
    path.write_text(path.read_text() + "# keep me\n")
    assert not holds_only(path, CLASSIC)


@pytest.mark.parametrize(("name", "stem"), [("ridge", "ridge"), ("High Ridge", "high-ridge")])
def test_a_name_means_the_original_and_never_its_copy(home, name, stem):
    original, copy = Board(name, {3: 1}), Board(name, {3: 2})
    write_board(path := home / "boards" / f"{stem}.toml", original)
    write_board(path.with_stem(f"{stem} - Copy"), copy)
    assert find_board(name) == find_board(stem.upper()) == find_board(path.name) == original
    assert (find_board(f"{stem} - copy"), board_path(name)) == (copy, path)
    path.write_text("name =")
    with pytest.raises(FileError, match="isn't valid TOML"):
        find_board(name)


def test_a_name_that_two_files_hold_is_refused(home):
    for stem, steps in ("ann", 1), ("bob", 2):
        write_board(home / "boards" / f"{stem}.toml", Board("Gift", {3: steps}))
    with pytest.raises(FileError, match=r"ann\.toml and bob\.toml"):
        find_board("gift")


def test_a_board_in_toml_1_1_opens(tmp_path):
    (path := tmp_path / "ridge.toml").write_text("footsteps = {\n  3 = 1,  # a hop\n  5 = 2,\n}\n")
    assert read_board(path) == Board("ridge", {3: 1, 5: 2})
