"""Games played through the pilot, as a person would."""

import pytest

from engine import Player, Setup, Throw
from fool_tui.library.games import find_latest
from fool_tui.library.index import saved_games
from fool_tui.storage.recording import read_game
from fool_tui.table.updates import Notice
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.menu.screen import MenuScreen
from tests.support.app import SMALL, app_with, click_on, game_app, screen_text, tile_offset, until
from tests.support.files import room_for
from tests.support.games import setup_of
from tests.support.places import give


async def asked_or_over(pilot):
    screen = pilot.app.screen

    def asked():
        return (
            screen.place.view().question
            and screen.view.scene.state is screen.place.view().history.state
        )

    await until(pilot, lambda: screen.is_over or asked())
    return not screen.is_over


async def questions(pilot):
    """Yield whenever a person is asked. An answer that does nothing can't loop for ever."""
    for _ in range(2000):
        if not await asked_or_over(pilot):
            return
        yield
    raise AssertionError("the game never ended")


async def test_enter_alone_starts_a_game_and_space_plays_it_to_a_win():
    app = app_with()
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("enter")
        await until(pilot, "Start the journey")
        await pilot.press("enter")
        await until(pilot, "Traveller, roll two dice")
        table = app.screen.place
        async for _ in questions(pilot):
            await pilot.press("1" if table.view().question.options else "space")
        winner = read_game(saved_games()[0]).winner
        assert winner in ("Traveller", "Page")
        await until(pilot, f"{winner} wins!")


async def test_a_whole_game_by_mouse_alone_then_a_rematch():
    players = [Player("Ann", start=68), Player("Bob", start=55), Player("Cy", bot="casual")]
    app, table = game_app(Setup(players), seed=5)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Ann, roll")
        async for _ in questions(pilot):
            await pilot.pause()
            await click_on(pilot, "▌  1 " if table.view().question.options else "Space", into=3)
        await click_on(pilot, "r  Rematch")
        await until(pilot, "Game 2:")
        first, *rest = table.view().history.setup.players
        assert app.screen.place.view().history.setup.players == (*rest, first)
        assert sorted(bool(read_game(path).winner) for path in saved_games()) == [False, True]


