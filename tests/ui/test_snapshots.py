"""Each screen at 80x23 and at a large size. Each waits for its words before it is compared."""

import pytest

from engine import Player, Setup
from fool_tui.storage.library import find_game
from fool_tui.storage.recording import read_game
from fool_tui.ui.replay.library import LibraryScreen
from fool_tui.ui.replay.screen import ReplayScreen
from tests.support.app import LARGE, SMALL, app_with, game_app, until
from tests.support.games import setup_of

SIZES = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


def game(**starts):
    return lambda **options: game_app(setup_of(**starts), dice="manual", **options)[0]


def replay():
    return app_with(lambda: ReplayScreen(read_game(find_game("full-table")), at=90))


SCREENS = {
    "menu": (app_with, "", "New game"),
    "new game": (app_with, "n", "Start the journey"),
    "settings": (app_with, "o", "Glyphs"),
    "rules": (app_with, "r", "In a minute"),
    "library": (lambda: app_with(LibraryScreen), "", "short-and-sharp"),
    "card": (game(Ann=60, Bob=30), "22", "Fall 5 tiles back."),
    "choice": (game(Ann=1, Bob=30, Cy=60, Di=1, Ed=1, Flo=1), "34", "swap tiles with whom?"),
    "duel": (game(Ann=1, Bob=7), "335", "beat Ann's 5"),
    "help": (game(Ann=1, Bob=1), "?", "The keys"),
    "palette": (game(Ann=1, Bob=1), ":", "Show or hide"),
    "save": (game(Ann=1, Bob=1), "s", "A name for the library"),
    "victory": (game(Ann=81, Bob=30, Cy=55), "45", "Rematch"),
    "replay": (replay, "", "Event 90/"),
    "log": (replay, "l", "Turn 50"),
}


def reaching(keys, words):
    async def run(pilot):
        await pilot.press(*keys)
        await until(pilot, words)

    return run


@SIZES
@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, name, size):
    make, keys, words = SCREENS[name]
    assert snap_compare(make(), terminal_size=size, run_before=reaching(keys, words))


@pytest.mark.parametrize(
    "look",
    [
        {"theme": "light"},
        {"theme": "contrast"},
        {"depth": "16"},
        {"depth": "none"},
        {"unicode": False},
    ],
    ids=["light", "contrast", "16", "no-colour", "ascii"],
)
def test_look(snap_compare, look):
    app, _ = game_app(Setup([Player("Ann", start=38), Player("Page", bot="casual")]), **look)
    assert snap_compare(app, terminal_size=SMALL, run_before=reaching("", "Ann, roll"))


def test_too_small(snap_compare):
    assert snap_compare(app_with(), terminal_size=(40, 10), run_before=reaching("", "Needs 40x20"))
