import threading

import pytest

from engine import History, Player, Setup
from engine.odds import review
from fool_tui.analysis import wording
from fool_tui.analysis.wording import review_of
from fool_tui.storage.recording import parse_game
from fool_tui.storage.records import Header, pack_event, pack_header
from fool_tui.ui.replay.report import ReportScreen
from fool_tui.words.phrases import luck_in_words
from tests.support.app import LARGE, SLIM, SMALL, TINY, TMUX, app_with, click_on, screen_text, until
from tests.support.files import framed
from tests.support.games import random_game, setup_of
from tests.support.waiting import PATIENCE

GAME = random_game(setup_of(Ann=1, Bob=1, Cy=1, rules={"move": "either"}), 3)
READY = "The moments that mattered most"


def recorded(history):
    return parse_game(
        framed([pack_header(Header(history.setup)), *map(pack_event, history.events)])
    )


def turn_of(history, number):
    return history.steps[number - 1].state.turn_number


async def opened(pilot, history, wanted=READY):
    """The list that the screen's answer will be put in."""
    answers = []
    await pilot.app.push_screen(ReportScreen(recorded(history)), answers.append)
    await until(pilot, wanted)
    return answers


async def test_it_names_the_better_move_and_answers_with_what_is_picked():
    reviewed = review_of(recorded(GAME))
    worst = max(range(GAME.count + 1), key=lambda number: reviewed.verdicts[number].mistake)
    mistakes = min(sum(verdict.mistake >= 0.01 for verdict in reviewed.verdicts), 3)
    first, second, third = reviewed.turning_points
    async with app_with().run_test(size=SMALL) as pilot:
        for keys, wanted in (
            ("enter", worst),
            ("down " * mistakes + "enter", first),
            (str(mistakes + 3), third),
            ("escape", None),
        ):
            answers = await opened(pilot, GAME)
            row = next(line for line in screen_text(pilot.app).splitlines() if "Bob" in line)
            assert luck_in_words(reviewed.luck[1]) in row
            assert f" {100 * reviewed.mistakes[1]:.1f} " in row
            assert f"; {reviewed.verdicts[worst].best} (" in screen_text(pilot.app)
            await pilot.press(*keys.split())
            await until(pilot, answers.__len__)
            assert answers == [wanted]
        for place, wanted in (
            (f"Turn {turn_of(GAME, second)}: ", second),
            ("Go there", worst),
            ("Close", None),
        ):
            answers = await opened(pilot, GAME)
            await click_on(pilot, place)
            await until(pilot, answers.__len__)
            assert answers == [wanted]
        await opened(pilot, GAME)
        await pilot.press("y")
        await until(pilot, "Try 1 of")


async def test_six_awkward_names_all_fit():
    names = ["[/", "[red]x", "[b", "{0}", "W" * 40, "旅" * 40]
    history = random_game(Setup([Player(name) for name in names]), 1)
    async with app_with().run_test(size=SMALL) as pilot:
        await opened(pilot, history)
        await until(pilot, "Choosing backward leaves")
        await pilot.press("end")  # with a mistake's reason, the list is longer than the screen
        await until(pilot, f"Turn {turn_of(history, review(history).turning_points[-1])}: ")
        assert all(part in screen_text(pilot.app) for part in (*names[:4], "WWW…", "Esc Close"))


async def test_a_game_with_no_events_has_nothing_to_pick():
    async with app_with().run_test(size=SMALL) as pilot:
        answers = await opened(pilot, History(GAME.setup), "Nothing has happened yet")
        await pilot.press("enter", "1", "escape")
        await until(pilot, answers.__len__)
        assert answers == [None]


async def test_it_can_be_closed_while_it_works_and_then_stops(monkeypatch):
    began, release, ended, judged = threading.Event(), threading.Event(), threading.Event(), []

    def slow(steps):
        began.set()
        release.wait(PATIENCE)
        try:
            for step in steps:
                judged.append(step)
                yield None
        finally:
            ended.set()

    monkeypatch.setattr(wording, "judge", slow)
    async with app_with().run_test(size=SMALL) as pilot:
        answers = await opened(pilot, GAME, "Looking back")
        await until(pilot, began.is_set)
        await pilot.press("escape")
        await until(pilot, lambda: answers and not pilot.app.workers)
        release.set()
        await until(pilot, ended.is_set)
        assert (answers, len(judged)) == ([None], 1)


@pytest.mark.parametrize(
    "size", [TMUX, SLIM, TINY, LARGE], ids=["80x23", "50x30", "40x20", "large"]
)
def test_snapshot(snap_compare, size):
    async def ready(pilot):
        await until(pilot, "Go there")

    assert snap_compare(
        app_with(lambda: ReportScreen(recorded(GAME))), terminal_size=size, run_before=ready
    )


async def test_it_outlasts_a_terminal_of_one_cell():
    async with app_with().run_test(size=SMALL) as pilot:
        await opened(pilot, GAME)
        await pilot.resize_terminal(1, 1)
        await pilot.resize_terminal(*SMALL)
        await until(pilot, READY)
