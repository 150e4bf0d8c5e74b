"""Rematches, the clock, stand-ins and resigning, by the app's keys."""

import itertools
from dataclasses import replace

import pytest

from engine import Player, Throw
from engine.setup import PAWNS
from fool_tui.lan.log.audit import proof_of
from fool_tui.library.index import saved_games
from fool_tui.lines.visit import game_of
from fool_tui.table import commands as c
from fool_tui.table.home import begin
from fool_tui.table.roster import Roster
from fool_tui.ui.app import screen_for
from fool_tui.ui.game import commands
from fool_tui.ui.game.prompt import clock_face, next_change
from fool_tui.ui.game.screen import GameScreen
from fool_tui.words.colours import colours_of
from tests.support import waiting
from tests.support.app import TINY, TMUX, app_with, click_on, game_app, screen_text, until
from tests.support.games import setup_of
from tests.support.lan_tables import answer, notices, play
from tests.support.places import name_at
from tests.table.conftest import Peers, Server, started


def at_home(setup, **terms):
    place = begin(replace(Roster.of(setup), **{"dice": "manual", **terms}).header())
    return app_at(place), place


def app_at(place):
    return app_with(lambda: screen_for(place))


def wait_out(place, seconds):
    """As if the pending question had been open for so long."""
    table = place.table
    table.clock.restart(seconds)
    table.clock.allowed = table.clock.limit and table.clock.limit - 0.001  # so that it plans anew
    table.wake(())


@pytest.fixture
async def server(monkeypatch):
    yield (venue := Server(monkeypatch))
    await venue.close()


@pytest.fixture(params=[Peers, Server])
async def shared(request, monkeypatch):
    yield (venue := request.param(monkeypatch))
    await venue.close()


@pytest.mark.parametrize("size", [TMUX, TINY], ids=["tmux", "tiny"])
async def test_one_key_gives_one_rematch_and_the_score_follows_the_person(size):
    app, _ = at_home(setup_of(Ann=81, Bob=1))
    async with app.run_test(size=size) as pilot:
        await pilot.press("4", "5")
        await until(pilot, "Score: Ann 1, Bob 0")
        app.screen.action_rematch()
        app.screen.action_rematch()
        await until(pilot, "Game 2: Bob 0, Ann 1")
        await pilot.press("1", "1", "4", "5")
        await until(pilot, "After game 2: Bob 0, Ann 2")
        assert len(saved_games()) == 2


async def test_everyone_keeps_their_colour_in_a_rematch():
    def colours(name, pawn):
        """Of every mention of the name, and under every showing of the pawn."""
        parts = [part for row in app.screen._compositor.render_strips() for part in row]
        inks = {part.style.color for part in parts if part.text.strip(" 01") == name}
        return inks | {part.style.bgcolor for part in parts if part.text == f" {pawn} "}

    app, _ = at_home(setup_of(Ann=81, Bob=1))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        before = colours("Ann", "●"), colours("Bob", "▲")
        assert [len(each) for each in before] == [1, 1]
        await pilot.press("4", "5")
        await click_on(pilot, "Rematch")
        await until(pilot, "Game 2: Bob 0, Ann 1")
        await pilot.press("1", "1")
        await until(pilot, "Ann, roll")
        assert (colours("Ann", "●"), colours("Bob", "▲")) == before
        await pilot.press("4", "5")
        await until(pilot, "After game 2")
        assert colours("Ann", "●") == before[0]


def test_any_pawns_have_different_colours_whatever_their_order():
    for count in range(2, 7):
        for pawns in itertools.combinations(PAWNS, count):
            players = [Player(pawn, pawn=pawn) for pawn in pawns]
            colours = colours_of(players)
            assert len(set(colours) & set(range(6))) == count
            assert colours_of([*players[1:], None, players[0]]) == (*colours[1:], 0, colours[0])


async def test_the_game_can_be_changed_first_and_esc_goes_back_to_the_result():
    app, place = at_home(setup_of(Ann=81, Bob=1), clock=45)
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("4", "5", "e")
        await until(pilot, "Rematch: game 2")
        await pilot.press("escape")
        await click_on(pilot, "Change the game")
        await until(pilot, "45 seconds")
        await pilot.press("right", "enter")
        await until(pilot, "Game 2: Bob 0, Ann 1")
        header = app.screen.place.view().recording.header
        assert (header.setup.rules.move, header.clock, header.dice) == ("either", 45, "manual")
        assert header.series.id == place.view().recording.header.id
        assert sum(isinstance(screen, GameScreen) for screen in app.screen_stack) == 1


