"""The message of the day and the boards that the owner puts in the server's folder."""

import pytest

from fool_tui.server.store.extras import MAX_MOTD_BYTES, boards, motd
from fool_tui.storage.boards import shipped_boards


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_message_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "motd.txt").write_bytes("\r\nCafé [b]night\r\n\r\n\tat 8 \r\n".encode(encoding))
    assert motd(tmp_path) == ("Café [b]night", "", "        at 8")


def test_the_message_follows_its_file_and_stays_text(tmp_path, caplog):
    path = tmp_path / "motd.txt"
    assert motd(tmp_path) == ()
    path.write_text("Hello\a")
    assert motd(tmp_path) == ("Hello",)
    path.write_text("x" * (MAX_MOTD_BYTES + 1))
    assert motd(tmp_path) == motd(tmp_path) == ()
    assert caplog.text.count("larger than the limit") == 1
    path.write_bytes("Café".encode("cp1252"))
    assert motd(tmp_path) == ()
    assert "motd.txt is left out: line 1 isn't UTF-8" in caplog.text
    path.unlink()
    assert motd(tmp_path) == ()


def test_colour_codes_are_left_out_of_the_message(tmp_path):
    text = "\x1b[2J\x1b[1;33mGame night\x1b[0m\n\x1b[38;5;9m\tat 8\x1b[m"
    (tmp_path / "motd.txt").write_text(text)
    assert motd(tmp_path) == ("Game night", "        at 8")


def test_boards_follow_their_files_and_a_bad_one_is_named(tmp_path, caplog):
    shipped, folder = list(shipped_boards().values()), tmp_path / "boards"
    assert boards(tmp_path) == shipped
    folder.mkdir()
    (folder / "Attic.TOML").write_text("[footsteps]\n5 = 9")
    (folder / "bad.toml").write_text("[footsteps]\n500 = 9")
    (folder / "copy.toml").write_text('name = "classic"')
    assert [board.name for board in boards(tmp_path)[len(shipped) :]] == ["Attic"]
    assert "bad.toml" in caplog.text
    assert "copy.toml: another board is named classic" in caplog.text
    (folder / "Attic.TOML").unlink()
    assert boards(tmp_path) == shipped
