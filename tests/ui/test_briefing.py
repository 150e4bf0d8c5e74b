"""The screen says what matters: the ending, your own last move, and the story of a win."""

import shutil
from pathlib import Path

import pytest

from engine import Player, Setup
from fool_tui.server.commands import PlayDaily
from fool_tui.table.updates import Changed, Notice, Said
from fool_tui.ui.game import briefing, screen
from fool_tui.ui.replay.practice import PracticeScreen
from tests.support.app import TINY, TMUX, app_with, click_on, game_app, screen_text, until
from tests.support.games import setup_of
from tests.support.lobby import finish

SIZES = pytest.mark.parametrize("size", [TMUX, TINY], ids=["tmux", "tiny"])


def prompt_text(app):
    lines = (line[2 : app.screen.view.board.size.width] for line in prompt_lines(app))
    return " ".join(" ".join(lines).split())


def prompt_lines(app):
    return [line for line in screen_text(app).splitlines() if line.startswith("▌")]


async def says(pilot, *phrases):
    await until(pilot, lambda: all(phrase in prompt_text(pilot.app) for phrase in phrases))


@SIZES
async def test_the_winning_throws_are_named_and_a_rivals_are_a_warning(size):
    app, _ = game_app(setup_of(Ann=86, Bob=81))
    async with app.run_test(size=size) as pilot:
        await says(pilot, "A 4 wins: 8%", "Bob can win next: 11%")
        assert ("●→" if size == TMUX else "←●") in screen_text(app)  # towards 82


@SIZES
async def test_an_outward_pawn_put_on_82_is_told_why_it_has_not_won(size):
    app, _ = game_app(setup_of(Ann=68, Bob=83), dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press("3", "4")
        await says(pilot, "Ann's Sun moved you back to 82.", "touch 86, then stop on 82")
        assert "←▲" in screen_text(app)
        assert not {"«", "»"} & set(screen_text(app))


@SIZES
async def test_a_duel_that_is_better_lost_says_so(size):
    app, _ = game_app(setup_of(Ann=80, Bob=75), dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press(*"36536")
        await says(pilot, "go under Bob's 6", "Throw lower, and you step back to 82 and win.")
        assert "beat" not in screen_text(app)


async def test_my_own_move_is_still_told_after_five_bots_have_moved():
    bots = [Player(name, bot="casual", start=50) for name in ("B", "C", "D", "E", "F")]
    app, place = game_app(Setup([Player("Ann", start=26), *bots]), dice="manual")
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("1", "2")
        await says(pilot, "Ann, roll", "You went from 26 to 32 (Chariot).")
        assert place.view().history.count > 5


async def test_chat_and_presence_work_nothing_out_again(monkeypatch):
    calls, reach = [], briefing.reach
    monkeypatch.setattr(briefing, "reach", lambda state: calls.append("reach") or reach(state))
    monkeypatch.setattr(screen, "winning_chances", lambda _: calls.append("chances") or (0.5, 0.5))
    app, place = game_app(setup_of(Ann=1, Bob=1), chances=True)
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "≈50%")
        for update in (Said("Bob", "Hello"), Changed(), Notice("Cy is watching.")):
            place.publish(update)
        await until(pilot, "Cy is watching.")
        assert sorted(calls) == ["chances", "reach"]


@SIZES
async def test_a_win_shows_its_spread_above_the_chat(size):
    app, place = game_app(setup_of(Ann=1, Bob=81), dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press(*"344645")  # the Magician swaps them, and Ann goes on to win
        await until(pilot, "In turn 1, the Magician swapped Ann")
        assert ("─ Magician ─" in screen_text(app)) == (size != TINY)  # there, words alone fit
        place.publish(Said("Bob", "Well played"))
        await until(pilot, "Bob: Well played")
        await pilot.press("space", "enter")
        assert "The journey ends" in screen_text(app)
        await pilot.press("escape")
        await until(pilot, "World")
        await pilot.press("enter")
        await click_on(pilot, "In turn 1")
        await until(pilot, "Step 1/3")
        await pilot.press("escape")
        await until(pilot, "Rematch")
        assert "Try it again" not in screen_text(app)  # nobody had a choice


async def test_the_ending_of_classic_leads_to_free_will():
    app, _ = game_app(setup_of(Ann=81, Bob=1), dice="manual")
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("4", "5")
        await click_on(pilot, "Try Free will")
        await until(pilot, "► Free will")
        await pilot.press("enter")
        await until(pilot, "Bob, roll")
        assert app.screen.game.history.setup.rules.move == "either"


async def test_a_finished_daily_journey_opens_on_two_lines_to_copy(home, monkeypatch):
    monkeypatch.setattr("fool_tui.table.daily.daily_number", lambda: 6)
    shutil.copytree(Path(__file__).parents[1] / "released/2.0/daily", home / "games")
    app = app_with()
    async with app.run_test(size=TMUX) as pilot:
        await click_on(pilot, "Daily journey")
        await until(pilot, "Streak: 1 day.")
        await pilot.press("c")
        await until(pilot, lambda: app.clipboard)
        first, second = app.clipboard.splitlines()
        assert first == "Fool's Journey, daily 6: won in turn 37."
        assert second in screen_text(app)
        await pilot.press("y")
        await until(pilot, lambda: isinstance(app.screen, PracticeScreen))


async def test_a_game_with_choices_can_be_tried_again():
    app, _ = game_app(setup_of(rules={"move": "either"}, Ann=81, Bob=1), dice="manual")
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press(*"453")
        await click_on(pilot, "Try it again")
        await until(pilot, lambda: isinstance(app.screen, PracticeScreen))


async def test_taking_back_the_winning_throw_brings_the_board_back():
    app, _ = game_app(setup_of(Ann=81, Bob=1), dice="manual")
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("4", "5")
        await until(pilot, "The journey ends")
        await pilot.press("u")
        await until(pilot, "86═══85═══84")
        await pilot.press("r")
        await until(pilot, "In a minute")


@SIZES
async def test_a_swap_is_warned_of_and_a_hint_gives_its_reason(size):
    app, _ = game_app(setup_of(Ann=44, Bob=36, rules={"move": "either"}), dice="manual")
    async with app.run_test(size=size) as pilot:
        await says(pilot, "Bob can swap with you next: 17%")
        await pilot.press("2", "5")
        await says(pilot, "by 7 to 51")
        await pilot.press("h")
        await says(pilot, "Moving ", "by 2 ≈", "by 5 ≈", "by 7 ≈")


async def test_a_guest_sees_the_daily_result_again_and_goes_from_classic_to_free_will(house):
    lobby = await house.visit("Ann")
    await finish(daily := await lobby.do(PlayDaily()))
    await house.result_of(daily)
    await daily.close()
    app = house.app(lobby.guest)
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Daily journey")
        await pilot.press("d")
        await until(pilot, "Streak: 1 day.")
        await pilot.press("m")
        await until(pilot, "Play a bot")
        await pilot.press("b")
        await until(pilot, "Ann, roll")
        await finish(app.screen.place)
        await until(pilot, "Try Free will")
        await pilot.press("f")
        await until(pilot, "► Free will")
        await click_on(pilot, "Start now")
        await until(pilot, "Ann, roll")
        header = app.screen.game.recording.header
        assert (header.setup.rules.move, header.series.number) == ("either", 2)
