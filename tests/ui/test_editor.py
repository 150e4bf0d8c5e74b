import threading
from dataclasses import replace

import pytest

from engine import CLASSIC, Board, HouseRules
from fool_tui.analysis.batch import Plan, play_batch
from fool_tui.storage.boards import find_board, read_board, write_board
from fool_tui.ui.board.view import BoardView
from fool_tui.ui.editor import screen as editor
from fool_tui.ui.editor.screen import EditorScreen
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.menu.screen import MenuScreen
from tests.support.app import LARGE, SMALL, app_with, click_on, screen_text, tile_offset, until
from tests.support.random_setups import ENDLESS
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

GAMES = 200
MINE = replace(CLASSIC, name="My classic", footsteps=CLASSIC.footsteps | {2: 5})


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(editor, "TRIAL_GAMES", GAMES)


def editing(size=SMALL, **options):
    return app_with(EditorScreen, **options).run_test(size=size)


def length_of(board, players):
    tally = play_batch(Plan(("casual",) * players, 0, board, weigh=False), range(GAMES))
    return f"Length {tally.mean_turns:.0f} turns"


async def save_as(pilot, name=""):
    await pilot.press("s")
    await until(pilot, "The board's name")
    await pilot.press(*name, "enter")


async def test_keys_put_change_and_lift_marks():
    async with editing() as pilot:
        design = pilot.app.screen.design
        await pilot.press("9", "+", "+", "+", "+", "right", "f", "up", "right", "right", "b")
        await pilot.press("left", "x", "down", "right", "1", "-")
        footsteps = {tile: steps for tile, steps in CLASSIC.footsteps.items() if tile != 19}
        arrows = CLASSIC.arrows | {3: "forward", 18: "backward"}
        assert design.board == Board("My classic", footsteps | {2: 12}, arrows)
        await pilot.press("u")
        assert design.board.footsteps[5] == 1
        await pilot.press("y")
        assert 5 not in design.board.footsteps
        await pilot.press(*"u" * 10)
        assert (design.board, design.unsaved) == (CLASSIC, False)


async def test_an_arcana_is_refused_with_the_reason():
    async with app_with(EditorScreen).run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("right", "right", "3")
        await until(pilot, "Tile 4 can't be changed")
        assert pilot.app.screen.design.board == CLASSIC


async def test_the_mouse_alone_edits_saves_and_plays(home):
    async with editing() as pilot:
        board = pilot.app.screen.query_one(BoardView)
        for mark, tiles in (("+11", [55]), ("arrow back", [57, 58, 58])):
            await click_on(pilot, mark)
            for tile in tiles:
                await pilot.click(offset=tile_offset(board, tile))
        await click_on(pilot, "s Save")
        await until(pilot, "The board's name")
        await click_on(pilot, "Save   ")
        await until(pilot, lambda: not pilot.app.screen_stack[1].design.unsaved)
        wanted = Board(
            "My classic", CLASSIC.footsteps | {55: 11}, CLASSIC.arrows | {57: "backward"}
        )
        assert read_board(home / "boards" / "my-classic.toml") == wanted
        await click_on(pilot, "p Play")
        await click_on(pilot, "Start the journey")
        await until(pilot, lambda: isinstance(pilot.app.screen, GameScreen))
        assert pilot.app.screen.place.view().history.setup.board == wanted


async def test_the_figures_follow_the_board_and_the_seats_and_then_all_is_still():
    async with editing() as pilot:
        await until(pilot, length_of(CLASSIC, 4))
        await pilot.press("o", "down", "down", "enter")
        await until(pilot, "Length")
        await pilot.press("t")
        await until(pilot, f"{GAMES} games of 5")
        assert length_of(find_board("quick"), 5) in screen_text(pilot.app)
        await until(pilot, lambda: not pilot.app.workers)


async def test_keys_are_answered_while_a_trial_is_busy(monkeypatch):
    began, release = threading.Event(), threading.Event()

    def stuck(plan, games):
        began.set()
        release.wait(PATIENCE)
        yield from ()

    monkeypatch.setattr(editor, "simulate", stuck)
    async with editing() as pilot:
        await until(pilot, began.is_set)
        await pilot.press("5")
        await until(pilot, "Footstep 5")
        release.set()


