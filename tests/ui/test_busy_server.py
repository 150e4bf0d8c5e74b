"""While the app is congested, one's own move shows at once, and others' when there is time."""

from textual import events

from engine import Choice, HouseRules, Player, Setup
from tests.support.app import TMUX, game_app, until
from tests.support.games import setup_of


async def test_only_other_players_moves_wait():
    setup = Setup([Player("Ann"), Player("Page", bot="casual")], rules=HouseRules(move="either"))
    app, place = game_app(setup, speed="fast", seed=1)
    history, waiting = place.view().history, []
    app.congested = lambda: True
    app.when_free = lambda _, draw: waiting.append(draw)
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        for key, count in (("space", 1), ("1", 2)):
            await pilot.press(key)
            await until(pilot, lambda count=count: app.screen.view.scene.number == count)
        await until(pilot, lambda: history.count >= 4 and place.view().question and waiting)
        assert [event.seat for event in history.events[:4]] == [0, 0, 1, 1]
        assert app.screen.view.scene.number == 2
        await pilot.pause()
        app.screen.call_later(waiting[-1])
        await until(pilot, "Ann, roll")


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
