"""Each shape of record that was ever stored is read, and today's are written as they were."""

from pathlib import Path

import pytest

from engine import History, Throw
from fool_tui.export.json_out import json_lines
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.records import Daily, SeatChange, pack_change, unpack_rules
from fool_tui.table.chance import daily_chance, throw
from tests.support.files import framed, imported, records_of
from tests.support.piped import messages
from tests.support.release import holds

STORED = Path(__file__).with_name("2.0") / "records"
CHANGES = [
    SeatChange(1, 1, "stand_in"),
    SeatChange(2, 1, "returned"),
    SeatChange(4, 2, "resigned", "expert"),
    SeatChange(5, 1, "resigned"),
    SeatChange(5, 0, "took_win"),
]


def test_the_game_of_2_0_is_read_whole():
    game = read_game(STORED / "game.fool")
    header = game.header
    assert (game.problem, game.seat_changes, game.timed_out) == (None, CHANGES, {3})
    assert (game.history.count, game.outcome, game.winner) == (5, "resignation", "Ann")
    assert (header.clock, header.take_backs, header.practice) == (60, True, True)
    assert (header.series.score, game.resigning) == ({"Zoë": 1}, {1: 5})
    written = [pack_change(*change[1:]) for change in CHANGES]
    assert [record for record in game.records if record in written] == written


@pytest.mark.parametrize("name", ["game", "resigning"])
def test_the_exports_of_2_0_are_imported_whole(name):
    text = (STORED / f"{name}.jsonl").read_text("utf-8")
    game = imported(text.encode())
    assert holds(messages("\n".join(json_lines(game))), messages(text))
    assert (game.result.seats[1].mark, game.result.practice) == ("loss", True)


@pytest.mark.parametrize(
    ("old", "kind"),
    [
        ({"type": "hand_over", "seat": 0, "level": "casual"}, "hand_over"),
        ({"type": "hand_over", "seat": 0, "level": "casual", "resigned": True}, "resigned"),
        *(({"type": "proof", k: 0}, k) for k in ("resigned", "stand_in", "returned", "took_win")),
    ],
)
def test_a_seat_change_of_1_1_means_what_its_own_record_does(old, kind):
    start = records_of("short-and-sharp")[:3]
    then, now = (parse_game(framed([*start, last])) for last in (old, pack_change(0, kind)))
    assert then.seat_changes == now.seat_changes == [SeatChange(2, 0, kind)]
    assert then.records[-1] == old


def test_a_stored_daily_journey_has_the_dice_of_its_day():
    game = read_game(STORED.with_name("daily") / "daily-6.fool")
    assert (game.problem, game.outcome, game.header.daily) == (None, "play", Daily(6, 1))
    history = History(game.header.setup)
    for event in game.history.events:
        if isinstance(event, Throw):
            assert event == throw(history.state, daily_chance(6, history))
        history.append(event)


def test_a_rule_that_is_not_stated_is_played_as_it_was_then():
    rules = unpack_rules({})
    assert (rules.ending, rules.death, rules.move) == ("bounce", "override", "total")


def test_a_score_keeps_its_names_when_an_editor_decomposes_their_accents():
    text = (STORED / "game.jsonl").read_text("utf-8").replace("\\u00eb", "e\u0308")
    assert imported(text.encode()).score == {"Ann": 1, "Zoë": 1, "Cy": 0}
