"""What the board shows, wherever the pawns stand and whatever room it has."""

import pytest

from engine import CLASSIC, Board, History
from engine.board import LAST_TILE
from engine.cards import ARCANA, DEATH
from fool_tui.table.pace import PACES
from fool_tui.ui.board.animation import frames
from fool_tui.ui.board.grid import Grid
from fool_tui.ui.board.overlay import Overlay
from fool_tui.ui.board.road import road_for
from fool_tui.ui.board.scene import OptionTile, Scene
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS
from fool_tui.ui.theme.look import look_for
from fool_tui.words.pictures import INKS, pixels
from fool_tui.words.tiles import short_name
from tests.support.app import SMALL, TINY, game_app, screen_text, until
from tests.support.games import played, setup_of

LOOK = look_for("dark", "true", True)
# The room that the board has in terminals from 40x20 to 250x70.
ROOMS = [
    (40, 11),
    (45, 22),
    (50, 24),
    (56, 16),
    (74, 24),
    (89, 32),
    (112, 32),
    (162, 48),
    (212, 56),
]
SIX = History(setup_of(Ann=1, Bob=1, Cy=1, Di=1, Ed=1, Flo=1)).state
GLYPHS = [PAWN_GLYPHS[player.pawn] for player in SIX.setup.players]
MOMENTS = {
    "Death": ({"Ann": 42, "Bob": 5}, "†"),
    "the Tower": ({"Ann": 57, "Bob": 5}, "█"),
    "a swap": ({"Ann": 1, "Bob": 60}, "✦"),
    "a duel": ({"Ann": 20, "Bob": 27}, "×"),
}


def lines_of(canvas):
    return ["".join(part.text for part in row) for row in canvas.rows()]


def drawn(grid, scene, offers=(), notes=None):
    overlay = Overlay(road_for(CLASSIC, LOOK, grid), LOOK, grid)
    overlay.notes(notes or {})
    overlay.game(scene, offers)
    return lines_of(overlay.canvas)


def standing(*tiles):
    pawns = (pawn._replace(tile=tile) for pawn, tile in zip(SIX.pawns, tiles, strict=False))
    return Scene(SIX._replace(pawns=tuple(pawns)))


def names_in(lines, grid):
    """Where each card's name begins, on its own line."""
    names = {card: "DEATH" if card == DEATH else short_name(card) for card in ARCANA}
    return {
        card: (lines[grid.name_line(card.tile)].index(name), name) for card, name in names.items()
    }


def test_at_every_width_each_name_is_over_its_own_tile():
    rooms = [(width, 16) for width in range(40, 100)] + [(w, 32) for w in range(89, 180, 11)]
    for grid in {Grid.within(*room) for room in rooms}:
        for card, (x, name) in names_in(
            lines_of(road_for(CLASSIC, LOOK, grid).canvas), grid
        ).items():
            left = grid.x(card.tile)
            assert min(x + len(name), left + grid.face) - max(x, left) >= 3, (grid, name)


@pytest.mark.parametrize("room", ROOMS, ids=str)
def test_no_crowd_on_any_tile_moves_a_name_or_loses_a_pawn(room):
    grid = Grid.within(*room)
    names = names_in(drawn(grid, standing()), grid)
    for tile in range(1, LAST_TILE + 1):
        beside = tile + 1 if tile < LAST_TILE else tile - 1
        for crowd in range(1, 7):
            scene = standing(*[tile] * crowd, *[beside] * (6 - crowd))
            lines = drawn(grid, scene, notes={beside: ("17%", "dim"), tile: ("100%", "dim")})
            assert names_in(lines, grid) == names
            assert ["".join(lines).count(glyph) for glyph in GLYPHS] == [1] * 6
            x, y = grid.stand(tile)
            assert grid.tile_at(x, y) == tile
            near = lines[y][max(grid.x(tile) - 1, 0) : grid.x(tile) + grid.face + 1]
            assert all(glyph in near for glyph in GLYPHS[:crowd])


