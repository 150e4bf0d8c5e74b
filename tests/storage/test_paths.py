from pathlib import Path

import pytest

from fool_tui.storage.errors import FileError
from fool_tui.storage.paths import typed_path
from fool_tui.storage.titles import named_path, save_path


@pytest.mark.parametrize("parse", [typed_path, named_path, save_path])
def test_a_variable_in_a_path_is_expanded_or_refused(tmp_path, monkeypatch, parse):
    monkeypatch.setenv("GAMES", str(tmp_path))
    monkeypatch.delenv("UNSET", raising=False)
    assert parse("$GAMES/x.fool") == parse('"${GAMES}/x.fool"') == tmp_path / "x.fool"
    for variable in "$UNSET", "${UNSET}", "%UNSET%":
        with pytest.raises(FileError, match=r"UNSET.? stands for no folder"):
            parse(f"{variable}/x.fool")


def test_a_title_keeps_its_dollar(home, monkeypatch):
    monkeypatch.setenv("BET", "5")
    assert named_path("$BET") == home / "games" / "$BET.fool"
    assert typed_path("$BET") == Path("$BET")


def test_a_slash_in_a_name_on_the_command_line_makes_no_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileError, match="there is no folder Xmas 25; leave the slash out"):
        save_path("Xmas 25/12")
    with pytest.raises(FileError, match="is a folder"):
        save_path("new/")
    assert save_path("new/12.fool") == Path("new/12.fool")
    Path("Xmas 25").mkdir()
    assert save_path("Xmas 25/12") == Path("Xmas 25/12")
