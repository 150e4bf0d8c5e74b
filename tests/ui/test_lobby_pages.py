"""The pages that a server's lobby leads to."""

import pytest

from engine import HouseRules
from tests.support.app import TINY, TMUX, click_on, screen_text, until
from tests.support.lobby import finish


@pytest.mark.parametrize("size", [TMUX, TINY])
async def test_the_ladder_leads_to_a_record_and_on_to_an_invitation(house, size):
    ann, bob = [await house.log_in(name) for name in ("Ann", "Bob")]
    for _ in range(2):
        seats = await house.game(ann, bob, rules=HouseRules(move="either"))
        await finish(*seats)
        await house.result_of(seats[0])
    async with house.app(await house.log_in("Cy")).run_test(size=size) as pilot:
        await until(pilot, "Start a game")
        await pilot.press("l")
        await until(pilot, "new 1")
        assert "?" not in screen_text(pilot.app).partition("Esc Back")[0]
        await pilot.press("enter")
        await until(pilot, "Head to head")
        assert "Trend" in screen_text(pilot.app)
        await pilot.press("end")
        await until(pilot, "Latest games")
        await pilot.press("i")
        await until(pilot, "Whom?")
        assert pilot.app.screen.query_one("TextBox").value in ("Ann", "Bob")


async def test_a_passphrase_is_set_and_removed_on_the_account_page(house):
    async with house.app(await house.log_in("Ann")).run_test(size=TMUX) as pilot:
        await until(pilot, "Start a game")
        await pilot.press("a")
        await click_on(pilot, "Set a passphrase")
        for question in ("Type one:", "Type it once more"):
            await until(pilot, question)
            await pilot.press(*"long enough words", "enter")
        await until(pilot, "Remove the passphrase")
        await pilot.press("end", "up", "enter")
        await until(pilot, "Remove the passphrase?")
        await pilot.press("y")
        await until(pilot, "Set a passphrase")


async def test_a_game_against_a_bot_is_thrown_away_after_asking(house):
    async with house.app(await house.log_in("Ann")).run_test(size=TMUX) as pilot:
        await until(pilot, "Start a game")
        await pilot.press("b")
        await until(pilot, "Ann, roll")
        await pilot.press("escape")
        await until(pilot, "Your games")
        await pilot.press("x")
        await until(pilot, "It is deleted")
        await pilot.press("y")
        await until(pilot, lambda: "Your games" not in screen_text(pilot.app))
        assert not house.folder.games_in_play()


async def test_guests_of_one_look_share_a_stylesheet_until_one_changes_the_theme(house):
    ann, bob = [house.app(await house.log_in(name)) for name in ("Ann", "Bob")]
    async with bob.run_test(size=TMUX) as watching:
        await until(watching, "Start a game")
        dark = bob.screen.styles.background
        async with ann.run_test(size=TMUX) as pilot:
            await until(pilot, "Start a game")
            assert ann.stylesheet is bob.stylesheet
            ann.change_settings(theme="light")
            await until(pilot, lambda: ann.screen.styles.background != dark)
            assert ann.screen.query_one("#lower").styles.max_height.value == 14
        await watching.press("a")
        await until(watching, "Set a passphrase")
        assert bob.screen.styles.background == dark
