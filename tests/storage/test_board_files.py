import os
from pathlib import Path

import pytest

from engine import CLASSIC, Board
from fool_tui.storage.boards import find_board, known_boards, read_board
from fool_tui.storage.errors import FileError
from tests.support.platforms import needs_posix

TEXT = Path(__file__).with_name("classic-board.toml").read_text()
FORMS = {
    "as written": TEXT.encode(),
    "a BOM": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "UTF-16": TEXT.encode("utf-16"),
    "capitals": TEXT.replace("forward", " FORWARD").replace("[arrows]", "[Arrows]").encode(),
    "full-width letters": TEXT.replace("forward", "ｆｏｒｗａｒｄ").encode(),
    "numbers as text": TEXT.replace("6 = 3", '"06" = "3"').encode(),
    "no-break spaces": TEXT.replace(" = ", "\xa0=\xa0").encode(),
    "curly quotes": TEXT.replace('"forward"', "“forward”").encode(),
}
FAULTS = {
    "[footsteps]\n49 = 2": "tile 49.*Arcana, Death",
    "[footstep]\n6 = 2": "unknown table or key 'footstep'; use name",
    "[zzz]": "use name",
    "[arrows]\n6 = 'left'": "tile 6 must be.*not 'left'",
    "[footsteps]\n6 = 13": "1 to 12",
    "[footsteps]\n6 = 2.0": "not 2.0",
    "[footsteps]\n6 = true": "not True",
    "[footsteps]\nsix = 2": "tile numbers, not 'six'",
    "[footsteps]\n6 = 2\n06 = 3": "tile 6 twice",
    "[footsteps]\n6 = 2\n[arrows]\n6 = 'forward'": "both",
    "[arrows]\n[Arrows]": "twice",
    "footsteps = [6, 2]": "must be a table",
    "name = 3": "must be text",
    'name = "a\\u001b[2J"': "control characters",
    "name = Classic": "isn't valid TOML.*line 1",
    "a = " + "[" * 5000: "nested too deeply",
    "#" * 70_000: "larger than the limit",
    "": "holds no board",
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_give_the_classic_board(file, form):
    file.write_bytes(FORMS[form])
    assert read_board(file) == CLASSIC


@pytest.mark.parametrize("text", FAULTS, ids=lambda text: text[:30])
def test_a_fault_is_one_line_that_names_the_file_and_the_cause(file, text):
    file.write_text(text, "utf-8")
    with pytest.raises(FileError, match=f"mine.toml.*{FAULTS[text]}") as caught:
        read_board(file)
    assert str(caught.value).isprintable()


def test_another_encoding_is_refused_with_its_line(file):
    file.write_bytes('#\nname = "Zoë"'.encode("latin-1"))
    with pytest.raises(FileError, match="line 2 isn't UTF-8"):
        read_board(file)


def test_typography_inside_a_name_is_kept(file):
    file.write_text('name = "The “Long” Way"', "utf-8")
    assert read_board(file).name == "The “Long” Way"


def test_a_board_with_no_name_takes_the_files(file):
    file.write_text("[footsteps]\n6 = 2")
    assert read_board(file) == Board("mine", {6: 2})


@needs_posix("named pipes")
def test_a_pipe_is_refused_and_not_waited_on(file):
    os.mkfifo(file)
    with pytest.raises(FileError, match="not a regular file"):
        find_board(str(file))


def test_boards_are_found_by_name_and_a_broken_one_hides_no_other(home):
    (home / "boards").mkdir(parents=True)
    (home / "boards/bad.toml").write_text("[")
    (home / "boards/good.toml").write_text('name = "Attic"')
    assert (find_board(" CLASSIC"), find_board("attic")) == (CLASSIC, Board("Attic"))
    assert not any("bad.toml" in key for key in known_boards())


@pytest.mark.parametrize("name", ["nowhere", "x" * 5000])
def test_an_unknown_board_lists_the_known_ones(name):
    with pytest.raises(FileError, match="known boards are Classic"):
        find_board(name)


@pytest.mark.parametrize("quotes", ["‘’", "’’", "‚‘", "“”", "„“", "«»"])
def test_curly_quotes_are_read_as_quotes_and_apostrophes_stay(tmp_path, quotes):
    text = "name = {0}Ann’s road{1}  # it’s mine\n[arrows]\n{0}5{1} = {0}forward{1}\n"
    (path := tmp_path / "my board.toml").write_text(text.format(*quotes), "utf-8")
    board = find_board(f"'{path}' ")
    assert (board.name, dict(board.arrows)) == ("Ann’s road", {5: "forward"})


def test_mending_one_line_leaves_the_quotes_in_a_sound_name(tmp_path):
    (path := tmp_path / "b.toml").write_text(
        'name = "The “long” way"\n[arrows]\n5 = ‘forward’\n', "utf-8"
    )
    assert read_board(path).name == "The “long” way"