async def test_the_clock_counts_down_and_warns():
    app, place = at_home(setup_of(Ann=1, Bob=1), clock=400)
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, " 6:")
        wait_out(place, 301)
        await until(pilot, "!1:")
        shown = screen_text(app)
        await until(pilot, lambda: screen_text(app) != shown)


async def test_with_no_clock_there_is_no_timer():
    app, _ = at_home(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Ann, roll")
        assert app.screen._timer is None


@pytest.mark.parametrize(
    ("left", "face", "wait"),
    [
        (26.5, "0:27", 0.5),
        (540, "9:00", 1),
        (630, "11m", 30),
        (9000, "3h", 1800),
        (259_000, "3d", 86_200),
    ],
)
def test_a_long_clock_seldom_wakes_its_screen(left, face, wait):
    assert (clock_face(left), next_change(left)) == (face, wait)


async def test_a_key_just_too_late_answers_nothing_and_a_half_typed_throw_is_dropped(monkeypatch):
    monkeypatch.setattr("fool_tui.table.views._TOO_LATE", 1000)
    app, place = at_home(setup_of(Ann=1, Bob=1), clock=400)
    async with app.run_test(size=TMUX, notifications=True) as pilot:
        await pilot.press("6")
        place.table.log.answer((1, 1), timed_out=True)
        await until(pilot, "Bob, roll")
        await pilot.press("6", "6")
        await until(pilot, "that key did nothing")
        monkeypatch.setattr("fool_tui.table.views._TOO_LATE", 0)
        await pilot.press("2", "2")
        assert place.view().history.events == [Throw(0, (1, 1)), Throw(1, (2, 2))]


async def test_any_key_takes_the_seat_back_from_a_stand_in_and_does_nothing_else(server):
    ann, bob, cy = await server.open("Ann", "Bob", "Cy")
    await cy.close()
    await ann.do(c.HandOver(name_at(ann, 2)))
    await bob.do(c.HandOver(name_at(bob, 2)))
    await waiting.until(lambda: ann.view().recording.standing_in)
    app = app_at(await server.come_back(cy))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "A bot is playing for you.")
        await pilot.press("l")
        await until(pilot, lambda: not ann.view().recording.standing_in)
        assert isinstance(app.screen, GameScreen)


async def test_at_one_keyboard_a_bot_stands_in_for_the_one_who_is_named():
    app, place = at_home(setup_of(Ann=1, Bob=1, Cy=1))
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("b", "3")
        await until(pilot, "Let a bot play for Cy?")
        await pilot.press("y")
        await until(pilot, "A bot is playing for Cy.")
        await pilot.press("1", "1")
        assert place.seats == {0, 1}
        await pilot.press("k")
        assert place.seats == {0, 1, 2}


async def test_the_others_go_on_past_a_staller_only_after_a_minute(shared):
    ann, bob = await shared.open("Ann", "Bob")
    app = app_at(bob)
    async with app.run_test(size=TMUX, notifications=True) as pilot:
        await until(pilot, "Waiting for Ann")
        assert "Go on without them" not in screen_text(app)
        await pilot.press("n")
        await until(pilot, "Ann has 1 minute to answer; try again in")
        wait_out(ann, 61)
        wait_out(bob, 59.9)
        await click_on(pilot, "Go on without them")
        await until(pilot, lambda: "The others want to go on" in notices(ann))
        app.clear_notifications()
        await until(pilot, "!0:")


