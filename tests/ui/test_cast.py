import itertools
import json
import os
import subprocess
import sys

import pyte
import pytest

from engine import Player, Setup
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.records import Header, pack_change, pack_event, pack_header
from fool_tui.ui.replay import cast
from fool_tui.ui.replay.cast import cast_lines
from tests.support.files import BUNDLED, framed
from tests.support.games import random_game
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

GAME = read_game(BUNDLED["short-and-sharp"])


def filmed(game, speed):
    header, *events = map(json.loads, cast_lines(game, speed))
    return header, events


def pictures(events):
    screen = pyte.Screen(80, 24)
    stream = pyte.Stream(screen)
    for _, _, text in events:
        stream.feed(text)
        yield "\n".join("".join(screen.buffer[y][x].data for x in range(80)) for y in range(24))


@pytest.fixture(scope="module")
def normal():
    return filmed(GAME, None)


def test_a_cast_keeps_to_asciicast_v2(normal):
    header, events = normal
    assert (header["version"], header["width"], header["height"]) == (2, 80, 24)
    assert {key: type(value) for key, value in header.items()} == {
        **dict.fromkeys(["version", "width", "height", "timestamp"], int),
        "duration": float,
        "title": str,
        "env": dict,
    }
    assert {(type(time), code, type(text)) for time, code, text in events} == {(float, "o", str)}
    times = [event[0] for event in events]
    assert times == sorted(times)
    assert (times[0], times[-1]) == (0, header["duration"])


def test_each_event_shows_on_the_real_board_and_panels():
    _, events = filmed(GAME, "instant")
    shown = list(pictures(events))[1:-1]
    for number, (step, picture) in enumerate(zip(GAME.history.steps, shown, strict=True)):
        assert f"step {number} of 22" in picture
        assert "86" in picture
        panel = [row[56:] for row in picture.splitlines()[:8]]
        for name, tile in step.state.tiles.items():
            assert any(name in row and f" {tile}" in row for row in panel)
    assert "and walks to 9." in shown[1]
    assert "Page wins!" in shown[-1]


def test_pawns_walk_at_the_chosen_pace_and_only_changes_are_sent(normal):
    header, events = normal
    assert len(events) > 8 * GAME.history.count
    assert filmed(GAME, "instant")[0]["duration"] < 5 < header["duration"]
    whole = len(events[1][2])
    assert sum(len(text) for _, _, text in events) < whole * len(events) / 5


@pytest.mark.parametrize("count", [0, 6])
def test_an_unfinished_game_with_odd_names(count):
    setup = Setup([Player("[/"), Player("占い師"), Player("[red]x")])
    records = [pack_header(Header(setup)), *map(pack_event, random_game(setup, 1, count).events)]
    _, events = filmed(
        parse_game(framed([*records, pack_change(2, "hand_over", "random")])), "instant"
    )
    first, *_, last = itertools.islice(pictures(events), 1, None)
    assert all(word in last for word in ["[/", "占い師", "[red]x bot", "unfinished"])
    assert ("[red]x bot" in first) == (count == 0)


def test_a_game_too_long_to_watch_is_refused(monkeypatch):
    monkeypatch.setattr(cast, "MAX_CAST_EVENTS", 21)
    with pytest.raises(FileError, match="at most 21 events"):
        filmed(GAME, None)


def test_asciinema_plays_it_and_the_exporters_terminal_makes_no_difference(tmp_path, normal):
    odd = {"NO_COLOR": "1", "TERM": "dumb", "LC_ALL": "C", "COLUMNS": "33"}
    path = tmp_path / "game.cast"
    with path.open("wb") as file:
        export = [*FOOL, "export", "short-and-sharp", "--format", "cast"]
        subprocess.run(export, env=os.environ | odd, stdout=file, check=True, timeout=PATIENCE)
    assert list(map(json.loads, path.read_text().splitlines())) == [normal[0], *normal[1]]
    play = [sys.executable, "-m", "asciinema", "play", "--speed", "1000", path]
    with Terminal(play, env={"ASCIINEMA_CONFIG_HOME": str(tmp_path)}) as terminal:
        assert terminal.wait_exit() == 0
        assert "Page wins!" in terminal.text
        assert "step 22 of 22" in terminal.text
        assert not terminal.screen.cursor.hidden
