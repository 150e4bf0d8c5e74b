"""What the viewer teaches: options, luck, mistakes and try it again. Also notes and sharing."""

import pytest

from engine.odds import review
from fool_tui.storage.notes import read_notes, write_note
from fool_tui.storage.recording import Recording, read_game
from fool_tui.storage.records import Header, pack_event, pack_header, pack_take_back
from fool_tui.storage.settings import Settings
from fool_tui.ui.replay import screen
from fool_tui.ui.replay.practice import PracticeScreen
from fool_tui.ui.replay.screen import ReplayScreen
from fool_tui.words.luck import throw_luck
from tests.support.app import (
    LARGE,
    SMALL,
    TINY,
    app_with,
    click_on,
    screen_text,
    tile_offset,
    until,
)
from tests.support.files import BUNDLED, framed
from tests.support.games import played, random_game, setup_of

HISTORY = random_game(setup_of(Ann=60, Bob=60, Cy=60, rules={"move": "either"}), 1, most=30)
RECORDS = [pack_header(Header(HISTORY.setup)), *map(pack_event, HISTORY.events)]


@pytest.fixture(scope="module")
def verdicts():
    return review(HISTORY).verdicts


@pytest.fixture(scope="module")
def mistakes(verdicts):
    return [number for number, verdict in enumerate(verdicts) if verdict.mistake >= 0.01]


def viewer(**how):
    recording = Recording(RECORDS[0])
    for record in RECORDS[1:]:
        recording.add(record)
    return app_with(lambda: ReplayScreen(recording, **how)), recording


async def test_a_key_goes_from_mistake_to_mistake_and_each_shows_its_options(verdicts, mistakes):
    app, _ = viewer()
    async with app.run_test(size=SMALL) as pilot:
        for key, number in (("m", mistakes[0]), ("m", mistakes[1]), ("M", mistakes[0])):
            verdict, taken = verdicts[number], HISTORY.steps[number].event.option
            await pilot.press(key)
            await until(pilot, f"Step {number}/")
            await until(pilot, f"taken {verdict.options[taken]:.1%}")
            assert f"best {verdict.options[verdict.best]:.1%}" in screen_text(app)
            assert [(offer.note, offer.best) for offer in app.screen.view.board.offers] == [
                (f"{chance:.0%}", name == verdict.best) for name, chance in verdict.options.items()
            ]
        await until(pilot, lambda: "?" in screen_text(app).splitlines()[-2])
        await pilot.press("left")
        before, throw = HISTORY.steps[number - 2].state, HISTORY.steps[number - 1].event
        await until(pilot, throw_luck(before, throw)[0][:12])


async def test_try_it_again_hides_the_answer_and_scores_the_tries(verdicts, mistakes):
    seat = HISTORY.steps[mistakes[1]].event.seat
    own = [
        mistakes[1],
        *(n for n in mistakes[2:] + mistakes[:1] if HISTORY.events[n - 1].seat == seat),
    ]
    app, _ = viewer(at=mistakes[1])
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("y")
        for place, number in enumerate(own, 1):
            await until(pilot, f"{place} of {len(own)}")
            assert app.screen.view.scene.number == number - 1
            assert not any(word in screen_text(app) for word in ("%", "best", "played"))
            options, played = list(verdicts[number].options), HISTORY.steps[number].event.option
            await pilot.press(
                str(options.index(verdicts[number].best if place > 1 else played) + 1)
            )
            await until(pilot, "Yes, the best" if place > 1 else "As in the game")
            await pilot.press("1", "enter")  # a second answer doesn't count
        await until(pilot, f"You put right {len(own) - 1} of {len(own)}")
        await pilot.press("p")
        await until(pilot, "1 of")
        assert app.screen.view.scene.state.question.seat != seat
        await click_on(pilot, "1 low")
        await until(pilot, "yours")
        await pilot.press("escape")
        await until(pilot, f"Step {mistakes[1]}/")


async def test_a_game_without_mistakes_has_nothing_to_try():
    app = app_with(lambda: PracticeScreen(read_game(BUNDLED["short-and-sharp"])))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Nobody made a mistake")
        await pilot.press("1", "enter", "p")
        assert isinstance(app.screen, PracticeScreen)


async def test_a_note_is_shown_marked_found_and_shared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app, recording = viewer(at=5)
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("n", *"[b]wow", "enter")
        await until(pilot, "Note: [b]wow")
        assert read_notes(recording) == {5: "[b]wow"}
        await pilot.press("home", "j")
        assert app.screen.number == 5
        await pilot.press("end")
        assert "•" in screen_text(app).splitlines()[-2]
        await pilot.press("/", *"WOW")
        await until(pilot, lambda: "rolls" not in screen_text(app))
        await pilot.press("enter")
        await until(pilot, "Step 5/")
        await pilot.press("s", "enter")
        await until(pilot, "You have written 1 note")
        await pilot.press("2")
        await until(pilot, "1 note of yours went")
        await until(pilot, "Add #5 to its address")
        assert "[b]wow" in next(tmp_path.glob("*.html")).read_text(encoding="utf-8")
        await pilot.press("s", "enter")
        await until(pilot, "exists")
        await pilot.press("escape", "n", "backspace", "enter")
        await until(pilot, lambda: read_notes(recording) == {})