async def test_a_choice_says_what_each_option_does_and_leaves_the_board_whole():
    app, table = game_app(setup_of(Ann=1, Bob=30, Cy=60, Di=2, Ed=3, Flo=5), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("3", "4")
        await until(pilot, "Flo: you to 5, Flo to 8")
        text = screen_text(app)
        assert "Cy: you to 60, Cy to 8" in text
        assert "I The Magician" in text
        board = app.screen.view.board
        assert board.size.height == board.grid.lines
        await pilot.press("6")
        assert table.view().history.count == 1
        await pilot.press("h")
        await until(pilot, "Cy ≈")
        await pilot.press("2")
        assert table.view().history.state.tiles["Ann"] == 60


@pytest.mark.parametrize("keys", ["34", "3,4", "3 4", "3+4"])
async def test_real_dice_are_typed_in_any_ordinary_form(keys):
    app, table = game_app(setup_of(Ann=20, Bob=1), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*keys)
        assert table.view().history.events == [Throw(0, (3, 4))]


async def test_a_face_of_seven_is_named_and_the_throw_starts_again():
    app, table = game_app(setup_of(Ann=1, Bob=1), dice="manual")
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("3", "7")
        await until(pilot, "A die shows 1 to 6, not 7.")
        await click_on(pilot, " 2 ", line="type what you threw")
        await click_on(pilot, " 6 ", line="type what you threw")
        assert table.view().history.events == [Throw(0, (2, 6))]


async def test_a_duel_shows_both_dice_and_continue_goes_on_in_the_middle_of_it():
    app, _ = game_app(setup_of(Ann=1, Bob=7), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("3", "3", "5", "q")
    app = app_with()
    async with app.run_test(size=SMALL) as pilot:
        await click_on(pilot, "Continue")
        await until(pilot, "Bob, throw one die to beat Ann's 5")
        await pilot.press("2")
        await until(pilot, "Ann takes the duel, 5 to 2.")
        dice = "".join(line[56:] for line in screen_text(app).splitlines()[20:23])
        assert (dice.count("●"), dice.count("vs")) == (7, 1)


async def test_undo_takes_back_my_throw_and_the_bots_after_it():
    app, table = game_app(Setup([Player("Ann"), Player("Page", bot="casual")]), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("1", "1")
        await until(pilot, lambda: table.view().history.count > 1 and table.view().question)
        mine = sum(event.seat == 0 for event in table.view().history.events)
        await pilot.press(*"u" * mine)
        await until(pilot, "Took back")
        assert read_game(table.view().path).history.count == 0
        assert "rolls" not in screen_text(app)


async def test_any_tile_is_explained_by_keys_or_by_mouse():
    app, _ = game_app(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("right", "right", "right", "right")
        await until(pilot, "tile 4 · 6% now")
        await pilot.press("up")
        await until(pilot, "Footstep 2")
        await pilot.hover(offset=tile_offset(app.screen.view.board, 64))
        await until(pilot, "Fall 5 tiles back.")
        await pilot.click(offset=tile_offset(app.screen.view.board, 54))
        await until(pilot, "Backward arrow")
        await pilot.press("escape")
        await until(pilot, "The journey")
        assert isinstance(app.screen, GameScreen)


async def test_the_players_panel_shows_facing_shield_and_what_is_owed():
    app, _ = game_app(setup_of(Ann=30, Bob=11, Cy=86), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*"1211")
        await until(pilot, "Cy, roll")
        ann, ann_more, _, bob_more, cy, cy_more = (
            line[56:] for line in screen_text(app).splitlines()[1:7]
        )
        assert "33" in ann
        assert "◈" in ann_more
        assert "skips" in bob_more
        assert "►" in cy
        assert "86" in cy
        assert "needs 4" in cy_more


async def test_a_key_skips_the_animation_and_answers_nothing():
    app, table = game_app(setup_of(Ann=1, Bob=1), speed="slow")
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Ann, roll")
        await give(table)
        assert read_game(table.view().path).history.count == 1
        await until(pilot, lambda: app.screen.view.scene.told is not None)
        await app.screen.action_roll()
        assert app.screen.view.scene.state is table.view().history.state
        assert table.view().history.count == 1


async def test_the_log_scrolls_back_to_the_first_turn_and_forward_again():
    app, _ = game_app(setup_of(Ann=1, Bob=25), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*"11111111")
        await until(pilot, "4 Bob rolls")
        await pilot.press(*["pageup"] * 6)
        await until(pilot, "1 Ann rolls")
        await pilot.press(*["pagedown"] * 6)
        await until(pilot, "4 Bob rolls")
        assert app.screen.view.story.bottom is None


async def test_looking_back_leaves_the_game_as_it_was():
    app, table = game_app(setup_of(Ann=1, Bob=25), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*"1111", "v")
        await until(pilot, "Step 2/2")
        await pilot.press("home", "escape")
        await until(pilot, "Ann, roll")
        assert table.view().history.state.tiles == {"Ann": 3, "Bob": 27}


async def test_a_copy_gets_its_name_and_never_overwrites(home):
    app, table = game_app(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=SMALL) as pilot:
        for _ in range(2):
            await pilot.press("s")
            await until(pilot, "A name for the library")
            await pilot.press(*"[b]", "enter")
        await until(pilot, "exists")
    assert read_game(home / "games" / "[b].fool").header == table.view().recording.header
    assert find_latest().game.path == table.view().path


async def test_a_failed_save_holds_the_game_until_it_is_saved_elsewhere(tmp_path):
    app, table = game_app(setup_of(Ann=1, Bob=1), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("1", "1")
        with room_for(table.view().recording.size):
            await pilot.press("2", "2")
            await until(pilot, "nothing is lost")
        assert table.view().history.count == 1
        app.screen.query_one("TextBox").value = str(tmp_path / "elsewhere")
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(app.screen, GameScreen))
    assert read_game(tmp_path / "elsewhere.fool").history.events[1] == Throw(1, (2, 2))


async def test_a_game_in_play_elsewhere_is_not_opened_twice():
    _, table = game_app(setup_of(Ann=1, Bob=1))
    app = app_with()
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("c")
        await until(pilot, "program;")
        assert isinstance(app.screen, MenuScreen)
    await table.close()


async def test_resizing_loses_nothing_and_too_small_says_what_is_needed():
    app, _ = game_app(setup_of(Ann=1, Bob=1), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("1", "1", "3")
        await until(pilot, "Bob, roll")
        before = screen_text(app)
        for size in ((39, 24), (200, 60), (20, 5), (80, 19)):
            await pilot.resize_terminal(*size)
            await until(pilot, "Temperance" if size == (200, 60) else "Needs 40x20")
        await pilot.resize_terminal(*SMALL)
        await until(pilot, lambda: screen_text(app) == before)


async def test_chances_are_a_key_away_and_marked_as_estimates():
    app, _ = game_app(setup_of(Ann=84, Bob=1))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("c")
        await until(pilot, "≈")
        ann, bob = app.screen.view.players.chances
        assert ann > 0.6
        assert ann + bob == pytest.approx(1)
        await pilot.press("c")
        await until(pilot, lambda: "≈" not in screen_text(app))


async def test_the_palette_runs_the_screens_commands():
    app, table = game_app(setup_of(Ann=1, Bob=1), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("1", "1")
        await click_on(pilot, ": More")
        await until(pilot, "Search for commands")
        await pilot.press(*"undo")
        await until(pilot, lambda: "Chances" not in screen_text(app))
        await click_on(pilot, "Take back the last")
        await until(pilot, lambda: table.view().history.count == 0)
        await pilot.press("?")
        await until(pilot, "Throw the dice, or skip")
        await pilot.press("r")
        await until(pilot, "In a minute")


async def test_undo_first_clears_a_half_typed_throw():
    app, table = game_app(setup_of(Ann=1, Bob=20), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*"113u12")
        assert table.view().history.events == [Throw(0, (1, 1)), Throw(1, (1, 2))]


async def test_nobody_plays_behind_the_notice_but_quitting_works():
    app, table = game_app(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=(60, 19)) as pilot:
        await until(pilot, "Needs 40x20")
        await pilot.press("space", "q")
    assert table.view().history.count == 0
    assert app.farewell.endswith(f"fool resume {table.view().path}")


async def test_the_win_shows_all_its_keys_and_comes_back_after_the_analysis():
    app, _ = game_app(setup_of(Ann=81, Bob=1), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("4", "5")
        await until(pilot, "Esc Board")
        await until(pilot, lambda: "r Rules" not in screen_text(app))
        await pilot.press("a")
        await until(pilot, "Luck and mistakes")
        await pilot.press("escape")
        await until(pilot, "Rematch")


async def test_news_stays_in_view_until_a_key_is_pressed():
    app, table = game_app(setup_of(Ann=1, Bob=25), dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Ann, roll")
        table.publish(Notice("Cy has gone."))
        await until(pilot, "Cy has gone.")
        for _ in range(4):
            await give(table, (1, 1))
        await until(pilot, "4 Bob rolls")
        assert "Cy has gone." in screen_text(app)
        await pilot.press("left")
        assert "Cy has gone." not in screen_text(app)


async def test_a_command_from_the_palette_does_nothing_once_its_screen_has_gone():
    app, _ = game_app(setup_of(Ann=1, Bob=1))
    async with app.run_test() as pilot:
        await until(pilot, "Ann, roll")
        (back,) = (each for each in app.get_system_commands(app.screen) if each.title == "Back")
        await pilot.press("escape")
        await until(pilot, "Board editor")
        await back.callback()
        await pilot.press("o")
        await until(pilot, "Glyphs")
