"""Who has a win, a loss or nothing, however a game went."""

import pytest

from fool_tui.storage.recording import parse_game
from fool_tui.storage.records import pack_change
from tests.support.files import framed
from tests.support.results import finished_records

FIRST, *EVENTS = finished_records(1, move="either", winner="Ann")
ANNS = [number for number, event in enumerate(EVENTS) if event["seat"] == 0]
BOBS_FIRST = next(number for number, event in enumerate(EVENTS) if event["seat"] == 1)
AWAY, BACK = pack_change(0, "stand_in"), pack_change(0, "returned")
ANN_RESIGNS, BOB_RESIGNS = pack_change(0, "resigned"), pack_change(1, "resigned")
ANN_TAKES_IT = pack_change(0, "took_win")
BOTS = "a bot wins in Ann's seat"


def timed_out(numbers):
    return [
        event | {"timed_out": True} if n in numbers else event for n, event in enumerate(EVENTS)
    ]


GAMES = {
    "played out": (EVENTS, "win", "loss", "Ann wins"),
    "one early timeout": (timed_out(ANNS[:1]), "win", "loss", "Ann wins"),
    "a short absence": ([AWAY, *EVENTS[:5], BACK, *EVENTS[5:]], "win", "loss", "Ann wins"),
    "the clock plays it all": (timed_out(ANNS), "loss", None, BOTS),
    "the clock finishes": (timed_out(ANNS[-3:]), "loss", None, BOTS),
    "back for the last answer": (timed_out(ANNS[:-1]), "loss", None, BOTS),
    "a stand-in finishes": ([*EVENTS[:-1], AWAY, EVENTS[-1]], "loss", None, BOTS),
    "the loser leaves": ([pack_change(1, "stand_in"), *EVENTS], "win", "loss", "Ann wins"),
    "in play": (EVENTS[:9], None, None, "unfinished"),
    "in play, with a stand-in": ([AWAY, *EVENTS[:9]], None, None, "unfinished"),
    "resigned": ([*EVENTS[:9], BOB_RESIGNS], None, "loss", "unfinished"),
    "resigned, and taken": (
        [*EVENTS[:9], BOB_RESIGNS, ANN_TAKES_IT], "win", "loss", "Ann wins by resignation"
    ),
    "resigned, and the bot wins": ([*EVENTS[:9], ANN_RESIGNS, *EVENTS[9:]], "loss", None, BOTS),
    "resigned on a LAN, and the pending throw wins": (
        [*EVENTS[:-1], {"type": "resigning", "seat": 0}, EVENTS[-1]], "loss", None, BOTS
    ),
    "both resigned": ([*EVENTS[:9], BOB_RESIGNS, ANN_RESIGNS], "loss", "loss", "abandoned"),
    "backed out": (
        [*EVENTS[:BOBS_FIRST], BOB_RESIGNS, ANN_TAKES_IT],
        None,
        None,
        "Ann wins by resignation (too early to count)",
    ),
    "backed out, and played on": ([BOB_RESIGNS, *EVENTS], "win", None, "Ann wins"),
    "backed out, and lost to the bot": ([ANN_RESIGNS, *EVENTS], None, "loss", BOTS),
    "too late to back out, as the clock has answered": (
        [*timed_out(ANNS)[:9], ANN_RESIGNS], "loss", None, "unfinished"
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", GAMES)
def test_marks_and_the_ending(name):
    records, ann, bob, ending = GAMES[name]
    recording = parse_game(framed([FIRST, *records]))
    result = recording.result
    assert ([seat.mark for seat in result.seats], result.ending) == ([ann, bob], ending)
    assert recording.score == {"Ann": int(ann == "win"), "Bob": 0}


def test_the_result_follows_the_recording():
    recording = parse_game(framed([FIRST, *EVENTS[:-1]]))
    assert (recording.result.outcome, recording.answerer(1)) == (None, "person")
    recording.add(EVENTS[-1] | {"timed_out": True})
    assert recording.result.winner_line() == {"winner": "Ann", "credited": False}
    assert recording.answerer(len(EVENTS)) == "clock"


def test_who_made_each_answer():
    first, *events = finished_records(1, ("Ann", "Page=casual"))
    own = [number for number, event in enumerate(events) if event["seat"] == 0]
    events[own[1]] |= {"timed_out": True}
    recording = parse_game(framed([first, *events[: own[2]], AWAY, *events[own[2] :]]))
    assert [recording.answerer(n + 1) for n in own[:3]] == ["person", "clock", "stand_in"]
    assert {recording.answerer(n + 1) for n in range(len(events)) if n not in own} == {"bot"}