async def test_sharing_leaves_notes_out_unless_they_are_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app, recording = viewer(at=5)
    write_note(recording, 5, "private")
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("s", *"story.txt", "enter")
        await until(pilot, "Leave my notes out")
        await pilot.press("enter")
        await until(pilot, "Wrote")
    assert "private" not in (tmp_path / "story.txt").read_text(encoding="utf-8")


async def test_a_guest_never_touches_the_owners_notes_and_is_shown_how_to_get_the_game():
    app, recording = viewer(at=5)
    write_note(recording, 5, "private")
    app.guest, app.ssh_command = True, lambda: "ssh -p 2222 ann@example.org"
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("n")
        assert isinstance(app.screen, ReplayScreen)
        assert not any(word in screen_text(app) for word in ("private", "Note"))
        await pilot.press("s")
        await until(pilot, f"ann@example.org get {recording.header.id}")


async def test_a_table_without_hints_gets_no_lessons(mistakes):
    app, _ = viewer(at=mistakes[0], hints=False)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*"mycis")
        await until(pilot, lambda: not app.workers)
        assert (app.screen.number, app.screen.view.board.offers) == (mistakes[0], ())
        assert "%" not in screen_text(app)


async def test_the_chances_key_leaves_the_setting_and_starts_a_long_games_review(monkeypatch):
    monkeypatch.setattr(screen, "_REVIEWED_UNASKED", 10)
    app, _ = viewer()
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "How far each has come")
        assert not app.screen._reviewer.started
        await pilot.press("c")
        await until(pilot, lambda: app.screen.view.players.chances)
        assert "Chance to win" in screen_text(app)
    assert (app.settings.chances, Settings.load().chances) == (False, False)


async def test_the_review_keeps_up_with_a_file_that_grows_and_is_taken_back(tmp_path, verdicts):
    (path := tmp_path / "live.fool").write_bytes(framed(RECORDS[:11]))
    app = app_with(lambda: ReplayScreen(read_game(path), path, at=10), chances=True)
    async with app.run_test(size=SMALL) as pilot:
        for records, number in (
            (RECORDS[:11], 10),
            (RECORDS[:21], 20),
            ([*RECORDS[:21], pack_take_back(4), *RECORDS[5:9]], 8),
        ):
            with path.open("ab") as file:
                file.write(framed(records)[file.tell() :])
            await until(pilot, f"Step {number}/{number}")
            wanted = verdicts[number].chances
            await until(pilot, lambda wanted=wanted: app.screen.view.players.chances == wanted)


async def test_a_note_stays_with_its_turn_in_the_log():
    recording = read_game(BUNDLED["free-will"])
    write_note(recording, 42, "too hasty")
    app = app_with(lambda: ReplayScreen(recording, at=42))
    async with app.run_test(size=LARGE) as pilot:
        await until(pilot, "Note: too hasty")
        text = screen_text(app)
        assert text.index("turns for home") < text.index("too hasty")


async def test_a_small_board_follows_the_pawn_that_has_just_moved():
    app = app_with(lambda: ReplayScreen(read_game(BUNDLED["full-table"]), at=90))
    async with app.run_test(size=TINY) as pilot:
        await until(pilot, "back from 70 to")
        board = app.screen.view.board
        assert board.region.contains_point(tile_offset(board, 68))


async def test_menu_after_playing_on_to_a_win_is_the_menu():
    app = app_with(lambda: ReplayScreen(read_game(BUNDLED["free-will"]), at=48))
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("p")
        await until(pilot, "move by one die")
        await pilot.press("1")
        await until(pilot, "m Menu")
        await pilot.press("m")
        await until(pilot, "Board editor")


@pytest.mark.parametrize("size", [SMALL, (45, 30)], ids=["small", "narrow"])
async def test_the_lesson_the_report_and_try_it_again_give_the_reason(size):
    history = played(setup_of(Ann=40, Bob=70, rules={"move": "either"}), "1 2", "low")
    recording = Recording(pack_header(Header(history.setup)))
    for event in history.events:
        recording.add(pack_event(event))
    app = app_with(lambda: ReplayScreen(recording, at=2))
    async with app.run_test(size=size) as pilot:
        await until(pilot, "Moving 3 reaches")
        await pilot.press("i")
        await until(pilot, "The costliest choices")
        assert "Moving 3 reaches Justice" in screen_text(app)
        await pilot.press("y")
        await until(pilot, "Try 1 of 1")
        assert "Moving 3" not in screen_text(app)
        await pilot.press("2")
        await until(pilot, "Moving 3 reaches Justice")
