"""The waiting room, as its opener, a guest and a watcher see it."""

from dataclasses import replace

import pytest

from fool_tui.storage.records import Series
from fool_tui.storage.settings import Settings
from fool_tui.table import commands as c
from fool_tui.table.roster import Roster
from fool_tui.ui.room.lan import HostScreen
from fool_tui.ui.room.screen import RoomScreen
from tests.support.app import SLIM, TINY, TMUX, app_with, click_on, screen_text, until
from tests.support.games import setup_of
from tests.support.places import BareRoom


def room_of(seats):
    return BareRoom(Roster((None,) * seats))


def app_in(member):
    return app_with(lambda: RoomScreen(member))


@pytest.mark.parametrize("focus", ["#say", "#seat-2 Picker"])
async def test_a_chat_line_never_starts_the_game_as_the_last_seat_fills(focus):
    room = room_of(2)
    app = app_in(room.come("Ann"))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Wait for a friend")
        app.screen.set_focus(app.screen.query(focus).first())
        room.come("Bob")
        await until(pilot, "The seats are full")
        await pilot.press(*"hi", "enter")
        await until(pilot, "Ann: hi")
        assert not room.beginning


async def test_esc_asks_before_it_leaves_other_people():
    room = room_of(2)
    app = app_in(ann := room.come("Ann"))
    async with app.run_test(size=TMUX) as pilot:
        room.come("Bob")
        await pilot.press("escape")
        await until(pilot, "Bob came to play with you")
        await pilot.press("escape")
        await until(pilot, lambda: isinstance(app.screen, RoomScreen))
        assert ann in room.members
        await pilot.press("escape", "y")
        await until(pilot, lambda: ann not in room.members)


async def test_arrivals_and_renames_are_announced_and_my_name_is_remembered():
    room = room_of(3)
    app = app_in(room.come("Ann"))
    async with app.run_test(size=TMUX) as pilot:
        bob = room.come("Bob")
        await until(pilot, "Bob has joined.")
        await bob.do(c.Rename("Robert", ""))
        await until(pilot, "Bob is now called Robert.")
        await click_on(pilot, "Ann", line="Seat 1")
        await pilot.press("end", "e", "enter")
        await until(pilot, lambda: Settings.load().name == "Anne")
    app = app_with(HostScreen)
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Anne")


async def test_a_watcher_is_told_why_and_sits_down_when_a_seat_opens():
    room = room_of(2)
    _, bob = room.come("Ann"), room.come("Bob")
    app = app_in(cy := room.come("Cy", sit=False))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "You are watching: every seat is taken.")
        assert "Sit down" not in screen_text(app)
        bob.leave()
        await click_on(pilot, "Sit down")
        await until(pilot, lambda: cy.view().seat == 1)
        await pilot.press(*"hi", "enter")
        await until(pilot, "Cy: hi")


async def test_the_opener_frees_a_kept_seat_and_sets_a_clock():
    roster = replace(Roster.of(setup_of(Ann=1, Bob=1)), series=Series("a" * 16, 2, {"Bob": 1}))
    room = BareRoom(roster.awaiting_people())
    app = app_in(room.come("Ann"))
    async with app.run_test(size=TMUX) as pilot:
        await until(pilot, "Bob isn't here yet")
        assert "Score Ann 0, Bob 1" in screen_text(app)
        await click_on(pilot, "kept")
        await until(pilot, lambda: not room.roster.awaited)
        assert room.roster.players[1] is None
        await click_on(pilot, "House rules")
        await click_on(pilot, "off", line="Clock")
        await until(pilot, "After 15 seconds, a bot makes that one answer.")
        assert room.roster.clock == 15


@pytest.mark.parametrize("size", [TMUX, SLIM, TINY], ids=["tmux", "slim", "tiny"])
async def test_the_address_the_choice_of_game_and_the_chat_are_all_in_view(size):
    about = [("Address", "192.0.2.1:7766"), ("or", "192.0.2.2:7766"), ("Code", "a-b-c")]
    ann = BareRoom(Roster(), about=about).come("Ann")
    app = app_in(ann)
    async with app.run_test(size=size) as pilot:
        await pilot.press(*"hi", "enter")
        await until(pilot, "Ann: hi")
        assert all(each in screen_text(app) for each in ("192.0.2.1", "Free will", "Start now"))
