import os

import msgpack
import pytest

from engine import history as history_module
from fool_tui.storage import recording as recording_module
from fool_tui.storage.errors import FileError
from fool_tui.storage.frames import MARK, MAX_DEPTH, MAX_FILE_BYTES, MAX_RECORD_VALUES, count_values
from fool_tui.storage.recording import MAX_SEAT_CHANGES, parse_game, read_game
from fool_tui.storage.records import pack_change, pack_take_back
from tests.support.files import eventful_records, framed, peak_memory, saved
from tests.support.platforms import needs_posix

RECORDS = eventful_records()
DATA = framed(RECORDS)
ENDS = [len(framed(RECORDS[:count])) for count in range(1, len(RECORDS) + 1)]
LITTLE = 2 * 2**20


def whole_before(offset):
    return [record for record, end in zip(RECORDS, ENDS, strict=True) if end <= offset]


def problem_of(path):
    try:
        return read_game(path).problem
    except FileError as error:
        return str(error)


def test_cut_at_every_byte_a_file_loses_only_the_record_that_was_cut():
    for size in range(ENDS[0]):
        with pytest.raises(FileError, match="cut off" if size else "empty"):
            parse_game(DATA[:size])
    for size in range(ENDS[0], len(DATA) + 1):
        game = parse_game(DATA[:size])
        assert game.records == whole_before(size)
        assert not game.damaged
        torn = f"cut off in its last record, after event {game.history.count}"
        assert game.problem == (None if size in ENDS else torn)


def test_zeros_left_by_a_power_cut_are_a_torn_end_wherever_they_begin():
    for size in range(ENDS[-3], len(DATA) + 1):
        game = parse_game(DATA[:size] + bytes(4096))
        assert game.records == whole_before(size)
        assert not game.damaged
        assert "cut off" in game.problem


def test_a_checksum_that_ends_in_zero_is_not_taken_for_part_of_a_torn_end():
    files = (framed([RECORDS[0], {"type": "proof", "n": n}]) for n in range(100_000))
    data = next(data for data in files if data.endswith(b"\0"))
    assert len(parse_game(data + bytes(100)).records) == 2


@pytest.mark.parametrize("change", [lambda b: b ^ 1, lambda b: b ^ 0xFF, lambda b: 0 if b else 7])
def test_with_any_byte_changed_only_what_came_before_it_is_shown(change):
    for at in range(len(DATA)):
        data = DATA[:at] + bytes([change(DATA[at])]) + DATA[at + 1 :]
        if at < ENDS[0]:
            with pytest.raises(FileError, match=r"not a Fool's|newer|damaged"):
                parse_game(data)
            continue
        game = parse_game(data)
        assert game.records == whole_before(at)
        assert game.damaged
        assert f"after event {game.history.count}, at byte {game.size}" in game.problem


def test_a_record_dropped_doubled_or_moved_is_found():
    first, one, two, rest = (
        DATA[: ENDS[0]],
        DATA[ENDS[0] : ENDS[1]],
        DATA[ENDS[1] : ENDS[2]],
        DATA[ENDS[2] :],
    )
    for data, sound in [(two, 0), (two + one, 0), (one + one + two, 1)]:
        game = parse_game(first + data + rest)
        assert (game.history.count, game.damaged) == (sound, True)


def test_reading_never_changes_a_file(tmp_path):
    path = tmp_path / "game.fool"
    for data in (DATA[:-3], DATA[:-3] + b"xyz"):
        path.write_bytes(data)
        before = path.stat().st_mtime_ns
        assert read_game(path).problem
        assert (path.read_bytes(), path.stat().st_mtime_ns) == (data, before)


def test_a_newer_format_or_newer_rules_say_so():
    with pytest.raises(FileError, match=r"format 2, newer .* upgrade"):
        parse_game(MARK[:-1] + b"\x02anything")
    with pytest.raises(FileError, match=r"rules version 4, newer .* upgrade"):
        parse_game(framed([{"type": "setup", "rules_version": 4}]))


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        ({"type": "throw", "seat": 1, "faces": [1, 2]}, "event 1 is illegal: it is for Mira"),
        ({"type": "throw", "seat": 0, "faces": [7, 1]}, "event 1 is illegal: a die shows 1 to 6"),
        ({"type": "throw", "seat": 0, "faces": [True, 1]}, "'faces[0]' must be a whole number"),
        ({"type": "throw", "seat": 0, "faces": [1]}, "event 1 is illegal: this throw takes two"),
        ({"type": "choice", "seat": 0, "option": "Otto"}, "event 1 is illegal: Mira must throw"),
        ({"type": "throw", "seat": False, "faces": [1, 2]}, "'seat' must be a whole number"),
        ({"type": "throw", "seat": 0}, "'faces' is missing"),
        (pack_take_back(0), "a take-back to event 0 of 0"),
        (pack_take_back(-1), "a take-back to event -1"),
        (pack_change(4, "hand_over", "casual"), "seat 4 can't go to a bot"),
        (pack_change(0, "hand_over", "\x1b[2J"), r"a bot of '\x1b[2J'"),
        (RECORDS[0], "unknown record type 'setup'"),
        ({"type": ["throw"]}, "unknown record type"),
        ({"type": "proof", "x": 1.5}, "can't hold 1.5"),
        ({"type": "proof", b"x": 1}, "keys must be text"),
        ({"type": "proof", 1: 1}, "well-formed"),
        ({"type": "proof", "x": msgpack.ExtType(1, b"")}, "can't hold ExtType"),
        ({"type": "proof", "x": msgpack.Timestamp(1)}, "well-formed"),
        ([1, 2], "isn't a map"),
        (b"", "well-formed"),
        (b"\x80\x80", "well-formed"),
        (b"\x81\xa1\xff\x01", "well-formed"),
    ],
)
def test_a_bad_record_in_a_sound_frame_ends_the_game_with_the_reason(record, problem):
    game = parse_game(framed([RECORDS[0], record, RECORDS[1]]))
    assert (game.history.count, game.damaged) == (0, True)
    assert problem in game.problem


