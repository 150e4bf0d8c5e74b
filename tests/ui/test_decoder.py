"""Bytes to events, layouts and held keys, with no terminal and no clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from fool_tui.terminal import allows_unicode
from fool_tui.ui.terminal import decoder as decoding
from fool_tui.ui.terminal.decoder import MAX_PASTE, InputDecoder
from fool_tui.ui.terminal.keys import HeldKeys, Layouts, Press

MALFORMED = [
    "\x1b[99999999999u",
    "\x1b[1114112u",
    "\x1b[55296u",
    "\x1b[:;:u",
    "\x1b[1:2;3:4~",
    "\x1b[12;34;56z",
    "\x1b[?62;1;4c",
    "\x1b[48;0;0;0;0t",
    "\x1b[<0;0;0M",
    "\x1b[M123",
    "\x1b[" + "1;" * 200 + "m",
    "\x1b]11;rgb:1111/2222/3333\x07",
    "\x1bP1$r0m\x1b\\",
    "\x1b[201~",
]


def read(*pieces):
    decoder = InputDecoder()
    found = [message for piece in pieces for message in decoder.feed(piece.encode())]
    return [
        getattr(message, "key", None) or getattr(message, "text", type(message).__name__)
        for message in found + decoder.flush()
    ]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("a \r\x03\x7f", ["a", "space", "enter", "ctrl+c", "backspace"]),
        ("\r\n\n\r\0a\r", ["enter", "enter", "enter", "a", "enter"]),
        ("\x1b[A\x1bOB\x1b[1;2C\x1b[Z\x1b[[A", ["up", "down", "shift+right", "shift+tab", "f1"]),
        ("\x1b\x1b\x03\x1b", ["escape", "escape", "ctrl+c", "escape"]),
        ("\x1bOq\x1bOv\x1bOM\x1bOk", ["1", "6", "enter", "plus"]),
        ("\x1b[1089;5u\x1b[27u\x1b[9;2u", ["ctrl+с", "escape", "shift+tab"]),
        ("こんにちは世界", list("こんにちは世界")),
        ("\x1b[<0;3;4M\x1b[<0;3;4m\x1b[1;2R", ["MouseDown", "MouseUp", "CursorPosition"]),
        ("\x1b[200~q 1\x1b[A\x1b[201~x", ["q 1\x1b[A", "x"]),
        ("\x1bq", []),
    ],
)
def test_what_a_terminal_sends_is_read(sent, keys):
    assert read(sent) == keys
    if sent != "\x1bq":
        assert read(*sent) == keys


@pytest.mark.parametrize("sequence", MALFORMED)
def test_a_sequence_that_means_nothing_types_nothing(sequence):
    assert read(f"a{sequence}b") == ["a", "b"]


def test_a_sequence_that_is_cut_short_types_nothing_and_eats_no_control_key():
    assert read("\x1b[1;5") == []
    assert read("\x1b[1;5\x03") == ["ctrl+c"]


def test_escape_and_then_a_key_is_not_alt():
    assert read("\x1b", "q") == ["escape", "q"]


def test_a_long_paste_is_cut_and_never_spills_as_keys():
    assert read("\x1b[200~", *["1" * 3000] * 9, "\x1b[201~") == ["1" * MAX_PASTE]


def test_a_paste_that_never_ends_gives_way_to_keys(monkeypatch):
    monkeypatch.setattr(decoding, "_PASTE_PATIENCE", -1)
    assert read("\x1b[200~abc", "\x03") == ["abc", "ctrl+c"]


PARTS = [b"\x1b", b"\x1b[", b"\x1b[<", b"\x1b[200~", b"48", b"9" * 9, b"\xff", b"\xd1"]
PARTS += [bytes([byte]) for byte in b"0159;:-u~MmRtO]\\$y?\x07"]


@given(st.lists(st.lists(st.sampled_from(PARTS)).map(b"".join)))
def test_no_bytes_raise_or_leave_the_decoder_deaf(pieces):
    decoder = InputDecoder()
    for piece in pieces:
        decoder.feed(piece)
    decoder.flush()
    assert decoder.patience is None
    assert decoder.feed(b"q")[-1].key == "q"


def meant(typed, bound):
    layouts = Layouts()
    keys = InputDecoder().feed(typed.encode())
    return " ".join(layouts.meant(key, bound.split).key for key in keys)


@pytest.mark.parametrize(
    ("typed", "bound", "keys"),
    [
        ("QйЙ", "q", "q q q"),
        ("aAфФαΑ", "a A", "a A a A a A"),
        (";ρ;r;", "q r", "semicolon r q r semicolon"),
        ("&é\"'(-", "1 2 3 4 5 6", "1 2 3 4 5 6"),
        ("-", "minus 6", "minus"),
        ("хъЖ", "left_square_bracket colon", "left_square_bracket ъ colon"),
        ("３٣\u3000？ｑ", "3 space question_mark q", "3 3 space question_mark q"),
        ("\x1b[1089;5u", "ctrl+c c", "ctrl+c"),
        ("Xж½İ", "q 1", "X ж ½ İ"),
    ],
)
def test_a_key_is_found_through_caps_lock_and_layouts(typed, bound, keys):
    assert meant(typed, bound) == keys


def test_a_bound_key_is_left_as_it_is():
    key = events.Key("S", "S")
    assert Layouts().meant(key, lambda: {"s", "S"}) is key


def judged(key, times):
    keys = HeldKeys()
    return [keys.judge(key, time) for time in times]


@pytest.mark.parametrize("key", ["space", "3"])
@pytest.mark.parametrize(
    ("pause", "interval"), [(0.66, 0.04), (0.5, 0.083), (0.25, 0.033), (1, 0.1), (0.03, 0.03)]
)
def test_a_held_key_is_known_by_its_second_repeat(key, pause, interval):
    times = [0, *(pause + interval * repeat for repeat in range(20))]
    assert judged(key, times) == [Press.FRESH, Press.DOUBTFUL, *[Press.HELD] * 19]
    assert judged(key, [*times, times[-1] + 0.25])[-1] is not Press.HELD


@pytest.mark.parametrize("gap", [0.12, 0.15, 0.2, 0.5, 2])
def test_a_tapped_key_is_never_held(gap):
    assert Press.HELD not in judged("space", [gap * tap for tap in range(20)])


def test_dice_that_arrive_together_were_typed_ahead_and_spaces_were_held():
    assert judged("6", [0] * 6) == [Press.FRESH] * 6
    assert judged("space", [0] * 3) == [Press.FRESH, Press.DOUBTFUL, Press.HELD]


@pytest.mark.parametrize(
    ("locale", "unicode"),
    [
        *((name, True) for name in ("en_US.utf8", "sr_RS.UTF-8@latin", "UTF-8")),
        *((name, False) for name in ("C", "POSIX", "de_DE.ISO-8859-15@euro", "en_IN.ISO-8859-1")),
    ],
)
def test_a_locale_is_utf_8_by_its_name(locale, unicode):
    assert allows_unicode({"LANG": locale}, without_locale=not unicode) is unicode


@pytest.mark.parametrize("otherwise", [True, False])
def test_a_locale_that_names_no_encoding_decides_nothing(otherwise):
    assert allows_unicode({"LANG": "en_IN"}, without_locale=otherwise) is otherwise
