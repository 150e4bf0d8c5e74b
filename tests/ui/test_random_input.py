"""Thousands of seeded keys, clicks and resizes, from every screen, never crash or spoil a file."""

import asyncio
import os
import socket
from random import Random
from unittest import mock

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from fool_tui.lan.net import discovery, port
from fool_tui.library.index import saved_games
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.app import GuestApp, Terminal
from fool_tui.storage.recording import read_game
from fool_tui.table.pace import PACES
from fool_tui.ui.app import BaseApp
from fool_tui.ui.menu.screen import ENTRIES
from tests.support.app import SMALL, app_with, game_app, screen_text, until
from tests.support.games import setup_of

INPUTS = int(os.environ.get("FOOL_RANDOM_INPUTS", "300"))
NAMED = "enter escape tab shift+tab up down left right home end pageup pagedown backspace delete"
KEYS = [
    *NAMED.split(),
    "ctrl+p",
    "shift+left",
    *"abcdefghijklmnoprstuvwxyzADSTX0123456789[]?:+-é龍",
]
KEYS += [" "] * 12 + ["1", "2", "enter"] * 3
SIZES = [
    SMALL,
    SMALL,
    (81, 25),
    (100, 36),
    (120, 40),
    (200, 60),
    (79, 24),
    (26, 30),
    (20, 5),
    (1, 1),
]
STARTS = [key for key, *_ in ENTRIES if key not in "cq"]


def post_random_input(app, rng):
    kind = rng.random()
    if kind < 0.7:
        key = rng.choice(KEYS)
        name = _character_to_key(key) if len(key) == 1 else key
        app.post_message(events.Key(name, key if len(key) == 1 else None))
    elif kind < 0.98:
        x, y = rng.randrange(app.size.width), rng.randrange(app.size.height)
        y = app.size.height - 1 if rng.random() < 0.15 else y
        click = [events.MouseDown, events.MouseUp]
        for event in rng.choice([click, click, [events.MouseMove], [events.MouseScrollUp]]):
            app.post_message(event(None, x, y, 0, 0, 1, False, False, False))
    else:
        size = Size(*rng.choice(SIZES))
        app.post_message(events.Resize(size, size))


@pytest.fixture(autouse=True)
def fenced_in(monkeypatch, tmp_path):
    """Whatever is typed, nothing quits, dials out, announces, or listens beyond loopback."""

    async def refuse(*address, **options):
        raise ConnectionRefusedError

    async def bind_loopback(address, backlog):
        return [socket.create_server(("127.0.0.1", 0))]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(BaseApp, "action_quit", lambda app: None)
    monkeypatch.setattr(asyncio, "open_connection", refuse)
    monkeypatch.setattr(port, "_bind", bind_loopback)
    monkeypatch.setattr(discovery, "own_addresses", list)
    monkeypatch.setattr(discovery, "is_loopback", lambda host: True)


async def mash(app, seed, first_keys):
    rng = Random(f"{seed} {os.environ.get('FOOL_RANDOM_SEED', '')}")
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press(*first_keys)
        for _ in range(INPUTS):
            post_random_input(app, rng)
            # Mostly in bursts, so that input also arrives while screens open and close.
            await (pilot.pause(0) if rng.random() < 0.4 else asyncio.sleep(0))
        await pilot.resize_terminal(*SMALL)
        await until(pilot, lambda: screen_text(app).strip())
        assert len(app.screen_stack) > 1
    assert not app.return_code


def problems(folder=None):
    return [problem for path in saved_games(folder) if (problem := read_game(path).problem)]


@pytest.mark.parametrize("keys", [*STARTS, "l h enter", "l j"])
async def test_from_the_menu(keys):
    await mash(app_with(speed="fast"), keys, keys.split())
    assert problems() == []


@pytest.mark.parametrize(("dice", "tile"), [("computer", 1), ("manual", 1), ("computer", 78)])
async def test_from_a_game(dice, tile):
    setup = setup_of(**{"[/": tile, "李小龍": tile, "x" * 40: tile})
    app, table = game_app(setup, dice=dice, speed="fast")
    app.enter = mock.Mock(wraps=app.enter)
    await mash(app, f"{dice} {tile}", ["1"])
    assert problems() == []
    # The keys may have left the game, and gone on with it from the menu.
    entered = [table, *(call.args[0] for call in app.enter.call_args_list)]
    *_, last = (each for each in entered if getattr(each.view(), "path", None) == table.view().path)
    assert read_game(table.view().path).history.events == last.view().history.events


async def test_from_an_ssh_lobby_with_two_guests():
    folder = ServerFolder()
    lobby = Lobby(folder, Limits(), PACES["fast"])
    lobby.open()

    async def visit(name, first_keys):
        lobby.arrive(guest := Guest(name, "127.0.0.1"))
        app = GuestApp(lobby, guest, Terminal.of("xterm", {}))
        await mash(app, name, first_keys)
        await lobby.leave(guest)
        return app.failure

    failures = await asyncio.gather(visit("Ann", ["n"]), visit("[/", ["left", "left", "enter"]))
    await lobby.close()
    folder.close()
    assert failures == [None, None]
    assert problems(folder.games) == []
