import pytest

from fool_tui.storage.errors import SaveError
from fool_tui.storage.settings import CHOICES, Settings


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.toml"


def test_no_file_gives_each_settings_first_choice():
    settings = Settings.load()
    assert settings.problems == []
    assert all(getattr(settings, key) == values[0] for key, values in CHOICES.items())


def test_every_choice_persists():
    for key, values in CHOICES.items():
        for value in values:
            Settings.load().change(**{key: value})
            assert getattr(Settings.load(), key) == value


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


def test_a_change_that_cant_be_stored_is_reported_and_still_applies(home):
    home.write_text("a file where the folder should be")
    settings = Settings.load()
    with pytest.raises(SaveError, match="can't write"):
        settings.change(theme="light")
    assert settings.theme == "light"
