import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from engine.text import is_control
from fool_tui.ui.terminal import flow_control as line
from fool_tui.ui.terminal.cells import fills_a_cell_each, pens_for
from fool_tui.ui.terminal.flow_control import GIVE_UP, PROBE, PROBE_EVERY, SLACK, FlowControl
from fool_tui.ui.terminal.painter import Painter

WIDTH, HEIGHT = 16, 3
TRUE = pens_for(ColorSystem.TRUECOLOR)
STYLES = ["none", "bold", "#102030 on #405060", "#708090 on #405060", "underline red", "reverse"]
segments = st.builds(
    Segment, st.text("ab 1─é愚", min_size=1, max_size=3), st.sampled_from(STYLES).map(Style.parse)
)
draws = st.tuples(st.integers(0, 3), st.integers(0, HEIGHT - 1), st.lists(segments, max_size=2))


def painter_of(*rows):
    painter = Painter()
    painter.resize(WIDTH, HEIGHT)
    for y, text in enumerate(rows):
        painter.draw(0, y, [Segment(text)], TRUE)
    return painter


def looks(stream):
    """What the eye sees of each cell: a plain space has no ink, a wide tail is its head's."""
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed(f"\x1b[?7l{stream}")
    cells = [screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH)]
    return [
        c.bg if c.data == " " and not (c.reverse or c.underscore) else c.data and c for c in cells
    ]


@given(st.lists(st.lists(draws, max_size=4), max_size=6))
def test_the_changes_add_up_to_the_whole_picture(frames):
    painter, stream = painter_of(), ""
    for frame in [[], *frames]:
        for x, y, pieces in frame:
            painter.draw(x, y, pieces, TRUE)
        stream += painter.changes()
    painter.forget()
    assert looks(stream) == looks(painter.changes())


def test_only_what_differs_is_sent_and_words_go_whole():
    painter = painter_of("12 Ann rolls  34", "unchanged")
    painter.changes()
    painter.draw(0, 0, [Segment("12 Ann wins   34")], TRUE)
    painter.draw(0, 1, [Segment("unchanged")], TRUE)
    assert painter.changes() == "\x1b[1;4H\x1b[0mAnn wins \x1b[m"
    assert painter.changes() == ""


def test_frames_that_were_never_sent_cost_nothing():
    painter = painter_of("*")
    painter.changes()
    for text in (" *", "  *", "*  "):
        painter.draw(0, 0, [Segment(text)], TRUE)
    assert painter.changes() == ""


def test_one_style_goes_to_each_terminal_at_its_own_depth():
    style = Style.parse("bold #ff0000")
    for depth, codes in [
        (ColorSystem.TRUECOLOR, "0;1;38;2;255;0;0"),
        (ColorSystem.EIGHT_BIT, "0;1;38;5;196"),
        (ColorSystem.STANDARD, "0;1;31"),
        (None, "0;1"),
    ]:
        painter = painter_of()
        painter.draw(0, 0, [Segment("x", style)], pens_for(depth))
        assert f"\x1b[{codes}mx" in painter.changes()


@pytest.mark.parametrize("name", ["❤️x", "👩‍👩‍👧x"])
def test_an_emoji_of_disputed_width_leaves_no_stale_cell(name):
    painter = painter_of("abc 1 2 3 4")
    stream = painter.changes()
    painter.draw(0, 0, [Segment(name)], TRUE)
    stream += painter.changes()
    assert "b" not in [getattr(cell, "data", "") for cell in looks(stream)]
    painter.forget()
    assert looks(stream) == looks(painter.changes())


def test_a_new_accent_on_the_same_letter_is_sent():
    painter = painter_of("e\u0301 a\u0300 o\u0302")
    painter.changes()
    painter.draw(2, 0, [Segment("a\u0308")], TRUE)
    assert [c for c in painter.changes() if c > "~"] == ["\u0301", "\u0308", "\u0302"]


def test_what_is_taken_to_fill_one_cell_does():
    quick = [char for char in map(chr, range(0x3000)) if fills_a_cell_each(char)]
    assert len(quick) > 500
    assert [char for char in quick if cell_len(char) != 1 or is_control(char)] == []


def test_control_characters_are_never_sent():
    assert not {"\x07", "\x9b"} & set(painter_of("a\x07b\x9bc").changes())


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(line, "time", Clock())
    return line.time


def test_a_long_line_is_clear_and_a_queue_is_not(clock):
    distant = FlowControl()
    assert distant.probe() == PROBE
    clock.now += 0.3
    distant.replied()
    assert distant.probe(PROBE_EVERY - 1) == ""
    assert distant.probe(1) == PROBE
    clock.now += 0.3
    assert distant.clear
    clock.now += 2 * SLACK
    assert not distant.clear
    distant.replied()
    assert distant.clear


@pytest.mark.parametrize(("bytes_a_second", "spacing"), [(960, 400), (40_000, 2000), (10**7, 8000)])
def test_a_quicker_line_is_asked_less_often(clock, bytes_a_second, spacing):
    distant = FlowControl()
    for frame in (0, 1000):
        assert distant.probe(frame) == PROBE
        clock.now += 0.05 + frame / bytes_a_second
        distant.replied()
    assert distant.probe(spacing - 2) == ""
    assert distant.probe(3) == PROBE


def test_a_terminal_that_never_replies_is_asked_once_and_never_waited_for(clock):
    mute = FlowControl()
    assert mute.probe() == PROBE
    clock.now += 1
    assert mute.clear
    assert mute.probe(10 * PROBE_EVERY) == ""


def test_a_lost_reply_does_not_freeze_the_screen(clock):
    lossy = FlowControl()
    lossy.replied()
    lossy.probe()
    clock.now += GIVE_UP + 1
    assert lossy.clear
    assert not lossy.owes_reply
