"""What an export may replace, and when it warns."""

from pathlib import Path

import pytest

from fool_tui.cli import main
from fool_tui.export.formats import export_target
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import read_game
from tests.support.files import saved

LAN_GAME = next(Path(__file__).parents[1].glob("released/1.0/lan/ann/games/*.fool"))


@pytest.mark.parametrize("flags", [(), ("--format", "text"), ("--format", "html")])
@pytest.mark.parametrize("ending", ["png", "PNG", "gif", "pdf", "mp4", "xlsx", "heic", "7z", "py"])
def test_an_ending_that_promises_another_format_is_refused(tmp_path, capsys, ending, flags):
    (path := tmp_path / f"photo.{ending}").write_bytes(b"precious")
    assert main(["export", "short-and-sharp", "-o", str(path), "--force", *flags]) == 1
    assert path.read_bytes() == b"precious"
    error = capsys.readouterr().err
    assert all(word in error for word in (f"no .{ending.lower()} format", "html", "json", "cast"))
    with pytest.raises(FileError, match="format"):
        export_target(str(path.with_stem("new")))


def test_one_of_our_endings_holds_only_its_own_format(tmp_path, capsys):
    path = tmp_path / "game.html"
    assert main(["export", "short-and-sharp", "--format", "json", "-o", str(path)]) == 1
    assert ".html is for html, not json" in capsys.readouterr().err
    assert not path.exists()


@pytest.mark.parametrize("name", ["game", "game.txt", "Xmas 25.12", "Mr. Smith"])
def test_a_name_that_promises_nothing_takes_any_format(tmp_path, name):
    assert main(["export", "short-and-sharp", "--format", "json", "-o", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_text().startswith('{"format": 1')


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_a_game_that_fails_verify_is_exported_only_with_a_warning(tmp_path, capsys, form):
    assert main(["export", str(LAN_GAME), "--format", form]) == 0
    assert capsys.readouterr().err == ""
    first, *records = read_game(LAN_GAME).records
    forged = saved(tmp_path / "forged.fool", [first | {"started": 0}, *records])
    assert main(["export", str(forged), "--format", form]) == 1
    assert "fails 'fool verify'" in capsys.readouterr().err
