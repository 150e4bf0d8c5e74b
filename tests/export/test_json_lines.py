import io
import json
import unicodedata

import pytest

from engine import Player, Setup
from fool_tui.export import json_in
from fool_tui.export.json_in import MAX_LINE
from fool_tui.export.json_out import json_lines
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import parse_game, read_game
from fool_tui.storage.records import Header, pack_change, pack_event, pack_header, pack_take_back
from tests.support.files import BUNDLED, eventful_records, framed, imported, peak_memory, records_of
from tests.support.games import random_game

RECORDS = eventful_records()
GAME = parse_game(framed(RECORDS))
LINES = list(json_lines(GAME))
TEXT = "\n".join(LINES) + "\n"
TAKES_WIN = {"after": 1, "player": "Mira", "kind": "took_win", "level": "casual"}


def edited(number, **changes):
    lines = [json.loads(line) for line in LINES]
    lines[number - 1] |= changes
    return "\n".join(map(json.dumps, lines)).encode()


def test_an_export_is_the_set_up_and_a_line_for_each_event_that_stands():
    first, *events = map(json.loads, LINES)
    assert first["hand_overs"] == [{"after": 8, "player": "Otto", "level": "casual"}]
    assert [line["event"] for line in events] == list(range(1, 13))
    tiles = {"Mira": 8, "Otto": 1, "Queen": 1, "Page": 1}
    assert events[0] == {"event": 1, "player": "Mira", "faces": [5, 2], "tiles": tiles}
    tiles |= {"Mira": 1, "Page": 8}
    assert events[1] == {"event": 2, "player": "Mira", "choice": "Page", "tiles": tiles}


@pytest.mark.parametrize("title", BUNDLED)
def test_export_then_import_gives_the_same_bytes(title):
    game = imported("\n".join(json_lines(read_game(BUNDLED[title]))).encode())
    assert framed(game.records) == framed(records_of(title))


@pytest.mark.parametrize("dice", ["computer", "manual"])
def test_hand_overs_and_odd_names_come_along(dice):
    names = ["[/", 'Zoë "Z"', "占い師", "full", "{0}", "a\\u0041"]
    setup = Setup([Player(name, start=5 * n + 1) for n, name in enumerate(names)])
    events = map(pack_event, random_game(setup, 3).events)
    header = pack_header(Header(setup, dice, -(2**63)))
    source = parse_game(
        framed(
            [
                header,
                pack_change(2, "hand_over", "random"),
                *events,
                pack_change(2, "hand_over", "casual"),
            ]
        )
    )
    lines = list(json_lines(source))
    assert imported("\n".join(lines).encode()).records == source.records
    # As an editor that decomposes accents and unescapes everything would save it.
    plain = "\n".join(json.dumps(json.loads(line), ensure_ascii=False) for line in lines)
    assert imported(unicodedata.normalize("NFD", plain).encode()).records == source.records


@pytest.mark.parametrize("claim", [{"winner": "Ann"}, {"winner": None}, {"by": "resignation"}])
def test_another_ending_than_the_events_give_is_refused(claim):
    *lines, last = json_lines(read_game(BUNDLED["short-and-sharp"]))
    with pytest.raises(FileError, match=r"line 23: the ending doesn't follow .* Page wins"):
        imported("\n".join([*lines, json.dumps(json.loads(last) | claim)]).encode())


def test_a_game_whose_throw_was_taken_back_stays_practice_through_any_number_of_imports():
    first, *events = records_of("short-and-sharp")
    del first["seed"]
    for before, practice in (([], False), ([events[0], pack_take_back(0)], True)):
        game = parse_game(framed([first, *before, *events]))
        for _ in range(3):
            assert game.result.practice == practice
            game = parse_game(framed(imported("\n".join(json_lines(game)).encode()).records))


