"""Free will's choice: lit tiles, two keys to a turn, and no option picked unseen."""

import pytest

from engine import Choice, Player, Setup
from engine.house_rules import HouseRules
from tests.support.app import TINY, TMUX, app_with, game_app, screen_text, tile_offset, until
from tests.support.games import setup_of

FREE_WILL = setup_of(rules={"move": "either"}, Ann=7, Bob=9)


def lit_tiles(app):
    return {offer.digit: offer.tile for offer in app.screen.view.board.offers}


@pytest.mark.parametrize("size", [TMUX, TINY])
async def test_the_tiles_on_offer_show_their_digits_and_a_click_moves(size):
    app, place = game_app(FREE_WILL, dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press("2", "6")
        await until(pilot, "by 2 to 9, duel with Bob")
        assert "by 6 to 13, the High Priestess:" in screen_text(app)
        assert lit_tiles(app) == {1: 9, 2: 13, 3: 15}
        await pilot.pause()
        board, lines = app.screen.view.board, screen_text(app).splitlines()
        for digit, tile in lit_tiles(app).items():
            x, y = tile_offset(board, tile)
            assert str(digit) in lines[y][x : x + 4]
        await pilot.click(offset=tile_offset(board, 15))
        await until(pilot, "Bob, roll")
        assert place.view().history.events[-1] == Choice(0, "both")
        assert lit_tiles(app) == {}


async def test_the_form_opens_on_the_choice_of_game_and_a_turn_takes_two_keys():
    app = app_with()
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("enter")
        await until(pilot, "Choose to move by one die or by both.")
        assert "Move the total of both dice" in screen_text(app)
        await pilot.press("right", "enter")
        await until(pilot, "Traveller, roll")
        history = app.screen.place.view().history
        await pilot.press("space", "1")
        assert history.events[1] == Choice(0, "low")


@pytest.mark.parametrize("confirm", ["2", "enter"])
async def test_a_digit_during_the_tumble_stops_the_dice_and_marks_its_option(confirm):
    setup = Setup([Player("Ann", start=40), Player("Bob")], rules=HouseRules(move="either"))
    app, place = game_app(setup, seed=3, speed="slow")
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        # With no pause between them, so that the dice can't have settled.
        await app.screen.action_roll()
        await app.screen.action_digit(2)
        await until(pilot, "Press 2 again")
        assert "►by 5 to 45" in screen_text(app)
        await pilot.press("space")
        assert place.view().history.count == 1
        await pilot.press(confirm)
        assert place.view().history.events[1] == Choice(0, "high")


async def test_enter_takes_the_tile_that_is_pointed_at_and_no_other():
    app, place = game_app(FREE_WILL, dice="manual")
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("2", "6", "enter", "right", "right", "enter")
        assert place.view().history.count == 1
        await pilot.press("right", "enter")
        assert place.view().history.events[1] == Choice(0, "low")


async def test_a_click_on_a_tile_with_two_rivals_picks_neither():
    app, place = game_app(setup_of(Ann=1, Bob=30, Cy=30, Di=60), dice="manual")
    async with app.run_test(size=TMUX, notifications=True) as pilot:
        await pilot.press("3", "4")
        await until(pilot, "swap tiles with whom?")
        board = app.screen.view.board
        await pilot.click(offset=tile_offset(board, 30))
        await until(pilot, "press 1 or 2")
        await pilot.click(offset=tile_offset(board, 60))
        await until(pilot, lambda: place.view().history.events[1:] == [Choice(0, "Di")])
