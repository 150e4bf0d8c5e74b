"""Every account of a game blames a person for their own choices alone, and agrees on the sum."""

import html
import json
import re

import pytest

from fool_tui.analysis.choices import find_mistakes
from fool_tui.analysis.practice import Practice
from fool_tui.analysis.wording import dice_and_choices, review_of
from fool_tui.cli import main
from fool_tui.export.formats import export_lines
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.records import pack_change
from fool_tui.ui.replay.report import ReportScreen
from fool_tui.ui.replay.screen import ReplayScreen
from tests.support.app import SMALL, app_with, screen_text, until
from tests.support.files import framed, saved
from tests.support.piped import messages, run_fool
from tests.support.results import finished_records

FIRST, *EVENTS = finished_records(1, move="either")
ABSENCES = {
    "stand_in": [pack_change(0, "stand_in"), *EVENTS],
    "clock": [event | {"timed_out": True} if event["seat"] == 0 else event for event in EVENTS],
}
PLAYED = parse_game(framed([FIRST, *EVENTS]))


@pytest.fixture(params=ABSENCES)
def absent(request, tmp_path):
    """A game in which Ann made none of her seat's choices, many of them bad."""
    assert review_of(PLAYED).mistakes[0] > 0.05
    return saved(tmp_path / f"{request.param}.fool", [FIRST, *ABSENCES[request.param]])


def test_analyse(absent, capsys):
    main(["analyse", str(absent), "--json"])
    lines = [line for line in messages(capsys.readouterr().out) if line["player"] == "Ann"]
    assert {(line["answered_by"], line["mistake"]) for line in lines} == {(absent.stem, 0)}
    main(["analyse", str(absent), "--summary"])
    text = capsys.readouterr().out
    assert re.search(r"Ann +[-+][\d.]+ +0\.0 +0\n", text)
    assert ("Ann chose" in text, "Bob chose" in text) == (False, True)


def test_the_page(absent):
    (page,) = export_lines("html", read_game(absent), {})
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    assert ("Ann chose" in text, "Bob chose" in text) == (False, True)
    bobs = [one for one in find_mistakes(PLAYED) if one.seat == 1]
    assert page.count('<ul class="options wrong">') == len(bobs)


def test_the_plain_replay(absent):
    said = run_fool("replay", absent, "--plain", typed="mistakes\ntry Ann\nquit\n").stdout
    assert ("Ann chose" in said, "Bob chose" in said) == (False, True)
    assert "Ann played without a mistake" in said


async def test_the_report_and_try_it_again(absent):
    async with app_with(lambda: ReportScreen(read_game(absent), [0])).run_test(size=SMALL) as pilot:
        await until(pilot, "Bob chose")
        assert re.search(r"Ann .* none", screen_text(pilot.app))
        await pilot.press("y")
        await until(pilot, "Try 1 of")
        assert re.search(r"Try 1 of \d+\. Bob,", screen_text(pilot.app))


def test_the_report_and_try_it_again_give_one_total():
    practice = Practice(list(find_mistakes(PLAYED)), [0])
    while practice.current:
        practice.answer(practice.current.best)
        practice.go_on()
    assert practice.score().endswith(f"gave away {100 * review_of(PLAYED).mistakes[0]:.1f}.")


async def test_a_win_by_resignation_settles_the_chances():
    ending = pack_change(0, "resigned"), pack_change(1, "took_win")
    recording = parse_game(framed([FIRST, *EVENTS[:20], *ending]))
    review = review_of(recording)
    assert (review.chances[-1], dice_and_choices(review, "AB")) == ((0, 1), [])
    (page,) = export_lines("html", recording, {})
    assert re.findall(r"</small><span>(\d+)%</span>", page) == ["0", "100"]
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert data["chances"][-1] == [0, 100]
    async with app_with(lambda: ReplayScreen(recording, at=20)).run_test(size=SMALL) as pilot:
        await until(pilot, lambda: pilot.app.screen._reviewer.chances(20) == (0, 1))