@pytest.mark.parametrize("room", ROOMS, ids=str)
def test_every_rival_in_a_crowd_has_its_digit(room):
    grid = Grid.within(*room)
    names = names_in(drawn(grid, standing()), grid)
    for tile in range(1, LAST_TILE + 1):
        offers = [OptionTile(seat, tile, seat) for seat in range(1, 6)]
        lines = drawn(grid, standing(*[tile] * 6), offers)
        x, y = grid.stand(tile)
        assert names_in(lines, grid) == names
        near = lines[y][max(x - grid.face // 2 - 2, 0) : x + grid.face // 2 + 3]
        assert all(sign in near for sign in (*"12345", GLYPHS[0]))


@pytest.mark.parametrize("room", ROOMS, ids=str)
@pytest.mark.parametrize("name", MOMENTS)
def test_a_moment_has_its_own_short_animation_which_hides_no_name(name, room):
    (starts, sign), grid = MOMENTS[name], Grid.within(*room)
    names = names_in(drawn(grid, standing()), grid)
    history = played(setup_of(**starts), "3 4")
    shown = [frame for frame in frames(history, 1, PACES["normal"]) if frame[0].sparks]
    pictures = [drawn(grid, scene) for scene, _ in shown]
    assert len({str(lines) for lines in pictures}) >= 6
    assert sum(seconds for _, seconds in shown) < 2
    still = "".join(drawn(grid, standing())).count(sign)
    assert any("".join(lines).count(sign) > still for lines in pictures)
    assert all(names_in(lines, grid) == names for lines in pictures)


@pytest.mark.parametrize("name", MOMENTS)
async def test_any_key_skips_a_moment(name):
    app, place = game_app(setup_of(**MOMENTS[name][0]), dice="manual", speed="slow")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press("3", "4")
        await until(pilot, lambda: app.screen.view.scene.sparks)
        assert place.view().history.count == 1  # the game is ahead of the show
        await pilot.press("z")
        assert app.screen.view.scene.state is place.view().history.state


def test_a_long_footstep_fits_on_the_smallest_tile():
    board = Board("Long", footsteps={10: 10, 11: 11, 12: 12})
    text = "\n".join(lines_of(road_for(board, LOOK, Grid.within(56, 16)).canvas))
    assert all(steps in text for steps in ("+10", "+11", "+12"))


def test_each_card_has_its_own_icon():
    icons = [pixels(card, small=True) for card in ARCANA]
    assert len({str(icon) for icon in icons}) == 22
    assert all([len(row) for row in icon] == [9] * 6 for icon in icons)
    assert set("".join(row for icon in icons for row in icon)) <= {".", *INKS}


@pytest.mark.parametrize("reach", [{}, {"reach": True}], ids=["by default", "turned on"])
async def test_the_prompt_has_the_percentages_and_the_board_only_when_asked(reach):
    app, _ = game_app(setup_of(Ann=42, Bob=1), **reach)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Death 17%")
        board = "".join(line[:56] for line in screen_text(app).splitlines()[:16])
        assert board.count("%") == (11 if reach else 0)


@pytest.mark.parametrize("size", [(45, 30), TINY], ids=str)
async def test_a_narrow_screen_shows_the_card_that_acts_and_then_the_log_again(size):
    app, _ = game_app(setup_of(Ann=57, Bob=1), dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press("3", "4")
        await until(pilot, "XVI The Tower for Ann")
        assert "Fall 5 tiles back." in screen_text(app)
        await pilot.press("3", "5")
        await until(pilot, "2 Bob rolls 3+5")
        assert "Fall 5 tiles back." not in screen_text(app)


async def test_a_large_board_keeps_its_pictures_and_its_shape_under_a_long_prompt():
    app, _ = game_app(SIX.setup, dice="manual")
    async with app.run_test(size=(150, 45)) as pilot:
        await until(pilot, "Ann, roll")
        view = app.screen.view
        grid = view.board.grid
        assert grid.pictured
        assert view.story.size.height <= 45 // 6
        await pilot.press("3", "4")
        await until(pilot, "Flo: you to 1")
        assert view.board.grid == grid


async def test_a_plain_move_is_one_line_of_the_log():
    app, _ = game_app(setup_of(Ann=1, Bob=21, rules={"move": "either"}), dice="manual")
    async with app.run_test(size=(100, 36)) as pilot:
        await pilot.press("2", "6")
        await until(pilot, "1 Ann rolls 2+6 = 8.")
        await pilot.press("1", "3", "4", "3")
        await until(pilot, "2 Bob rolls 3+4 and walks to 28.")
        assert "1 Ann rolls 2+6 and takes 2, to 3." in screen_text(app)
        assert len(app.screen.view.story.in_view) == 2


@pytest.mark.parametrize(("size", "shown"), [(SMALL, True), ((150, 45), True), (TINY, False)])
async def test_a_card_shows_its_meaning_where_there_is_room(size, shown):
    app, _ = game_app(setup_of(Ann=42, Bob=1), dice="manual")
    async with app.run_test(size=size) as pilot:
        await pilot.press("3", "4")
        await until(pilot, "Start over from")
        assert ("One thing ends" in screen_text(app)) == shown