@pytest.mark.parametrize(
    "change",
    [
        {"id": "../../x"},
        {"id": ""},
        {"started": -1},
        {"started": 2**60},
        {"dice": "loaded"},
        {"seed": 2**63},
        {"rules_version": 0},
        {"rules": {"ending": ["exact"]}},
        {"rules": {b"ending": "exact"}},
        {"players": []},
        {"players": [1, 2]},
        {"players": [{"name": "\x1b[2J", "pawn": "gem", "start": 1}] * 2},
        {"board": {"name": "x", "footsteps": [[6, 1], [6, 2]], "arrows": []}},
        {"board": {"name": "x", "footsteps": [[49, 1]], "arrows": []}},
        {"lan": []},
        {"type": "throw"},
    ],
    ids=repr,
)
def test_a_bad_set_up_is_refused_in_one_printable_line(change):
    with pytest.raises(FileError, match="the set-up can't be used") as caught:
        parse_game(framed([RECORDS[0] | change]))
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    "value",
    [
        b"\xdd\xff\xff\xff\xff",
        b"\xdf\xff\xff\xff\xff",
        b"\xdb\xff\xff\xff\xff",
        b"\xc6\xff\xff\xff\xff",
        b"\xc9\xff\xff\xff\xff\x01",
        b"\x91" * 60_000 + b"\x01",
        b"\x91" * 500 + b"\x01",
        b"\xdc\xea\x60" * 20_000,
        b"\xdc\x04\x00" * 20_000,
        b"\xdc\xea\x60" + b"\x80" * 60_000,
    ],
    ids=lambda value: f"{value[:5].hex()}-{len(value)}",
)
def test_huge_claims_and_deep_nesting_are_refused_in_little_memory(tmp_path, value):
    path = saved(tmp_path / "game.fool", [RECORDS[0], b"\x82\xa4type\xa5proof\xa1x" + value])
    problem, peak = peak_memory(lambda: problem_of(path))
    assert "damaged after event 0" in problem
    assert peak < 5 * LITTLE


@pytest.mark.parametrize(
    ("start", "size", "words"),
    [
        (DATA, MAX_FILE_BYTES + 1, "larger than the limit"),
        (b"GIF89a", MAX_FILE_BYTES, "not a Fool's Journey game"),
        (DATA + b"junkjunk", MAX_FILE_BYTES, "damaged after event 12"),
        (DATA, MAX_FILE_BYTES, "damaged after event 12"),
    ],
    ids=["past the limit", "no game", "junk", "zeros"],
)
def test_a_huge_file_is_not_read_past_its_first_fault(tmp_path, start, size, words):
    path = tmp_path / "game.fool"
    path.write_bytes(start)
    os.truncate(path, size)
    problem, peak = peak_memory(lambda: problem_of(path))
    assert words in problem
    assert peak < LITTLE


def test_a_file_of_many_chunks_is_read_whole(tmp_path):
    padding = [{"type": "proof", "x": bytes(60_000 + n)} for n in range(20)]
    game = read_game(saved(tmp_path / "game.fool", [RECORDS[0], *padding, *RECORDS[1:]]))
    assert (game.history.count, game.problem) == (12, None)


def nested(levels):
    return {"type": "proof", "x": [] if levels == 2 else nested(levels - 1)}


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda n: [nested(n)], MAX_DEPTH),
        (lambda n: [{"type": "proof", "x": [0] * (n - 3)}], MAX_RECORD_VALUES),
        (lambda n: [pack_change(0, "hand_over", "random")] * n, MAX_SEAT_CHANGES),
    ],
)
def test_a_limit_is_reached_but_not_passed(build, limit):
    assert parse_game(framed([RECORDS[0], *build(limit)])).problem is None
    assert f"{limit:,}" in parse_game(framed([RECORDS[0], *build(limit + 1)])).problem


@pytest.mark.parametrize(
    ("module", "name", "limit", "events"),
    [
        (recording_module, "MAX_RECORDS", 4, 3),
        (recording_module, "MAX_VALUES", sum(map(count_values, RECORDS[:2])), 1),
        (history_module, "MAX_EVENTS", 2, 2),
    ],
)
def test_a_whole_files_limits_end_it(monkeypatch, module, name, limit, events):
    monkeypatch.setattr(module, name, limit)
    game = parse_game(DATA)
    assert (game.history.count, game.damaged) == (events, True)
    assert f" {limit} " in game.problem


@needs_posix("named pipes")
def test_what_is_not_a_file_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "not a regular file" in problem_of(tmp_path / "pipe")
    assert "a folder" in problem_of(tmp_path)
    assert "no such file" in problem_of(tmp_path / "gone\x1b")
    assert "\x1b" not in problem_of(tmp_path / "gone\x1b")
