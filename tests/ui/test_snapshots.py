"""Each screen at a usual and a large size, and the main ones at smaller sizes.

Each waits for its words before it is compared.
"""

from dataclasses import replace

import pytest

from engine import Player, Setup
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Series
from fool_tui.storage.titles import find_game
from fool_tui.table.home import begin
from fool_tui.table.roster import Roster
from fool_tui.ui.app import screen_for
from fool_tui.ui.replay.library import LibraryScreen
from fool_tui.ui.replay.screen import ReplayScreen
from tests.support.app import LARGE, SLIM, SMALL, TINY, TMUX, app_with, game_app, until
from tests.support.games import setup_of
from tests.support.places import BareRoom

SIZES = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])


def game(**starts):
    return lambda **options: game_app(setup_of(**starts), dice="manual", **options)[0]


def replay():
    return app_with(lambda: ReplayScreen(read_game(find_game("full-table")), at=90))


REMATCH = replace(
    Roster.of(setup_of(rules={"move": "either"}, Ann=7, Bob=9)),
    dice="manual",
    clock=3 * 86_400,  # long enough to read the same on any machine
    series=Series("0" * 16, 3, {"Ann": 2}),
)


def rematch():
    return app_with(lambda: screen_for(begin(REMATCH.header())))


def room():
    about = [("Address", "192.0.2.1:7766"), ("Code", "moon-tower-tiger")]
    ann = BareRoom(REMATCH.awaiting_people(), about=about).come("Ann")
    return app_with(lambda: screen_for(ann))


SCREENS = {
    "menu": (app_with, "", "New game"),
    "new game": (app_with, "n", "Start the journey"),
    "settings": (app_with, "o", "Glyphs"),
    "rules": (app_with, "r", "In a minute"),
    "library": (lambda: app_with(LibraryScreen), "", "Iris wins"),
    "card": (game(Ann=60, Bob=30), "22", "Fall 5 tiles back."),
    "choice": (game(Ann=1, Bob=30, Cy=60, Di=1, Ed=1, Flo=1), "34", "swap tiles with whom?"),
    "duel": (game(Ann=1, Bob=7), "335", "beat Ann's 5"),
    "help": (game(Ann=1, Bob=1), "?", "The keys"),
    "palette": (game(Ann=1, Bob=1), ":", "Show or hide"),
    "save": (game(Ann=1, Bob=1), "s", "A name for the library"),
    "victory": (game(Ann=1, Bob=81), "344645", "Magician swapped Ann"),
    "free will": (rematch, "26", "duel with Bob"),
    "ending": (game(Ann=68, Bob=83), "34", "Still outward"),
    "room": (room, "", "Waiting for Bob"),
    "replay": (replay, "", "Step 90/"),
    "log": (replay, "l", " 50 "),
}


def reaching(keys, words):
    async def run(pilot):
        await pilot.press(*keys)
        await until(pilot, words)
        if isinstance(pilot.app.screen, ReplayScreen):  # its lesson and marks come from threads
            viewer = pilot.app.screen
            await until(pilot, lambda: viewer._card.lesson and viewer._reviewer.review)

    return run


@SIZES
@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, name, size):
    make, keys, words = SCREENS[name]
    assert snap_compare(make(), terminal_size=size, run_before=reaching(keys, words))


@pytest.mark.parametrize("size", [TMUX, SLIM, TINY], ids=["80x23", "50x30", "40x20"])
@pytest.mark.parametrize(
    "name", ["new game", "room", "free will", "ending", "victory", "replay", "library"]
)
def test_small_terminal(snap_compare, name, size):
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
