"""What must hold in every theme, colour depth, size and alphabet."""

from itertools import product
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.terminal_theme import TerminalTheme

import fool_tui.ui
from engine.cards import ARCANA
from fool_tui.storage.settings import CHOICES
from fool_tui.ui.board.card import draw_card
from fool_tui.ui.board.scene import OptionTile
from fool_tui.ui.theme.glyphs import PAWN_GLYPHS, AsciiFilter
from fool_tui.ui.theme.look import look_for, palette
from fool_tui.ui.theme.pictures import PICTURE_HEIGHT, PICTURE_WIDTH, picture
from fool_tui.ui.theme.rows import width_of
from fool_tui.ui.widgets.painted import Painted
from fool_tui.words.tiles import tile_effect
from tests.support.app import SMALL, game_app, screen_rows, screen_text, until
from tests.support.games import setup_of

SIX = setup_of(Ann=1, Bob=1, Cy=1, Di=1, Ed=1, Flo=1)
XTERM = TerminalTheme(
    (0, 0, 0),
    (229, 229, 229),
    [(0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0),
     (0, 0, 238), (205, 0, 205), (0, 205, 205), (229, 229, 229)],
    [(127, 127, 127), (255, 0, 0), (0, 255, 0), (255, 255, 0),
     (92, 92, 255), (255, 0, 255), (0, 255, 255), (255, 255, 255)],
)  # fmt: skip