async def test_an_endless_board_from_a_file_is_called_so(tmp_path, monkeypatch):
    monkeypatch.setattr(editor, "_TRIAL_TURNS", 4_000)
    monkeypatch.chdir(tmp_path)
    write_board(tmp_path / "e", replace(ENDLESS, name="[/"))
    async with editing() as pilot:
        await pilot.press("o", "end", "enter")
        await until(pilot, "The path of a board file")
        await pilot.press("e", "x", "enter")
        await until(pilot, "Can't read ex")
        await pilot.press("backspace", "enter")
        await until(pilot, "never ended")
        assert "[/" in screen_text(pilot.app)


async def test_unsaved_edits_are_there_next_time_and_saving_ends_the_draft(home):
    async with editing() as pilot:
        await pilot.press("5", "ctrl+c")
    async with editing() as pilot:
        design = pilot.app.screen.design
        assert (design.board, design.unsaved) == (MINE, True)
        await save_as(pilot)
        await until(pilot, lambda: not design.unsaved)
    assert find_board("my classic") == MINE
    assert not (home / "board-draft.toml").exists()


async def test_opening_asks_before_it_discards():
    async with editing() as pilot:
        design = pilot.app.screen.design
        for answer, board in (("n", MINE), ("y", find_board("cruel"))):
            await pilot.press("5", "o", "down", "enter")
            await until(pilot, "has changes that aren't saved")
            await pilot.press(answer)
            await until(pilot, lambda: isinstance(pilot.app.screen, EditorScreen))
            assert design.board == board


async def test_saving_asks_before_it_replaces_another_board_but_not_its_own(home):
    path, other = home / "boards" / "my-classic.toml", Board("My classic", {7: 7})
    write_board(path, other)
    async with editing() as pilot:
        design = pilot.app.screen.design
        await pilot.press("5")
        for answer, board in (("n", other), ("y", MINE)):
            await save_as(pilot)
            await until(pilot, "Replace it?")
            await pilot.press(answer)
            await until(pilot, lambda: isinstance(pilot.app.screen, EditorScreen))
            assert read_board(path) == board
        await pilot.press("6")
        await save_as(pilot)
        await until(pilot, lambda: not design.unsaved)
        assert read_board(path).footsteps[2] == 6


async def test_a_shipped_name_is_refused():
    async with editing() as pilot:
        await save_as(pilot, "quick")
        await until(pilot, "Quick ships with the game")


async def test_with_nowhere_to_write_leaving_asks_first(home):
    home.write_text("a file in the folder's place")
    async with editing() as pilot:
        screen = pilot.app.screen
        await pilot.press("5")
        await save_as(pilot)
        await until(pilot, lambda: pilot.app.screen is screen)
        assert (screen.design.board, screen.design.unsaved) == (MINE, True)
        await pilot.press("escape")
        await until(pilot, "has changes that aren't saved")
        await pilot.press("y")
        await until(pilot, lambda: isinstance(pilot.app.screen, MenuScreen))


def test_from_the_menu_on_a_real_terminal_and_silent_when_idle():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("Board editor")
        terminal.send("b")
        terminal.wait_for("4,000 games of 4")
        terminal.settle(0.8)  # which fails if it never falls silent
        terminal.send("q")
        assert terminal.wait_exit() == 0


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_snapshot(snap_compare, size):
    async def edit(pilot):
        await pilot.press("up", "up", "up", "right", "right", "8")
        board = replace(CLASSIC, footsteps=CLASSIC.footsteps | {41: 8})
        await until(pilot, lambda: not pilot.app.workers)
        assert length_of(board, 4) in screen_text(pilot.app)

    assert snap_compare(app_with(EditorScreen), terminal_size=size, run_before=edit)


async def test_a_key_tries_the_board_under_free_will():
    plan = Plan(("casual",) * 4, 0, CLASSIC, HouseRules(move="either"), weigh=False)
    turns = play_batch(plan, range(GAMES)).mean_turns
    async with editing() as pilot:
        await pilot.press("r")
        await until(pilot, f"Length {turns:.0f} turns r Free will")
        await pilot.press("p")
        await click_on(pilot, "Start the journey")
        await until(pilot, lambda: isinstance(pilot.app.screen, GameScreen))
        assert pilot.app.screen.place.view().history.setup.rules.move == "either"
        await pilot.press("escape")
        await until(pilot, "Length")
        await pilot.press("r")
        await until(pilot, length_of(CLASSIC, 4))
        assert "Free will" not in screen_text(pilot.app)


async def test_a_key_writes_the_board_as_a_page_to_print(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with app_with(EditorScreen).run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("5", "w", "1")
        await until(pilot, "The page to write")
        await pilot.press("enter")
        await until(pilot, "Open it in a browser")
    assert "My classic" in (tmp_path / "board.html").read_text(encoding="utf-8")
