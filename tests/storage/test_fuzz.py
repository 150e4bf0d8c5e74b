"""Whatever a reader is given, it refuses in one printable line or gives a game that holds up."""

import copy
import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine import fold
from fool_tui.export.json_out import json_lines
from fool_tui.storage.errors import FileError
from fool_tui.storage.recording import parse_game
from fool_tui.storage.story import text_lines
from tests.support.files import eventful_records, framed, imported

RECORDS = eventful_records()
LINES = [json.loads(line) for line in json_lines(parse_game(framed(RECORDS)))]
WORDS = ["throw", "choice", "take_back", "hand_over", "proof", "Otto", "random", "exact", "shared"]

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 90),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(),
    st.text(max_size=5),
    st.sampled_from(WORDS),
)


def nests(leaves):
    keys = st.sampled_from(["type", "name", "ending", "Mira", "after", "x"])
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=4,
    )


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def changed(document, place, value):
    parent = document = copy.deepcopy(document)
    for key in place[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return document


def holds_up(read, data):
    try:
        game = read(data)
    except FileError as error:
        assert str(error).isprintable()  # noqa: PT017
        return
    assert (game.problem or "").isprintable()
    assert fold(game.header.setup, game.history.events) == game.history.state
    assert parse_game(framed(game.records)).records == game.records
    again = imported("\n".join(json_lines(game)).encode())
    assert list(text_lines(again)) == list(text_lines(game))


@settings(max_examples=400)
@given(st.sampled_from(list(places(RECORDS))), st.just(...) | nests(scalars | st.binary()))
def test_any_value_anywhere_in_a_game_file(place, value):
    holds_up(parse_game, framed(changed(RECORDS, place, value)))


@settings(max_examples=400)
@given(
    st.sampled_from(list(places(LINES))),
    st.just(...) | nests(scalars | st.sampled_from([10**30, "\ud800"])),
)
def test_any_value_anywhere_in_json_lines(place, value):
    holds_up(imported, "\n".join(map(json.dumps, changed(LINES, place, value))).encode())


@given(st.lists(st.sampled_from(RECORDS) | st.binary(max_size=20), max_size=8), st.binary())
def test_any_records_in_any_order_and_any_tail(records, tail):
    holds_up(parse_game, framed([RECORDS[0], *records]) + tail)


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b'{"format":1,']), st.binary())
@example(b"\xff\xfe", b"{")
def test_any_bytes_as_json_lines(start, rest):
    holds_up(imported, start + rest)
