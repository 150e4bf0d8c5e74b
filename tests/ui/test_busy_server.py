"""While the app is congested, one's own move shows at once, and others' when there is time."""

from textual import events

from engine import Choice, HouseRules, Player, Setup
from fool_tui.table import commands as c
from tests.support.app import TMUX, game_app, until
from tests.support.games import setup_of


async def test_only_other_players_moves_wait_and_a_bots_throw_waits_for_its_choice():
    setup = Setup([Player("Ann"), Player("Page", bot="casual")], rules=HouseRules(move="either"))
    app, place = game_app(setup, speed="fast", seed=1)
    history, waiting = place.view().history, []
    app.congested = lambda: True
    app.when_free = lambda _, draw: waiting.append((history.steps[-1], draw))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        for key, count in (("space", 1), ("1", 2)):
            await pilot.press(key)
            await until(pilot, lambda count=count: app.screen.view.scene.number == count)
        await until(pilot, lambda: history.count >= 4 and place.view().question and waiting)
        assert [event.seat for event in history.events[:4]] == [0, 0, 1, 1]
        assert waiting[0][0] is history.steps[4]
        assert app.screen.view.scene.number == 2
        await pilot.pause()
        app.screen.call_later(waiting[-1][1])
        await until(pilot, "Ann, roll")


async def test_a_stand_ins_throw_shows_if_its_choice_never_comes():
    app, place = game_app(setup_of(rules={"move": "either"}, Ann=1, Bob=1), speed="slow", seed=1)
    app.congested = lambda: True
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        place.table.log.change_seat(0, "stand_in")
        place.table.answer(None)
        await pilot.pause()
        assert (place.view().history.count, app.screen.view.scene.number) == (1, 0)
        await place.do(c.ComeBack())
        await until(pilot, lambda: app.screen.view.board.offers)


async def test_a_digit_that_came_before_its_options_marks_one_though_no_dice_tumbled():
    app, place = game_app(setup_of(rules={"move": "either"}, Ann=40, Bob=1), speed="slow", seed=3)
    app.congested = lambda: True
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        queued = events.Key("2", "2")
        await pilot.press("space")
        await until(pilot, lambda: app.screen.view.board.offers)
        app.post_message(queued)
        await until(pilot, "Press 2 again")
        assert place.view().history.count == 1
        await pilot.press("2")
        assert place.view().history.events[1] == Choice(0, "high")
