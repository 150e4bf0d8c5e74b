"""The list of saved and bundled games."""

import shutil

import pytest

from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header
from fool_tui.storage.titles import find_game
from fool_tui.ui.replay.library import LibraryScreen
from fool_tui.ui.replay.screen import ReplayScreen
from tests.support.app import SMALL, TINY, app_with, click_on, screen_text, until
from tests.support.game_night import an_evening
from tests.support.games import setup_of


@pytest.fixture
def games(home):
    folder = home / "games"
    GameFile.create(Header(setup_of(**{"[red]x": 1, "[/": 1})), folder / "open.fool").close()
    (folder / "junk.fool").write_text("not a game")
    return folder


def titles(app):
    return [entry.game.title for entry in app.screen.query_one("GameList").items]


async def pick(pilot, word):
    await until(pilot, "short-and-sharp")
    await pilot.press("/", *word, "enter")
    await until(pilot, lambda: len(titles(pilot.app)) == 1)


async def test_rows_show_players_and_result_and_a_damaged_file_is_marked(games):
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Iris wins")
        rows = screen_text(app).splitlines()
        assert any("[red]x, [/" in row and "unfinished" in row for row in rows)
        assert any("junk" in row and "! damaged" in row for row in rows)
        await pick(pilot, "damaged")
        await pilot.press("enter")
        await until(pilot, "not a Fool's Journey game file")


async def test_a_heading_sorts_and_a_second_click_reverses(games):
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "short-and-sharp")
        await click_on(pilot, "Name")
        assert titles(app) == sorted(titles(app))
        await click_on(pilot, "Name")
        assert titles(app) == sorted(titles(app), reverse=True)


async def test_resume_rename_and_delete_after_asking(games):
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL) as pilot:
        await pick(pilot, "unfinished")
        await pilot.press("r")
        await until(pilot, "[red]x, roll two dice")
        await pilot.press("escape")
        await until(pilot, "Result")
        await pilot.press("n")
        await until(pilot, "new name")
        await pilot.press(*"[b", "enter")
        await until(pilot, "[b: 0 steps")
        for answer, kept in (("enter", True), ("y", False)):
            await pilot.press("d")
            await until(pilot, "Delete [b for good?")
            await pilot.press(answer)
            await pilot.pause()
            assert (games / "[b.fool").exists() == kept
        await until(pilot, "No games to show")


async def test_a_game_opens_from_a_path(tmp_path):
    shutil.copy(find_game("short-and-sharp"), tmp_path / "far away.fool")
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("o")
        await until(pilot, "path of a game")
        await pilot.press(*"nil", "enter")
        await until(pilot, "no such file")
        app.screen.query_one("TextBox").value = str(tmp_path / "far away.fool")
        await pilot.press("enter")
        await until(pilot, "Turn 1/20")


async def test_a_thousand_files_are_all_listed(games):
    data = find_game("short-and-sharp").read_bytes()
    for number in range(1000):
        (games / f"{number}.fool").write_bytes(data)
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, lambda: len(titles(app)) == 1008)
        await pilot.press("end")
        await until(pilot, "1008/1008")


@pytest.mark.parametrize("size", [SMALL, TINY])
async def test_branches_and_series_stand_under_their_game_with_the_score(home, size):
    an_evening()
    app = app_with(LibraryScreen)
    async with app.run_test(size=size) as pilot:
        await until(pilot, "└ abandoned")
        assert titles(app)[:6] == ["won", "what-if", "resigned", "stand-in", "abandoned", "alone"]
        (row,) = (row for row in screen_text(app).splitlines() if "└ stand-in" in row)
        assert "Ann 1, Bob 1" in row
        assert "a bot win" in row


async def test_the_viewer_goes_from_a_branch_to_its_origin_and_back(home):
    path = an_evening()["what-if"]
    app = app_with(lambda: ReplayScreen(read_game(path), path))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "b Related")
        for arrival in ("Step 2/40", "Step 2/3"):
            await pilot.press("b")
            await until(pilot, "Branches and series")
            await pilot.press("enter")
            await until(pilot, arrival)
        await until(pilot, "Here this branch leaves")


async def test_the_viewer_credits_a_bots_win_to_nobody(home):
    path = an_evening()["stand-in"]
    app = app_with(lambda: ReplayScreen(read_game(path), path, at=40))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "A bot wins in Ann's seat.")
        assert "Ann bot" in screen_text(app)
        await pilot.press("home")
        await until(pilot, "Game 3 of a series")
        assert "Ann bot" not in screen_text(app)
