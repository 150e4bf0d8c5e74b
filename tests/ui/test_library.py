"""The list of saved and bundled games."""

import shutil

import pytest

from fool_tui.storage.game_file import GameFile
from fool_tui.storage.library import find_game
from fool_tui.storage.records import Header
from fool_tui.ui.replay.library import LibraryScreen
from tests.support.app import SMALL, app_with, click_on, screen_text, until
from tests.support.games import setup_of


@pytest.fixture
def games(home):
    folder = home / "games"
    GameFile.create(Header(setup_of(**{"[red]x": 1, "[/": 1})), folder / "open.fool").close()
    (folder / "junk.fool").write_text("not a game")
    return folder


def titles(app):
    return [game.title for game in app.screen.query_one("GameList").items]


async def pick(pilot, word):
    await until(pilot, "short-and-sharp")
    await pilot.press("/", *word, "enter")
    await until(pilot, lambda: len(titles(pilot.app)) == 1)


async def test_rows_show_players_and_result_and_a_damaged_file_is_marked(games):
    app = app_with(LibraryScreen)
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Iris won")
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
        await until(pilot, "[b: 0 events")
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