async def test_resigning_asks_first_and_the_last_player_may_take_the_win():
    app, place = at_home(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("x", "2")
        await until(pilot, "A bot takes Bob's seat for good")
        await pilot.press("enter")
        assert not place.view().recording.resigned
        await pilot.press("x", "2", "y")
        await until(pilot, "Everyone else backed out")
        assert "Take the win" not in screen_text(app)
        await pilot.press("1", "1", "space")
        assert place.view().history.count == 0
        await pilot.press("p")
        await until(pilot, "Ann, roll")
        await click_on(pilot, "End the game")
        await until(pilot, "Ann wins by resignation (too early to count)")
        assert (place.view().recording.outcome, place.view().recording.winner) == (
            "resignation",
            "Ann",
        )
        assert "Score: Ann 0, Bob 0" in screen_text(app)
    assert app.farewell == ""


async def test_a_resignation_after_playing_offers_a_win():
    app, _ = at_home(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("1", "1", "x", "1", "y")
        await click_on(pilot, "Take the win")
        await until(pilot, "Score: Ann 0, Bob 1")


async def test_a_game_that_everyone_resigns_from_is_over():
    app, _ = at_home(setup_of(Ann=1, Bob=1))
    async with app.run_test(size=TMUX) as pilot:
        await pilot.press("x", "1", "y", "x", "y")
        await until(pilot, "Abandoned")
        await pilot.press("m")
        await until(pilot, "New game")
        assert "Continue" not in screen_text(app)


async def test_a_bots_win_in_a_persons_seat_is_not_theirs():
    app, place = at_home(setup_of(Ann=81, Bob=1, Cy=1))
    place.table.log.change_seat(0, "stand_in")
    place.table.log.answer((4, 5))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "A bot wins in Ann's seat")
        assert "Score: Ann 0, Bob 0, Cy 0" in screen_text(app)


@pytest.mark.parametrize(
    ("take_backs", "told"),
    [(True, "Took back Ann's throw of 1+1."), (False, "This table has turned take-backs off")],
)
async def test_a_take_back_says_what_it_undid_or_why_it_cant(take_backs, told):
    app, place = at_home(setup_of(Ann=1, Bob=1), take_backs=take_backs)
    async with app.run_test(size=TMUX, notifications=True) as pilot:
        await pilot.press("1", "1", "u")
        await until(pilot, told)
        assert place.view().history.count == (not take_backs)


async def test_friends_who_ask_for_a_rematch_together_never_see_the_room(shared, monkeypatch):
    monkeypatch.setattr(commands, "GATHERING", waiting.PATIENCE)
    ann, bob = await shared.open("Ann", "Bob", board="quick")
    await play([ann, bob])
    app = app_at(ann)
    async with app.run_test(size=TMUX) as pilot:
        await click_on(pilot, "Rematch")
        await until(pilot, "Waiting for Bob…")
        assert app.screen.place is ann
        following = await bob.do(c.Rematch())
        await until(pilot, "Game 2: Bob")
        shared.keep([await waiting.until(lambda: game_of(following))])


async def test_asking_for_a_rematch_again_opens_the_room_at_once(server, monkeypatch):
    monkeypatch.setattr(commands, "GATHERING", 10 * waiting.PATIENCE)
    ann, bob = await server.open("Ann", "Bob", board="quick")
    await play([ann, bob])
    app = app_at(ann)
    async with app.run_test(size=TMUX) as pilot:
        await click_on(pilot, "Rematch")
        await until(pilot, "Waiting for Bob…")
        await pilot.press("r")
        await until(pilot, "Waiting room")


async def test_a_network_rematch_keeps_the_chat_and_begins_when_all_have_come(shared):
    ann, bob = await shared.open("Ann", "Bob", board="quick")
    await play([ann, bob])
    await bob.do(c.Say("good game"))
    await waiting.until(lambda: ann.chat)
    app = app_at(ann)
    async with app.run_test(size=TMUX) as pilot:
        await click_on(pilot, "Rematch")
        await until(pilot, "Waiting for Bob.")
        assert "Bob: good game" in screen_text(app)
        await pilot.press(*"be ")
        following = await bob.do(c.Rematch())
        await until(pilot, "Game 2: Bob")
        await pilot.press(*"quick", "enter")  # a line that the game cut in on is not taken for keys
        await until(pilot, "Ann: be quick")
        game = await waiting.until(lambda: game_of(following))
        await answer(started(*shared.keep([game])))
        await until(pilot, lambda: app.screen.place.view().history.count == 1)


@pytest.mark.parametrize("size", [TMUX, TINY], ids=["tmux", "tiny"])
async def test_a_lan_game_ends_a_key_away_from_what_is_proven(monkeypatch, size):
    venue = Peers(monkeypatch)
    try:
        ann, bob = await venue.open("Ann", "Bob", board="quick")
        await play([ann, bob])
        app, proof = app_at(ann), proof_of(bob.view().recording)
        async with app.run_test(size=size) as pilot:
            await click_on(pilot, "Chart")
            await until(pilot, proof.last_hash[:16])
            assert proof.game_id in screen_text(app)
            assert "verified" in screen_text(app)
    finally:
        await venue.close()


async def test_at_a_shared_keyboard_resigning_asks_who():
    app, table = game_app(setup_of(Ann=1, Bob=1, Cat=1))
    async with app.run_test(size=TMUX) as pilot:
        for shown, key in (("Ann, roll", "x"), ("Who resigns?", "2"), ("takes Bob's seat", "y")):
            await until(pilot, shown)
            await pilot.press(key)
        await until(pilot, lambda: table.view().recording.resigned == {1})
