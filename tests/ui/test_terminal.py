"""The real program in a real pseudo-terminal."""

import os
import re
import signal
import termios
from pathlib import Path

import psutil
import pytest

from fool_tui.storage.recording import read_game
from tests.support.ssh import fool_after
from tests.support.terminal import FOOL, Terminal, tab_to_the_first_name
from tests.support.waiting import as_long_as, wait_until

MODES = (b"1049", b"1000", b"1003", b"1006", b"2004")  # the other screen, the mouse, pasting
STALL_AFTER_TAB = """
import time
from fool_tui.ui.input_app import InputApp
async def deliver(app, event, real=InputApp._deliver):
    await real(app, event)
    time.sleep(1.1 if event.key == "tab" else 0)
InputApp._deliver = deliver
"""


def play(path, *more):
    return [*FOOL, "play", "--players", "Ann,Bob", "--seed", "3", "--save", path, *more]


def test_a_game_is_played_to_its_win_and_left(tmp_path):
    path = tmp_path / "game.fool"
    with Terminal(play(path, "--speed", "fast", "--start", "Ann=70,Bob=60")) as terminal:
        terminal.wait_for("Ann, roll two dice")
        for question in as_long_as(lambda: read_game(path).history.state.question):
            # Space and Enter in turn, since one key sent this fast is a held key.
            terminal.send("1" if question.options else " ")
            terminal.send("\r")
            terminal.read()
        terminal.wait_for("Rematch")
        assert f"{read_game(path).winner} wins" in terminal.text
        terminal.send("q")
        assert terminal.wait_exit() == 0


@pytest.mark.parametrize("stop", ["q", "\x03", signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_every_way_of_stopping_restores_the_terminal_and_keeps_the_game(tmp_path, stop):
    path = tmp_path / "game.fool"
    with Terminal(play(path)) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send(" ")
        terminal.wait_for("Ann rolls")
        terminal.send(stop) if isinstance(stop, str) else terminal.process.send_signal(stop)
        assert terminal.wait_exit() == 0
        output = terminal.output
        assert all(output.rfind(b"[?%bl" % m) > output.rfind(b"[?%bh" % m) > 0 for m in MODES)
        assert output.rfind(b"[?25h") > output.rfind(b"[?25l")
        flags = termios.tcgetattr(terminal.slave)[3]
        assert flags & termios.ECHO
        assert flags & termios.ICANON
        assert b"fool resume" in output
    assert read_game(path).history.count == 1


@pytest.mark.parametrize("end", ["hang_up", "kill"])
def test_what_was_shown_survives_a_dropped_terminal_and_kill_9(tmp_path, end):
    path = tmp_path / "game.fool"
    with Terminal(play(path, "--dice", "manual", "--speed", "slow")) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send("23")
        terminal.wait_for("Ann rolls 2+3")
        terminal.hang_up() if end == "hang_up" else terminal.process.kill()
        terminal.wait_exit()
    with Terminal([*FOOL, "resume", path]) as terminal:
        terminal.wait_for("The footstep moves Ann from 6 to 9")


@pytest.mark.parametrize(
    ("command", "shown"),
    [([], "New game"), (["play"], "Traveller, roll"), (["replay", "full-table"], "Step 0/")],
)
def test_a_screen_left_alone_writes_nothing_and_never_wakes(command, shown):
    with Terminal([*FOOL, *command]) as terminal:
        terminal.wait_for(shown)
        threads = Path(f"/proc/{terminal.process.pid}/task")

        def sleeps():
            before = [each.read_text() for each in threads.glob("*/schedstat")]
            silent = terminal.read(1.2) == 0
            return silent and [each.read_text() for each in threads.glob("*/schedstat")] == before

        wait_until(sleeps)


@pytest.mark.parametrize(
    ("env", "absent"),
    [
        ({"NO_COLOR": "1"}, rb"\[[\d;]*\b(3[0-8]|4[0-8]|9[0-7])[;m]"),
        ({"TERM": "xterm"}, rb"[34]8;[25];"),
        ({"TERM": "xterm-256color"}, rb"[34]8;2;\d+;\d+;\d+"),
        ({"LANG": "C"}, rb"[\x80-\xff]"),
    ],
)
def test_a_terminal_gets_nothing_that_it_can_not_show(tmp_path, env, absent):
    with Terminal(play(tmp_path / "game.fool"), env={"COLORTERM": None, **env}) as terminal:
        terminal.wait_for("Ann, roll two dice")
        for key, shown in ((" ", "Ann rolls"), ("?", "The keys"), ("\x10", "Theme: dark")):
            terminal.send(key)
            terminal.wait_for(shown)
        assert re.search(absent, terminal.output) is None


def test_two_enters_in_one_burst_start_a_game():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("New game")
        terminal.send("\r\r")
        terminal.wait_for("Traveller, roll two dice")


def test_a_burst_of_typing_keeps_its_order():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("New game")
        terminal.send("n")
        terminal.wait_for("Start the journey")
        tab_to_the_first_name(terminal)
        terminal.send("999\x7f\x7f\x7fAnna\x7f\r")
        terminal.wait_for("Ann, roll two dice")


def test_a_letter_waits_for_its_tab_though_the_machine_stalls_between_them():
    with Terminal(fool_after(STALL_AFTER_TAB)) as terminal:
        terminal.wait_for("New game")
        terminal.send("n\t\tZed\r")
        terminal.wait_for(", roll two dice")
        assert "Zed, roll" in terminal.text


def test_keys_in_one_burst_follow_the_focus_and_the_screen_that_the_earlier_ones_bring():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("New game")
        terminal.send("n\t\tZed\t\t\tBo\r")
        terminal.wait_for("Zed, roll two dice")
        assert "Bo bot" in terminal.text
        terminal.send(" ")
        terminal.wait_for("Zed rolls")
    with Terminal(FOOL) as terminal:
        terminal.wait_for("Zed")
        terminal.send("n\t\tAnn\r")
        terminal.wait_for("Ann, roll two dice")


def test_a_lone_escape_split_characters_and_a_suspension_are_read_rightly():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("New game")
        terminal.send("n")
        terminal.wait_for("Start the journey")
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.wait_for(lambda: b"[?1049l" in terminal.output)
        terminal.wait_for(lambda: psutil.Process(terminal.process.pid).status() == "stopped")
        terminal.process.send_signal(signal.SIGCONT)
        terminal.wait_for(lambda: terminal.output.count(b"[?1049h") == 2)
        tab_to_the_first_name(terminal)
        for byte in "龍".encode():
            terminal.wait_for(terminal.has_read_all)
            os.write(terminal.master, bytes([byte]))
        terminal.wait_for("龍")
        terminal.send("\x1b")
        terminal.wait_for("Replays")