def test_proofs_stay_behind_and_an_import_claims_none():
    lan = {"dice": "shared", "lan": {"keys": [b"k"]}}
    game = parse_game(framed([RECORDS[0] | lan, RECORDS[1] | {"proof": b"p"}, *RECORDS[2:]]))
    assert list(json_lines(game)) == LINES
    assert not imported(edited(1, dice="shared", lan={"keys": []})).header.over_lan
    assert "proof" not in imported(edited(2, proof="p")).records[1]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        ("\n \n" + TEXT.replace("\n", " \n\t\n\n")).encode(),
        TEXT.strip().encode(),
        (TEXT + "\x1a").encode(),
        edited(2, faces=[5.0, 2.0], note="unknown keys are ignored", choice=None),
        edited(3, choice=" page", player="MIRA"),
        edited(2, tiles=None),
    ],
    ids=range(10),
)
def test_untidy_lines_import_like_clean_ones(data):
    assert list(json_lines(imported(data))) == LINES


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (edited(4, event=4), "line 4: event 3 should come next, not 4"),
        (edited(2, player="Otto"), "line 2: event 1 is illegal: it is for Mira to answer"),
        (edited(2, player="Zed"), "line 2: .* no player is named 'Zed'"),
        (edited(2, faces=[5, 7]), "line 2: event 1 is illegal: a die shows 1 to 6"),
        (edited(2, faces=[5, 1.5]), r"line 2: 'faces\[1\]' must be a whole number, not a fraction"),
        (edited(13, winner="Zed"), "line 13: no player is named 'Zed'"),
        (edited(13, winner="Mira"), "line 13: the ending doesn't follow .* unfinished"),
        (edited(13, winner=None), "line 13: the ending doesn't follow"),
        (edited(1, seat_changes=[TAKES_WIN]), "line 2: Mira can take the win only when"),
        (edited(2, faces=[1, 1]), "line 2: after event 1 the rules put Mira on 3, not 8"),
        (edited(2, tiles={"Mira": 8}), "line 2: 'tiles' must name each player once"),
        (edited(2, choice="Page"), "line 2: an event has either"),
        (edited(3, choice="Mira"), "line 3: event 2 is illegal: 'Mira' is not an option"),
        (b"\r\n\r\n" + edited(2, event="1"), "line 4: 'event' must be a whole number"),
        (edited(1, format=2), "line 1: the export is in format 2, newer"),
        (edited(1, rules_version=4), "line 1: the game follows rules version 4, newer"),
        (edited(1, seed=1e19), "line 1: 'seed' must be a whole number"),
        (edited(1, hand_overs=[{"after": -1, "level": "casual"}]), "line 1: .*after' must be"),
        ("\n".join(LINES[:4]).encode(), "line 4: the game ends at event 3, but .* after event 8"),
        ("\n".join(LINES[1:]).encode(), "line 1: the first line must be the set-up"),
        (TEXT[:-20].encode(), "line 13: this isn't one whole JSON object"),
        (TEXT.encode() + b"[1]", "line 14: each line must be one JSON object"),
        (TEXT.encode() + b'{"event": 1, "event": 2}', "line 14: 'event' stands twice"),
        (TEXT.encode() + b'{"x": "Zo\xeb"}', "line 14 isn't UTF-8"),
        (b"[" * 100_000, "line 1: .* nesting too deep"),
        (b"9" * 100_000, "line 1: a number is too long"),
        (b" \n", "no line to import"),
        (framed(RECORDS), "a game file already"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_by_its_line(data, words):
    with pytest.raises(FileError, match=words):
        imported(data)


@pytest.mark.parametrize(
    ("byte", "words"), [(b"x", f"longer than {MAX_LINE:,}"), (b"\n", "more than 1,000 lines")]
)
def test_endless_input_is_refused_in_little_memory(monkeypatch, byte, words):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = byte * len(buffer)
            return len(buffer)

    def read():
        with pytest.raises(FileError, match=words):
            json_in.read_json_lines(io.BufferedReader(Endless()))

    monkeypatch.setattr(json_in, "MAX_LINES", 1000)
    assert peak_memory(read)[1] < 2**20
