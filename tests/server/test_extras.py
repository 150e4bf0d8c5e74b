"""The message of the day and the boards that the owner puts in the server's folder."""

import pytest

from fool_tui.server.store.extras import MAX_MOTD_BYTES, Extras


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_message_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "motd.txt").write_bytes("\r\nCafé [b]night\r\n\r\n\tat 8 \r\n".encode(encoding))
    assert Extras(tmp_path).motd() == ["Café [b]night", "", "        at 8"]


def test_the_message_follows_its_file_and_stays_text(tmp_path, caplog):
    extras, path = Extras(tmp_path), tmp_path / "motd.txt"
    assert extras.motd() == []
    path.write_text("Hello\a")
    assert extras.motd() == ["Hello"]
    path.write_text("x" * (MAX_MOTD_BYTES + 1))
    assert extras.motd() == extras.motd() == []
    assert caplog.text.count("larger than the limit") == 1
    path.write_bytes("Café".encode("cp1252"))
    assert extras.motd() == []
    assert "motd.txt is left out: line 1 isn't UTF-8" in caplog.text
    path.unlink()
    assert extras.motd() == []


def test_colour_codes_are_left_out_of_the_message(tmp_path):
    text = "\x1b[2J\x1b[1;33mGame night\x1b[0m\n\x1b[38;5;9m\tat 8\x1b[m"
    (tmp_path / "motd.txt").write_text(text)
    assert Extras(tmp_path).motd() == ["Game night", "        at 8"]


def test_boards_follow_their_files_and_a_bad_one_is_named(tmp_path, caplog):
    extras, boards = Extras(tmp_path), tmp_path / "boards"
    assert extras.boards() == []
    boards.mkdir()
    (boards / "Attic.TOML").write_text("[footsteps]\n5 = 9")
    (boards / "bad.toml").write_text("[footsteps]\n500 = 9")
    (boards / "copy.toml").write_text('name = "classic"')
    assert [board.name for board in extras.boards()] == ["Attic"]
    assert "bad.toml" in caplog.text
    assert "copy.toml: another board is named classic" in caplog.text
    (boards / "Attic.TOML").unlink()
    assert extras.boards() == []
