"""The menu's LAN screens, with the other players on loopback."""

import socket

import pytest

from fool_tui.lan.net import discovery
from fool_tui.table import commands as c
from fool_tui.ui.game.screen import GameScreen
from fool_tui.ui.menu.screen import MenuScreen
from fool_tui.ui.room.lan import FriendsScreen
from fool_tui.ui.room.screen import RoomScreen
from tests.support.app import SMALL, app_with, screen_text, until
from tests.support.lan_programs import CODE
from tests.support.lan_tables import ANY_PORT, address_of, answer, heard
from tests.support.terminal import FOOL, Terminal


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(discovery, "own_addresses", list)


def fill(app, **values):
    for name, value in values.items():
        app.screen.query_one(f"#{name}").value = value


async def test_host_esc_and_host_again_on_the_same_port_ten_times(lan):
    app, address = app_with(), ANY_PORT
    async with app.run_test(size=SMALL) as pilot:
        for _ in range(10):
            await until(pilot, lambda: isinstance(app.screen, MenuScreen))
            await pilot.press("l")
            await until(pilot, lambda: isinstance(app.screen, FriendsScreen))
            await pilot.press("h")
            await until(pilot, "Listen on")
            fill(app, listen=str(address), code=CODE)
            await pilot.press("enter")
            await until(pilot, "Waiting room")
            assert address in (ANY_PORT, address_of(app.screen.place))
            address = address_of(app.screen.place)
            guest = await lan.join(address)
            await pilot.press("escape", "y")
            await until(pilot, lambda guest=guest: "has closed" in str(guest.updates))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)


async def test_join_by_address_play_leave_and_continue_from_the_menu(lan):
    host, app = await lan.host("[red]x"), app_with()
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("l")
        await until(pilot, lambda: isinstance(app.screen, FriendsScreen))
        await pilot.press("j")
        await until(pilot, "Discovery is off")
        await pilot.press("enter")
        await until(pilot, "Pick a game, or type the address")
        fill(app, address=str(address_of(host)), code="wrong", name="[/")
        await pilot.press("enter")
        await until(pilot, "not this game's code")
        fill(app, code=CODE)
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(app.screen, RoomScreen))
        await host.do(c.Start())
        ann = heard(host.game)
        ann.start()
        await ann.do(c.Say("[b"))
        await until(pilot, "[red]x: [b")
        await answer(ann)
        await until(pilot, lambda: app.screen.place.view().history.count == 1)
        await pilot.press("l")  # after some throws, the few lines under the board don't hold it
        await until(pilot, "[red]x rolls")
        await pilot.press("escape")

        app.leave()
        await until(pilot, lambda: ann.view().absent and "Continue" in screen_text(app))
        await pilot.press("c")
        await until(pilot, lambda: isinstance(app.screen, GameScreen) and not ann.view().absent)
        assert app.screen.place.seats == {1}
        await pilot.press("a")
        await until(pilot, CODE)


@pytest.mark.parametrize(
    ("keys", "shown"), [(["n"], "Seat 2"), (["f"], "fool serve"), (["down", "enter"], "Seat 2")]
)
async def test_the_ways_to_play_are_offered_by_where_the_friends_are(keys, shown):
    async with app_with(FriendsScreen).run_test(size=(80, 23)) as pilot:
        await until(pilot, "Far away")
        await pilot.press(*keys)
        await until(pilot, shown)


async def test_a_spectator_goes_straight_to_a_game_under_way(lan):
    _, bob = await lan.table("Ann", "Bob")
    app = app_with(FriendsScreen)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("w")
        await until(pilot, "Join a game")
        fill(app, address=str(address_of(bob)), code=CODE)
        await pilot.press("enter")
        await until(pilot, "You are watching")


async def test_a_latecomer_who_came_to_play_is_told_why_they_watch(lan):
    _, bob = await lan.table("Ann", "Bob")
    app = app_with(FriendsScreen)
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("j")
        await until(pilot, "Join a game")
        fill(app, address=str(address_of(bob)), code=CODE, name="Cy")
        await pilot.press("enter")
        await until(pilot, "full or has begun, so Join will let you watch")
        await pilot.press("enter")
        await until(pilot, "You are watching")


async def test_a_waiting_room_with_a_guest_in_it_writes_nothing(programs):
    with Terminal([*FOOL, "host", "--seats", 3, "--listen", ANY_PORT, "--code", CODE]) as ann:
        ann.wait_for("127.0.0.1:")
        await programs.join("Bob", next(word for word in ann.text.split() if "127." in word))
        ann.wait_for("Bob has joined")
        ann.settle(3.5)  # fails unless it stays silent for three beats
