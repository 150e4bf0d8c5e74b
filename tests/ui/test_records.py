import os
import threading
import time

import pytest
from textual import events

from fool_tui.analysis import saved_stats
from fool_tui.library import games as library
from fool_tui.library import summary
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from tests.support.app import SMALL, TINY, TMUX, app_with, click_on, screen_text, until
from tests.support.files import saved
from tests.support.results import finished_records, save_finished
from tests.support.unprivileged import unprivileged
from tests.support.waiting import PATIENCE


@pytest.fixture
def held_back(monkeypatch):
    """Makes a module's reads of games wait, on any thread but the app's, until the event is set."""
    go = threading.Event()

    def read(path):
        assert threading.current_thread() is threading.main_thread() or go.wait(PATIENCE)
        return read_game(path)

    yield lambda module: monkeypatch.setattr(module, "read_game", read) or go
    go.set()


async def test_the_records_show_at_once_and_luck_follows(held_back):
    save_finished(1, ("[red]Ann", "Bob"), winner="[red]Ann")
    save_finished(2, ("Bob", "Cy", "Page=expert"), winner="Page")
    go = held_back(saved_stats)
    async with app_with().run_test(size=SMALL) as pilot:
        await pilot.press("s")
        await until(pilot, "Working out luck: game 1 of 2")
        assert "│ [red]Ann" in screen_text(pilot.app)
        assert "1 of 1 (100%)" in screen_text(pilot.app)
        await click_on(pilot, "Cy")
        go.set()
        await until(pilot, "unlucky")
        assert "│ Cy" in screen_text(pilot.app)
        assert "expert bots" in screen_text(pilot.app)
        await pilot.press("right")
        await until(pilot, "No Free will game is finished yet.")


@pytest.mark.parametrize(("last", "winner"), [("total", "Ann"), ("either", "Bob")])
async def test_the_records_open_on_the_mode_that_was_just_played(last, winner):
    paths = {"total": save_finished(1, winner="Ann")}
    paths["either"] = save_finished(2, move="either", winner="Bob")
    os.utime(paths[last], (time.time() + 60,) * 2)
    async with app_with().run_test(size=SMALL) as pilot:
        await pilot.press("s")
        await until(pilot, f"│ {winner}")


async def test_the_wheel_moves_among_the_players():
    save_finished(1, winner="Ann")
    async with app_with().run_test(size=SMALL) as pilot:
        await pilot.press("s")
        await until(pilot, "│ Ann")
        for wheel, shown in (events.MouseScrollDown, "│ Bob"), (events.MouseScrollUp, "│ Ann"):
            pilot.app.post_message(wheel(None, 5, 5, 0, 0, 0, False, False, False))
            await until(pilot, shown)


@pytest.mark.parametrize("size", [SMALL, (160, 48)])
async def test_the_collection_shows_met_cards_face_up_and_the_rest_face_down(size):
    save_finished(1, winner="Ann")
    met = saved_stats.saved_stats()[0]["players"]["Ann"]["cards"]
    assert ("The Fool" in met, "The World" in met) == (False, True)
    async with app_with().run_test(size=size) as pilot:
        await pilot.press("s")
        await until(pilot, f"Cards met  {len(met)} of 22")
        await click_on(pilot, "XXI")
        await until(pilot, "The World, met ")
        await pilot.press("home")
        await until(pilot, "The Fool, not met yet")
        await pilot.press("escape", "escape")
        await until(pilot, "New game")


@pytest.mark.parametrize("size", [TMUX, TINY])
async def test_a_key_shows_the_rivals_that_have_no_room(size):
    save_finished(1, ("Ann", "Bob", "Cy", "Di", "Eve", "Flo"), winner="Ann")
    saved_stats.saved_stats()
    async with app_with().run_test(size=size) as pilot:
        await pilot.press("s")
        await until(pilot, "more: press h")
        await pilot.press("h")
        await until(pilot, lambda: screen_text(pilot.app).count("━ 0") == 5)


async def test_the_menu_is_alive_while_games_are_indexed(home, held_back, monkeypatch):
    monkeypatch.setattr(library, "_GLANCE", 0)
    saved(home / "games" / "open.fool", finished_records(1)[:2])
    go = held_back(summary)
    async with app_with().run_test(size=SMALL) as pilot:
        await until(pilot, "Continue       Reading saved games: 1 of 1")
        await pilot.press("c", "down")
        go.set()
        await until(pilot, "Continue       turn 2: Ann, Bob")
        assert "Daily journey" in pilot.app.screen.query_one("Offers").highlighted_option.prompt


async def test_the_menu_tells_of_a_folder_that_it_cannot_read(home):
    save_finished(1)
    home.chmod(0)
    with unprivileged():
        async with app_with().run_test(size=SMALL, notifications=True) as pilot:
            await until(pilot, "Can't read the saved games")
            for key in "vs":
                pilot.app.clear_notifications()
                await pilot.press(key)
                await until(pilot, "Can't read the saved games")
                await pilot.press("escape")
    home.chmod(0o700)


async def test_continue_says_so_when_its_game_has_been_taken_meanwhile(home):
    path = saved(home / "games" / "open.fool", finished_records(1)[:2])
    async with app_with().run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Continue")
        other = GameFile.open(path)
        await pilot.press("c")
        await until(pilot, lambda: "another program" in str(list(pilot.app._notifications)))
        other.close()