def contrast(style, depth):
    """The WCAG ratio, after the colours have been brought down to this depth."""

    def luminance(colour):
        shown = colour.downgrade(ColorSystem.EIGHT_BIT) if depth == "256" else colour
        red, green, blue = (
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
            for part in shown.get_truecolor(XTERM).normalized
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    dark, light = sorted(map(luminance, (style.color, style.bgcolor)))
    return light / dark


@pytest.mark.parametrize("depth", ["true", "256", "16"])
@pytest.mark.parametrize("theme", CHOICES["theme"])
def test_all_text_has_enough_contrast_on_our_own_background(theme, depth):
    look = look_for(theme, depth, True)
    least = 7 if theme == "contrast" and depth != "16" else 4.5
    ratios = {
        (role, ground): contrast(look[ground] + look[role], depth)
        for role in palette(theme, depth).keys() - {"night", "road"}
        for ground in ("page", "panel")
    }
    assert {key: round(ratio, 1) for key, ratio in ratios.items() if ratio < least} == {}


def our_glyphs():
    sources = Path(fool_tui.ui.__file__).parent.rglob("*.py")
    # Other layouts' keys are read, and never drawn.
    sources = [path for path in sources if not path.match("terminal/keys.py")]
    return {char for path in sources for char in path.read_text() if not char.isascii()}


def test_no_glyph_of_ours_is_wide_or_an_emoji():
    # The characters below U+2B56 that Unicode lets a terminal draw as emoji lie in these spans.
    emoji = [(0x203C, 0x203C), (0x2049, 0x2049), (0x2122, 0x2139), (0x2194, 0x21AA),
             (0x231A, 0x23FA), (0x25AA, 0x25AB), (0x25B6, 0x25B6), (0x25C0, 0x25C0),
             (0x25FB, 0x2604), (0x260E, 0x2721), (0x2728, 0x27BF), (0x2934, 0x10FFFF)]  # fmt: skip
    for char in our_glyphs():
        assert cell_len(char) == 1, char
        assert not any(low <= ord(char) <= high for low, high in emoji), char


def test_each_glyph_has_an_ascii_stand_in_and_pawns_stay_distinct():
    def plain(text):
        segment = look_for("dark", "true", False).span(text)
        return AsciiFilter(ascii_only=False).apply([segment], None)[0].text

    assert [char for char in our_glyphs() if not plain(char).isascii()] == []
    assert len(set(plain("".join(PAWN_GLYPHS.values())))) == len(PAWN_GLYPHS)


def test_each_card_has_its_own_picture_and_its_whole_text_at_the_smallest_size():
    look = look_for("dark", "true", True)
    pictures = [picture(card, look) for card in ARCANA]
    assert len({str(rows) for rows in pictures}) == 22
    for card, rows in zip(ARCANA, pictures, strict=True):
        assert [width_of(row) for row in rows] == [PICTURE_WIDTH] * PICTURE_HEIGHT
        effect = tile_effect(SIX.board, SIX.rules, card.tile)
        drawn = draw_card(look, card, card.name, effect, [], "road", 24, 11)
        text = "".join(part.text for row in drawn for part in row)
        assert card.name in text
        assert "…" not in text
        assert len(drawn) <= 11


@pytest.mark.parametrize("unicode", [True, False])
@pytest.mark.parametrize("depth", ["256", "16", "none"])
async def test_six_pawns_and_every_kind_of_tile_differ_in_their_characters(depth, unicode):
    app, _ = game_app(SIX, depth=depth, unicode=unicode)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Ann, roll")
        text = screen_text(app)
        assert len(set(text.splitlines()[15][0:6])) == 6
        marks = "29✦ 64! 43? †49† +4 →→ !← 85═" if unicode else "29* 64! 43? +49+ +4 >> !< 85="
        assert all(mark in text for mark in (*marks.split(), "86 first, then 82", "DEATH"))
        assert unicode or text.isascii()
        grounds = {part.style.bgcolor for row in screen_rows(app) for part in row if part.style}
        # Never the terminal's own background, unless colour is off; and then nothing else.
        assert {not colour or colour.is_default for colour in grounds} == {depth == "none"}


@pytest.mark.parametrize("size", [(120, 40), (200, 60)])
async def test_the_board_uses_a_large_terminal(size):
    app, _ = game_app(SIX)
    async with app.run_test(size=size) as pilot:
        await until(pilot, "Ann, roll")
        lines = screen_text(app).splitlines()
        last = max(y for y, line in enumerate(lines) if "Start" in line)
        assert last >= size[1] * 0.55
        assert max(line.find("11 +4") for line in lines) >= size[0] * 0.65


async def test_awkward_names_stay_text_and_keep_the_borders_in_line():
    names = ["[/", "[b", "[0]", "[red]x", "李小龍", "Z̷a̴l̶go{0}"]
    setup = setup_of(**dict.fromkeys(names, 1))
    app, _ = game_app(setup, dice="manual")
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.press("3", "4")
        await until(pilot, "[/, swap tiles")
        text = screen_text(app)
        assert all(f"{name}: you to 1" in text for name in setup.names[1:])
        panel = text.splitlines()[1:]
        assert all(name in line for name, line in zip(setup.names, panel, strict=False))
        assert {cell_len(line) for line in text.splitlines()} == {80}
        await pilot.press("3")
        await until(pilot, "swaps [/ to 1 and [red]x to 8")
        app.notify("[/ and [red]x")
        await until(pilot, "[/ and [red]x ")


@pytest.mark.parametrize("keys", ["", "3 4", "v", "3 4 1 v c", "l", "escape v", "escape b", "o"])
async def test_every_panel_can_be_painted_at_any_size(keys):
    """They are laid out behind the too-small notice as well."""
    app, _ = game_app(SIX, dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await pilot.press(*keys.split())
        await pilot.pause()
        panels = list(app.screen.query(Painted))
        for panel, width, height in product(panels, (1, 2, 3, 5, 9, 20, 23, 56), (1, 2, 3, 7, 16)):
            assert all(isinstance(row, list) for row in panel.paint(width, height))
        await pilot.resize_terminal(1, 1)
        assert panels


async def test_the_digit_of_a_player_who_is_offered_goes_with_their_pawn():
    app, _ = game_app(SIX, dice="manual")
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Priestess")
        view, before = app.screen.view, app.screen.view.board.paint(56, 16)
        view.board.show(view.scene, {}, [OptionTile(1, view.scene.state.pawns[1].tile, seat=1)])
        offered = view.board.paint(56, 16)
        view.board.show(view.scene, {}, [OptionTile(1, tile=30, seat=1)])
        assert view.board.paint(56, 16) == offered != before


@pytest.mark.parametrize("theme", ["dark", "light"])
async def test_in_16_colours_textuals_own_widgets_keep_to_ours(theme):
    app, _ = game_app(SIX, depth="16", theme=theme)
    tour = [
        (":", "Show or hide"),
        ("l o", "whole log"),
        ("escape s a b", "ab"),
        ("escape r", "minute"),
    ]
    tour += [("escape escape", "New game"), ("n tab tab tab", "Traveller"), ("escape l", "Host")]
    async with app.run_test(size=SMALL) as pilot:
        for keys, shown in tour:
            await pilot.press(*keys.split())
            await until(pilot, shown)
            for text, style, _ in (part for row in screen_rows(app) for part in row):
                assert not style.bgcolor.is_default, (shown, text)
                if any(map(str.isalnum, text)):
                    assert not style.color.is_default, (shown, text)
                    assert contrast(style, "16") >= 4.5, (shown, text)
