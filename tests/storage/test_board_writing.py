from dataclasses import replace

import pytest
from hypothesis import given, settings

from engine import CLASSIC, Board
from fool_tui.storage.board_writing import board_path, holds_only, write_board
from fool_tui.storage.boards import find_board, read_board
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
