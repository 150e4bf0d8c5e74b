"""The rules and the help scroll by key and by wheel."""

import pytest
from textual import events

from engine import CLASSIC, HouseRules
from fool_tui.words.rules import rule_sections
from tests.support.app import LARGE, TINY, TMUX, app_with, screen_text, until

SECTIONS = rule_sections(CLASSIC, HouseRules())


def page(app):
    return [line[:-1].strip() for line in screen_text(app).splitlines()[:-1]]


@pytest.mark.parametrize("size", [TINY, TMUX, LARGE])
async def test_paging_down_shows_every_word_of_the_rules(size):
    async with (app := app_with()).run_test(size=size) as pilot:
        await pilot.press("r")
        await until(pilot, "In a minute")
        pages = []
        while [page(app)] != pages[-1:]:
            pages.append(page(app))
            await pilot.press("pagedown")
            await pilot.pause()
        seen = {word for lines in pages for line in lines for word in line.split()}
        for title, paragraphs, table in SECTIONS:
            assert set(" ".join([title, *paragraphs, *sum(table, ())]).split()) <= seen
        await pilot.press("home")
        await until(pilot, lambda: page(app) == pages[0])


async def test_the_wheel_and_the_keys_scroll_and_stop_at_the_ends():
    async with (app := app_with()).run_test(size=TMUX) as pilot:
        await pilot.press("r")
        await until(pilot, "In a minute")
        first = page(app)
        await pilot.press("up")
        app.post_message(events.MouseScrollDown(None, 1, 1, 0, 0, 0, False, False, False))
        await until(pilot, lambda: page(app)[:-2] == first[2:])
        await pilot.press("end")
        await until(pilot, lambda: screen_text(app).splitlines()[-2].endswith("┃"))
