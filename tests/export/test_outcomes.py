"""Clocks, series, stand-ins and resignations in every export, and back through import."""

import json

import pyte
import pytest

from fool_tui.export.formats import export_lines
from fool_tui.export.json_out import json_lines
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import read_game
from fool_tui.ui.replay.cast import cast_lines
from tests.support.files import imported
from tests.support.game_night import an_evening
from tests.support.piped import run_fool

TOLD = {
    "resigned": [
        "The clock gives 30 seconds for each answer.",
        "Game 2 of a series, which stood at Ann 1, Bob 0.",
        "Time ran out, so a bot answered for",
        "Ann takes the seat back.",
        "Ann resigns, and a bot takes the seat.",
        "Bob wins by resignation",
        "The series stands at Ann 1, Bob 1.",
    ],
    "stand-in": ["A bot now plays for Ann", "A bot wins in Ann", "stands at Ann 1, Bob 1."],
    "abandoned": ["Bob resigns", "Abandoned in turn"],
    "what-if": ["A branch of game 10000000, which it follows up to event 2."],
}
LEVEL = {"Ann": 1, "Bob": 1}


@pytest.fixture
def games(home):
    return an_evening()


@pytest.mark.parametrize("form", ["text", "html"])
@pytest.mark.parametrize("name", TOLD)
def test_the_story_and_the_page_tell_what_the_table_did(games, name, form):
    text = "\n".join(export_lines(form, read_game(games[name]), {}))
    assert [words for words in TOLD[name] if words not in text] == []


@pytest.mark.parametrize(
    ("name", "headline"),
    [
        ("resigned", "Bob wins by resignation"),
        ("stand-in", "A bot wins in Ann's seat"),
        ("abandoned", "Abandoned"),
    ],
)
def test_the_page_and_the_cast_end_with_the_outcome(games, name, headline):
    recording = read_game(games[name])
    (page,) = export_lines("html", recording, {})
    assert f'<p id="banner">{headline}</p>' in page.replace("&#39;", "'")
    _, *frames = map(json.loads, cast_lines(recording, "instant"))
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed("".join(text for _, _, text in frames[:-1]))
    picture = "\n".join(screen.display)
    assert f"{headline}!" in picture
    assert "unfinished" not in picture


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("won", {"winner": "Ann"}),
        ("resigned", {"winner": "Bob", "by": "resignation", "score": LEVEL}),
        ("stand-in", {"winner": "Ann", "credited": False, "score": LEVEL}),
        ("abandoned", {"winner": None, "by": "abandoned", "score": LEVEL}),
        ("what-if", {}),
    ],
)
def test_json_ends_with_the_outcome_and_import_gives_the_same_records(games, name, ending):
    recording = read_game(games[name])
    lines = list(json_lines(recording))
    last = json.loads(lines[-1])
    assert {key: last[key] for key in last.keys() - {"event", "player", "faces", "tiles"}} == ending
    assert imported("\n".join(lines).encode()).records == recording.records


def test_verify_credits_a_bots_win_to_nobody(games):
    assert "a bot wins in Ann's seat" in run_fool("verify", games["stand-in"]).stdout


def test_an_unknown_change_of_seat_is_refused(games):
    text = "\n".join(json_lines(read_game(games["stand-in"]))).replace("stand_in", "napped")
    with pytest.raises(FileError, match=r"line 1: .*kind' can't be 'napped'"):
        imported(text.encode())
