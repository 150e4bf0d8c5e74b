"""The replay viewer and its log."""

import pytest
from textual import events

from engine import Throw
from engine import happenings as h
from engine.cards import DEATH
from engine.odds import review
from fool_tui.storage.game_file import GameFile
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Header, pack_event, pack_header, pack_take_back
from fool_tui.storage.titles import find_game
from fool_tui.ui.replay.screen import ReplayScreen
from tests.support.app import SMALL, app_with, click_on, screen_text, until
from tests.support.games import setup_of

COMEBACK = find_game("back-from-death")


def viewer(path=COMEBACK, at=0):
    recording = read_game(path)
    return app_with(lambda: ReplayScreen(recording, path, at)), recording.history


def numbers_with(history, wanted):
    return [n for n, step in enumerate(history.steps) if any(map(wanted, step.happenings))]


async def test_every_panel_shows_the_moment_at_the_cursor():
    app, history = viewer()
    async with app.run_test(size=SMALL) as pilot:
        for key, number in (("right", 1), ("end", history.count), ("left", history.count - 1)):
            await pilot.press(key)
            await until(pilot, f"Step {number}/")
            panel = [line[56:] for line in screen_text(app).splitlines()]
            for name, tile in history.steps[number].state.tiles.items():
                assert any(name in line and f" {tile:>2}" in line for line in panel)
            assert ("Iris wins!" in screen_text(app)) == (number == history.count)
        await pilot.press("home", "left")
        assert app.screen.number == 0


async def test_turn_keys_and_a_typed_turn_go_to_the_starts_of_turns():
    app, history = viewer()
    starts = numbers_with(history, lambda one: isinstance(one, h.TurnBegan))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*["down"] * 9, "up")
        assert app.screen.number == starts[8]
        await pilot.press("g")
        await until(pilot, "Which turn")
        await pilot.press(*"999", "enter")
        await until(pilot, "There is no turn '999'")
        await pilot.press(*["backspace"] * 3, *"20", "enter")
        await until(pilot, "Turn 20/")
        assert any(entry.turn == 19 for entry in app.screen.view.story.walk(None, -1))


@pytest.mark.parametrize(
    ("key", "wanted"),
    [
        ("x", lambda one: isinstance(one, h.Moved) and one.cause == DEATH),
        ("d", lambda one: isinstance(one, h.DuelBegan)),
    ],
)
async def test_keys_jump_between_marks(key, wanted):
    app, history = viewer(find_game("full-table"))
    first, second, *_ = numbers_with(history, wanted)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(key, key)
        assert app.screen.number == second
        await pilot.press(key.upper())
        assert app.screen.number == first
        await pilot.press("home", "]")
        assert 0 < app.screen.number <= first


async def test_a_key_jumps_to_the_turning_points_and_the_chart_shows_chances():
    app, history = viewer()
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("t")
        await until(pilot, lambda: app.screen.number)
        assert app.screen.number == review(history).turning_points[0]
        await pilot.press("c")
        await until(pilot, "Chance to win")
        assert app.screen.view.players.chances == review(history).chances[app.screen.number]


async def test_the_timeline_is_clicked_and_dragged():
    app, history = viewer()
    async with app.run_test(size=SMALL) as pilot:
        await pilot.mouse_down(offset=(52, 22))
        assert abs(app.screen.number - history.count / 2) <= 1
        await pilot.hover(offset=(79, 10))
        assert app.screen.number == history.count
        await pilot.mouse_up(offset=(79, 10))
        await pilot.hover(offset=(30, 22))
        assert app.screen.number == history.count
        await click_on(pilot, "|‹")
        assert app.screen.number == 0


async def test_space_plays_to_the_end_and_pauses():
    app, history = viewer(find_game("short-and-sharp"))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("space")
        await until(pilot, f"Step {history.count}/")
        await pilot.press("home", *"---", "space", "space")
        await until(pilot, "slow")
        assert not app.screen.query_one("Timeline").playing
        assert 0 < app.screen.number < history.count


async def test_the_log_is_searched_filtered_and_picked_from():
    app, history = viewer()
    deaths = numbers_with(history, lambda one: isinstance(one, h.Moved) and one.cause == DEATH)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("/")
        await until(pilot, "everyone")
        await pilot.press("tab", "tab")
        await until(pilot, lambda: "Iris rolls" not in screen_text(app))
        assert "Theo rolls" in screen_text(app)
        await pilot.press("tab", "tab", *"[/zz")
        await until(pilot, "No line matches")
        await pilot.press(*["backspace"] * 4, *"DEATH MOVES")
        await until(pilot, "Death moves")
        await pilot.press("enter")
        await until(pilot, f"Step {deaths[0]}/")
        await pilot.press("home", "right", "right", "right")
        story = app.screen.view.story
        top = story.in_view[0].number
        await pilot.click(offset=(10, 16))
        assert app.screen.number == top


async def test_playing_on_starts_a_new_game_and_leaves_the_file():
    before = COMEBACK.read_bytes()
    app, history = viewer(at=30)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("p")
        await until(pilot, lambda: hasattr(app.screen, "place"))
        assert read_game(app.screen.place.view().path).history.events[:30] == history.events[:30]
        await pilot.press("escape")
        await until(pilot, "Step 30/")
    assert COMEBACK.read_bytes() == before


async def test_nobody_plays_on_from_a_win(home):
    app, history = viewer()
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("end", "p")
        await until(pilot, "The game is over here")
        assert app.screen.number == history.count
    assert not list(home.glob("games/*"))


async def test_menu_after_playing_on_to_a_win_goes_to_the_menu():
    setup = setup_of(Ann=81, Bob=1)
    app = app_with(lambda: ReplayScreen(Recording(pack_header(Header(setup, "manual")))))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("p")
        await until(pilot, "Ann, roll")
        await pilot.press(*"45")
        await until(pilot, "Rematch")
        await pilot.press("m")
        await until(pilot, "New game")


async def test_a_file_being_written_is_followed_through_a_take_back_to_its_win():
    file = GameFile.create(Header(setup_of(Ann=81, Bob=1)))
    app, _ = viewer(file.path)
    async with app.run_test(size=SMALL) as pilot:
        for record, shown in (
            (pack_event(Throw(0, (1, 2))), "Ann rolls 1+2 and walks to 84"),
            (pack_take_back(0), "Step 0/0"),
            (pack_event(Throw(0, (4, 5))), "Ann wins!"),
        ):
            file.append(record)
            await until(pilot, shown)
    file.close()


async def test_a_damaged_file_shows_its_sound_part_and_says_where_it_ends(tmp_path):
    data = bytearray(COMEBACK.read_bytes())
    data[len(data) // 2] ^= 1
    (path := tmp_path / "damaged.fool").write_bytes(data)
    app, history = viewer(path)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("end")
        await until(pilot, f"Damaged after event {history.count}")
    assert path.read_bytes() == data


async def test_the_wheel_steps_along_the_timeline():
    app, _ = viewer()
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Step 0/")
        x, y = app.screen.query_one("Timeline").region.offset
        for wheel, shown in (
            (events.MouseScrollDown, "Step 1/"),
            (events.MouseScrollUp, "Step 0/"),
        ):
            app.post_message(wheel(None, x, y, 0, 0, 0, False, False, False))
            await until(pilot, shown)
