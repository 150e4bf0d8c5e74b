import os
import re
from pathlib import Path

import pytest

from fool_tui.storage.errors import SaveError
from fool_tui.storage.settings import CHOICES, Settings


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.toml"


def stated():
    """Each setting's values as the manual writes them, the default first."""
    page = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
    table = page.split("| setting |")[1].split("\n\n")[0]
    rows = re.findall(r"^\| `(\w+)` \| (.+?) \|", table, re.M)
    assert rows
    return {key: re.findall(r"`(.+?)`", values) for key, values in rows if values != "any"}


def loaded(key):
    settings = Settings.load()
    assert settings.problems == []
    return str(getattr(settings, key)).lower()


def test_no_file_gives_the_defaults_of_the_manual():
    assert {key: loaded(key) for key in CHOICES} == {key: v[0] for key, v in stated().items()}


def test_every_value_in_the_manual_can_be_typed_and_is_stored_again(file):
    for key, values in stated().items():
        for value in values:
            file.write_text(f"{key} = {value if value in ('true', 'false') else repr(value)}")
            chosen = getattr(Settings.load(), key)
            file.unlink()
            Settings.load().change(**{key: chosen})
            assert loaded(key) == value


def test_the_last_game_persists_with_any_name():
    game = {"players": [{"name": '[/"灯'}]}
    Settings.load().change(last_game=game)
    assert Settings.load().last_game == game


@pytest.mark.parametrize(
    "text",
    [
        '\ufefftheme = "light"\r\nbell = false\r\n',
        'Theme = " LIGHT "\nBELL = "Off"',
        'theme = "ｌｉｇｈｔ"\nbell = "no"',
        "theme\xa0=\xa0“light”\nbell = false",
    ],
)
def test_ordinary_forms_are_read(file, text):
    file.write_bytes(text.encode())
    settings = Settings.load()
    assert (settings.theme, settings.bell, settings.problems) == ("light", False, [])


def test_a_bad_value_is_named_and_costs_only_itself(file):
    file.write_text('theme = "pink"\nspeed = "fast"')
    settings = Settings.load()
    assert (settings.theme, settings.speed) == ("dark", "fast")
    assert "theme can't be 'pink'; use dark, light, contrast" in settings.problems[0]


def test_a_broken_file_is_reported_and_kept_aside_on_the_next_change(file):
    file.write_text("theme = light")
    settings = Settings.load()
    assert "line 1" in settings.problems[0]
    settings.change(speed="fast")
    assert file.with_suffix(".toml.bak").read_text() == "theme = light"
    assert Settings.load().speed == "fast"


def test_a_later_releases_key_outlives_a_change(file):
    file.write_text("music = true")
    Settings.load().change(speed="fast")
    assert "music = true" in file.read_text()


def test_a_change_keeps_those_that_another_program_has_made_meanwhile(file):
    first, second = Settings.load(), Settings.load()
    first.change(theme="light", bell=False)
    second.change(speed="fast", bell=True)
    first.change(name="Ann")
    now = Settings.load()
    assert (now.theme, now.speed, now.bell, now.name) == ("light", "fast", True, "Ann")


def test_a_file_that_was_broken_meanwhile_is_kept_aside_and_costs_no_setting(file):
    file.write_text('theme = "light"')
    settings = Settings.load()
    settings.change(name="Ann")
    file.write_text(broken := file.read_text() + "bell = fals")
    settings.change(speed="fast")
    assert file.with_suffix(".toml.bak").read_text() == broken
    now = Settings.load()
    assert (now.theme, now.name, now.speed) == ("light", "Ann", "fast")


def test_a_change_leaves_the_rest_as_the_person_wrote_it(file):
    file.write_text('# my notes\nspeed = "warp"\n\nTheme = "dark"  # for the evening\n')
    Settings.load().change(theme="light")
    assert file.read_text() == '# my notes\nspeed = "warp"\n\nTheme = "light"  # for the evening\n'


@pytest.mark.parametrize(
    "last_game",
    [
        "",
        'last_game = {\n  dice = "manual", # two\n}\n',
        '[last_game]\ndice = "manual" # two\n\n[[last_game.players]]\nname = "#1 \\"fan"\n',
        '[[last_game.players]]\nname = "A"\n[other]\n[last_game.board] # two\n',
    ],
)
def test_starting_a_game_keeps_every_comment(file, last_game):
    file.write_text(written := f"# one\nbell = false\n{last_game}# Ann's three\n")
    game = {"players": [{"name": "Ann"}, {"name": "Bob"}], "board": {"arrows": {"3": "back"}}}
    for _ in range(2):
        Settings.load().change(last_game=game, speed="fast")
    now = Settings.load()
    assert (now.last_game, now.bell, now.speed) == (game, False, "fast")
    assert sorted(re.findall("# .*", file.read_text())) == sorted(re.findall("# .*", written))
    assert "fan" not in file.read_text()


def test_a_setting_that_is_added_after_a_game_counts(file):
    Settings.load().change(last_game={"players": [{"name": "Ann"}], "rules": {}})
    file.write_text(file.read_text() + 'theme = "light"\n')
    assert loaded("theme") == "light"


def test_a_change_that_cant_be_stored_is_reported_and_still_applies(home):
    home.write_text("a file where the folder should be")
    settings = Settings.load()
    with pytest.raises(SaveError, match="can't write"):
        settings.change(theme="light")
    assert settings.theme == "light"
    home.unlink()
    settings.change(speed="fast")
    assert Settings.load().theme == "light"


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("name = 42", "name must be text in quotes, not 42"),
        ('last_game = "friday"', "last_game must be a table, not 'friday'"),
        (f"bell = 0x{'f' * 4000}", "bell can't be a huge value; use true, false"),
    ],
    ids=["name", "last_game", "huge"],
)
def test_a_value_of_the_wrong_type_is_named(file, line, problem):
    file.write_text(f'speed = "fast"\n{line}')
    settings = Settings.load()
    assert (settings.speed, settings.name, settings.last_game) == ("fast", "", {})
    assert settings.problems == [f"{file}: {problem}"]


def test_a_change_is_written_through_a_link(file, tmp_path):
    kept = tmp_path / "dotfiles.toml"
    kept.write_text('speed = "fast"\n')
    file.symlink_to(kept)
    if not os.path.lexists(file):
        pytest.skip("Wine reports a link as made, and makes none")
    Settings.load().change(theme="light")
    assert file.is_symlink()
    assert kept.read_text() == 'speed = "fast"\ntheme = "light"\n'
