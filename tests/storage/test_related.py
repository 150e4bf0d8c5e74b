"""Branches and series, grouped."""

from pathlib import Path

from fool_tui.library.games import library
from fool_tui.library.related import grouped, relatives
from fool_tui.library.summary import Summary, summarise
from fool_tui.storage.records import Origin
from fool_tui.storage.story import score_line
from tests.support.game_night import an_evening

SERIES = [("resigned", 1), ("stand-in", 1), ("abandoned", 1)]


def shape(entries):
    return [(entry.game.title, entry.depth) for entry in entries]


def newest_first():
    return grouped(sorted(library(), key=lambda game: -game.started))


def branch(name, origin):
    return Summary(Path(name), name, 0, readable=True, id=name, origin=Origin(origin, 0))


def test_a_group_stands_where_its_newest_game_would_whether_or_not_it_is_indexed(home):
    an_evening()
    entries = newest_first()
    assert shape(entries) == [("won", 0), ("what-if", 1), *SERIES, ("alone", 0)]
    assert [entry.relation for entry in entries[:3]] == [
        "game 1 of a series: Ann 1, Bob 0",
        "a branch of won at step 2",
        "game 2 of a series: Ann 1, Bob 1",
    ]
    assert newest_first() == entries


def test_a_series_stays_together_without_its_first_game(home):
    an_evening()["won"].unlink()
    assert shape(newest_first()) == [("what-if", 0), ("alone", 0), ("resigned", 0), *SERIES[1:]]


def test_a_file_from_elsewhere_finds_its_relatives(home, tmp_path):
    away = an_evening()["won"].rename(tmp_path / "away.fool")
    assert shape(relatives(summarise(away))) == [("away", 0), ("what-if", 1), *SERIES]


def test_circles_and_long_chains_list_each_game_once():
    circles = [branch("a", "b"), branch("b", "a"), branch("c", "c"), branch("d", "a")]
    games = circles + [branch(str(number), str(number + 1)) for number in range(3000)]
    assert sorted(entry.game.title for entry in grouped(games)) == sorted(g.title for g in games)


def test_a_score_is_clear_when_a_name_ends_in_a_number():
    assert score_line([("Traveller 2", 0), ("Traveller", 1)]) == "Traveller (1), Traveller 2 (0)"
