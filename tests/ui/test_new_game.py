"""The new-game form and the settings."""

from pathlib import Path

import pytest

from engine import HouseRules
from fool_tui.library.index import saved_games
from fool_tui.storage.settings import Settings
from fool_tui.ui.room.new_game import NewGameScreen
from tests.support.app import SMALL, app_with, click_on, screen_text, until


async def test_six_seats_are_set_up_by_keys_and_remembered():
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        assert "Ending" not in screen_text(app)
        await pilot.press("down", "down", "down", *"Zoë", "down", "left")
        await pilot.press("down", "down", "down")
        for presses in (1, 2, 3, 4):
            await pilot.press("down", *["right"] * presses, "down", "down")
        await pilot.press("down", "space")
        await until(pilot, "Steps left over at 86 are walked back.")
        await pilot.press("down", "down", "left", "down", "right", "down")
        await pilot.press("down", "right", "down", "right", "down", "right")
        await pilot.press("enter")
        await until(pilot, "Zoë, roll two dice")
        setup = app.screen.place.view().history.setup
        assert setup.names == ("Zoë", "Page", "Player 3", "Knight", "Queen", "King")
        assert [p.bot for p in setup.players] == [
            None,
            "casual",
            None,
            "random",
            "casual",
            "expert",
        ]
        assert setup.players[0].pawn == "clasp"
        assert setup.rules == HouseRules(ending="exact", death="ordinary", move="either")
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Ending: exact, Death: ordinary")
        await click_on(pilot, "Start the journey")
        await until(pilot, "type what you threw")
        header = app.screen.place.view().recording.header
        assert (header.setup, header.clock, header.take_backs) == (setup, 15, False)


@pytest.mark.parametrize(
    ("name", "problem"), [("page", "Two players are named Page"), (" ", "name can't be empty")]
)
async def test_a_bad_name_is_named_and_the_form_kept(name, problem):
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        app.screen.query("TextBox").first().value = name
        await pilot.press("enter")
        await until(pilot, problem)
        assert saved_games() == []


async def test_one_player_is_too_few():
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        for kind in ("casual bot", "expert bot"):
            await click_on(pilot, kind)
        await pilot.press("enter")
        await until(pilot, "A game takes 2 to 6 players, not 1")


async def test_control_characters_never_enter_a_name():
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL):
        box = app.screen.query("TextBox").first()
        box.clear()
        box.insert_text_at_cursor("A\x1b[2J\u202enn")
        assert box.value == "A[2Jnn"


async def test_an_unwritable_data_folder_asks_for_another_place(home, tmp_path):
    home.write_text("a file in the folder's way")
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("enter")
        await until(pilot, "A path to record the game in")
        app.screen.query_one("TextBox").value = str(tmp_path / "here")
        await pilot.press("enter")
        await until(pilot, "Traveller, roll")
        assert app.screen.place.view().path == tmp_path / "here.fool"


async def test_settings_take_effect_at_once_and_persist():
    app = app_with(speed=None)
    async with app.run_test(size=SMALL) as pilot:
        await click_on(pilot, "Settings")
        await until(pilot, "Glyphs")
        await pilot.press("right", "down", "left", "down", "right")
        await until(pilot, lambda: screen_text(app).isascii())
        assert app.theme == "light-true"
    stored = Settings.load()
    assert (stored.theme, stored.glyphs, stored.speed) == ("light", "ascii", "fast")


async def test_damaged_settings_are_reported_and_the_menu_opens(home):
    home.mkdir()
    (home / "settings.toml").write_text('theme = "[/"\nlast_game = {players = 3}')
    app = app_with()
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "'[/'")
        await pilot.press("n")
        await until(pilot, "Traveller")


@pytest.mark.parametrize(("line", "swap"), [("", "both"), ('swap = "any"', "any")])
async def test_a_last_game_of_1_1_takes_the_new_swap_rule_unless_the_old_is_chosen(
    home, line, swap
):
    released = Path(__file__).parents[1] / "released/1.1/app/settings.toml"
    home.mkdir()
    (home / "settings.toml").write_bytes(released.read_bytes() + line.encode())
    app = app_with(NewGameScreen)
    async with app.run_test(size=SMALL) as pilot:
        await click_on(pilot, "Start the journey")
        await until(pilot, "Traveller, roll two dice")
        assert app.screen.game.history.setup.rules == HouseRules(move="either", swap=swap)
