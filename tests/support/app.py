"""The app under Textual's pilot."""

from rich.cells import cell_len
from textual._context import visible_screen_stack
from textual.geometry import Offset

from fool_tui.storage.settings import Settings
from fool_tui.ui.app import FoolApp
from fool_tui.ui.game.screen import GameScreen
from tests.support import waiting
from tests.support.games import new_game

SMALL, LARGE = (80, 24), (160, 48)
TMUX, SLIM, TINY = (80, 23), (50, 30), (40, 20)


def app_with(make_screen=None, *, speed="instant", depth="true", unicode=True, **settings):
    chosen = Settings(**settings) if settings else Settings.load()
    return FoolApp(chosen, make_screen, speed=speed, depth=depth, unicode=unicode)


def game_app(setup, *, dice="computer", seed=1, path=None, **options):
    """An app on a new game, and that game's table."""
    table = new_game(setup, dice=dice, seed=seed, path=path)
    return app_with(lambda: GameScreen(table), **options), table


def screen_rows(app):
    """The segments of each line of the terminal."""
    with app._context():
        token = visible_screen_stack.set(app._background_screens)
        try:
            return [list(strip) for strip in app.screen._compositor.render_strips()]
        finally:
            visible_screen_stack.reset(token)


def screen_text(app):
    return "\n".join("".join(part.text for part in row) for row in screen_rows(app))


def tile_offset(board, tile):
    """Where the tile's face begins on the screen; it may be out of view."""
    return board.region.offset + Offset(board.grid.x(tile), board.grid.middle(tile)[1] - board._top)


async def until(pilot, wanted):
    """Wait until this text is on the screen, or this function is true."""
    await waiting.until(
        wanted if callable(wanted) else lambda: wanted in screen_text(pilot.app),
        lambda: f"{wanted!r}:\n{screen_text(pilot.app)}",
    )


async def click_on(pilot, text, line="", into=0):
    """Once it shows, click `into` cells along this text, on the last line that also has `line`."""

    def places():
        rows = enumerate(screen_text(pilot.app).splitlines())
        return [(row[: row.index(text)], y) for y, row in rows if text in row and line in row]

    await until(pilot, places)
    await pilot.pause()  # what brought the text may still move it, as a key bar's new keys do
    await until(pilot, places)
    before, y = places()[-1]
    await pilot.click(offset=(cell_len(before) + into, y))
