"""Thousands of seeded keys, clicks and resizes, from every screen, never crash or spoil a file."""

import asyncio
import os
from random import Random

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from fool_tui.storage.recording import read_game
from fool_tui.storage.saves import saved_games
from fool_tui.ui.app import FoolApp
from fool_tui.ui.screens.menu import ENTRIES, MenuScreen
from tests.support.app import SMALL, app_with, game_app, screen_text, until
from tests.support.games import setup_of

INPUTS = int(os.environ.get("FOOL_RANDOM_INPUTS", "400"))
NAMED = "enter escape tab shift+tab up down left right home end pageup pagedown backspace delete"
KEYS = [
    *NAMED.split(),
    "ctrl+p",
    "shift+left",
    *"abcdefghijklmnoprstuvwxyzADSTX0123456789[]?:+-é龍",
]
KEYS += [" "] * 12 + ["1", "2", "enter"] * 3
SIZES = [SMALL, SMALL, (81, 25), (100, 36), (120, 40), (200, 60), (79, 24), (20, 5), (1, 1)]
# The LAN screens are kept out here, since from them a key can announce a game to the network.
STARTS = [key for key, *_, action in ENTRIES if "lan" not in action and key not in "cq"]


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


@pytest.mark.parametrize("start", [*STARTS, "computer", "manual", "ending"])
async def test_random_input(start, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(FoolApp, "action_quit", lambda app: None)
    monkeypatch.setattr(MenuScreen, "check_action", lambda _, __, given: "lan" not in str(given))
    rng = Random(f"{start} {os.environ.get('FOOL_RANDOM_SEED', '')}")
    if start in STARTS:
        app = app_with(speed="fast")
    else:
        tile = 78 if start == "ending" else 1
        setup = setup_of(**{"[/": tile, "李小龍": tile, "x" * 40: tile})
        app, _ = game_app(setup, dice="manual" if start == "manual" else "computer", speed="fast")
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press(start if start in STARTS else "1")
        for _ in range(INPUTS):
            post_random_input(app, rng)
            # Mostly in bursts, so that input also arrives while screens open and close.
            await (pilot.pause(0) if rng.random() < 0.4 else asyncio.sleep(0))
        await pilot.resize_terminal(*SMALL)
        await until(pilot, lambda: screen_text(app).strip())
        assert len(app.screen_stack) > 1
    assert app.return_code in (None, 0)
    assert [read_game(path).problem for path in saved_games()] == [None] * len(saved_games())
