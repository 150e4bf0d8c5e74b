"""Keys and clicks do what the person meant, in a real pseudo-terminal and over real SSH."""

import os
import shlex
import signal
import termios

import psutil
import pytest

from fool_tui.storage.recording import read_game
from fool_tui.ui.terminal.decoder import InputDecoder
from fool_tui.ui.widgets.text_box import TextBox
from tests.support.app import app_with, until
from tests.support.held_keys import TIMED_FOOL, hold
from tests.support.ssh import Served, fool_after, needs
from tests.support.terminal import FOOL, Terminal, tab_to_the_first_name

NONSENSE = "\x1b[99999999999u\x1b[12;34z\x1b[1:2;3:4~\x1b[48;0;0;0;0t\x1b[<0;9;9M\x1b[<0;9;9m"
CYRILLIC_CTRL_C = "\x1b[1089;5u"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.fool"


def play(path, *options, players="Ann,Bob", program=FOOL):
    return [*program, "play", "--players", players, "--speed", "instant", "--save", path, *options]


def events_by_now(terminal, path):
    """Keys are taken in order, so once Help has opened all before it have had their effect."""
    terminal.send("?")
    terminal.wait_for("Help")
    terminal.wait_for("The keys")
    events = read_game(path).history.events
    terminal.send("\x1b")
    terminal.wait_for(lambda: "The keys" not in terminal.text)
    return list(events)


def is_cooked(terminal):
    return bool(termios.tcgetattr(terminal.slave)[3] & termios.ICANON)


def test_a_held_key_plays_one_turn_and_a_new_press_plays_the_next(path):
    with Terminal(play(path, "--seed", "3", program=TIMED_FOOL)) as terminal:
        terminal.wait_for("Ann, roll two dice")
        for turns, key in enumerate(" \r", 1):
            hold(terminal, key)
            assert len(events_by_now(terminal, path)) == turns
        terminal.send("  ")
        terminal.wait_for(lambda: read_game(path).history.count == 4)


def test_a_lone_player_may_hold_space(path):
    with Terminal(play(path, "--bots", "1", "--seed", "3", players="Ann")) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.wait_for(lambda: terminal.send("  ") or read_game(path).history.count > 4)


def test_real_dice_are_read_typed_ahead_on_any_keyboard_but_not_held(path):
    with Terminal(play(path, "--dice", "manual", program=TIMED_FOOL)) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send("1111" + NONSENSE + "&é\x1bOq\x1bOs")
        faces = [event.faces for event in events_by_now(terminal, path)]
        assert faces[:2] == [(1, 1), (1, 1)]
        assert [face for throw in faces for face in throw][:6] == [1, 1, 1, 1, 1, 2]
        terminal.send("\x7f")
        terminal.wait_for(terminal.has_read_all)
        hold(terminal, "2")
        assert len(events_by_now(terminal, path)) == len(faces)


def test_a_held_enter_stops_at_the_form():
    with Terminal(TIMED_FOOL) as terminal:
        terminal.wait_for("New game")
        hold(terminal, "\r")
        terminal.wait_for("Start the journey")
        terminal.send("\x1b")
        terminal.wait_for("Replays")
        assert "Continue" not in terminal.text


def test_a_double_click_answers_once(path):
    command = play(path, "--start", "Bob=30,Cy=60", "--seed", "2", players="Ann,Bob,Cy")
    with Terminal(command) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.click("Space  Roll", times=2)
        assert len(events_by_now(terminal, path)) == 1
        assert read_game(path).history.state.question.options


def test_a_double_click_on_a_lit_tile_moves_once(path):
    """The move to the Magician's tile lights it again, for a swap with the pawn that is there."""
    command = play(
        path,
        "--dice",
        "manual",
        "--rule",
        "move=either",
        "--start",
        "Ann=2,Bob=8",
        players="Ann,Bob,Cy",
    )
    with Terminal(command) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send("16")
        terminal.wait_for("by 6 to 8")
        terminal.click("2 ▲", times=2)
        assert len(events_by_now(terminal, path)) == 2


def test_a_double_click_types_two_real_dice_and_no_more(path):
    with Terminal(play(path, "--dice", "manual")) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.click(" 1   2   3", times=2)
        assert [event.faces for event in events_by_now(terminal, path)] == [(1, 1)]


def test_a_double_click_on_the_menu_stops_at_the_next_screen():
    with Terminal(FOOL) as terminal:
        terminal.click("New game", times=2)
        terminal.wait_for("Start the journey")
        terminal.send("\x1b")
        terminal.wait_for("Replays")


def test_letters_are_keys_on_any_layout_but_text_in_a_box():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("New game")
        for key, shown in (("R", "In a minute"), ("щ", "Theme"), ("ν", "Start the journey")):
            terminal.send(key)
            terminal.wait_for(shown)
            if key != "ν":
                terminal.send("\x1b")
                terminal.wait_for(lambda shown=shown: shown not in terminal.text)
        tab_to_the_first_name(terminal)
        terminal.send("\x15Йé&Qこんにちは\r")
        terminal.wait_for("Йé&Qこんにちは, roll")
        terminal.send(CYRILLIC_CTRL_C)
        assert terminal.wait_exit() == 0
        assert b"\x1b[>" not in terminal.output  # the kitty protocol is never turned on
        assert b"\x1b[?1049h\x1b[=0u" in terminal.output  # and is turned off, if it was left on
        assert b"Traceback" not in terminal.output


def test_a_crash_exits_with_1_and_shows_no_variable(path):
    fault = (
        "import fool_tui.ui.game.screen as s\n"
        "def roll(screen, secret='hunter' + '2'): screen.app.exit(); 1 / 0\n"
        "s.GameScreen.action_roll = roll"
    )
    with Terminal(play(path, program=fool_after(fault))) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send(" ")
        assert terminal.wait_exit() == 1
        assert b"ZeroDivisionError" in terminal.output
        assert b"hunter2" not in terminal.output
        assert is_cooked(terminal)


@needs("bash")
def test_ctrl_z_and_sigstop_give_the_shell_its_terminal_and_fg_takes_it_back(path):
    env = {"PS1": "shell> ", "HISTFILE": "/dev/null"}
    with Terminal(["bash", "--norc", "--noediting", "-i"], env=env) as terminal:

        def back_in_the_game(command):
            terminal.screen.reset()
            terminal.send(command)
            terminal.wait_for("roll two dice")
            assert not is_cooked(terminal)

        terminal.wait_for("shell>")
        back_in_the_game(f"{shlex.join(map(str, play(path, '--seed', '3')))} 2>/dev/null\n")
        (game,) = psutil.Process(terminal.process.pid).children()
        try:
            terminal.send("\x1a")
            terminal.wait_for("Stopped")
            assert is_cooked(terminal)
            assert terminal.output.rfind(b"[?1049l") > terminal.output.rfind(b"[?1049h")
            terminal.send("bg\n")
            terminal.wait_for(lambda: game.status() != "stopped")
            back_in_the_game("fg\n")

            os.kill(game.pid, signal.SIGSTOP)
            terminal.wait_for("Stopped")
            back_in_the_game("fg\n")
            terminal.send(" ")
            terminal.wait_for("Ann rolls")
            terminal.send("q")
            terminal.wait_for("fool resume")
            assert is_cooked(terminal)
        finally:
            if game.is_running():
                game.kill()


def test_ctrl_z_with_no_shell_an_empty_no_color_and_a_bare_locale(path):
    with Terminal(play(path, "--seed", "3"), env={"NO_COLOR": "", "LANG": "en_IN"}) as terminal:
        terminal.wait_for("Ann, roll two dice")
        terminal.send("\x1a")
        terminal.wait_for(lambda: terminal.output.count(b"[?1049h") == 2)
        terminal.send(" ")
        terminal.wait_for("Ann rolls")
        assert b"38;" in terminal.output
        assert not terminal.text.isascii()


def test_a_driver_that_the_user_chose_is_kept(path):
    env = {"TEXTUAL_DRIVER": "textual.drivers.linux_driver:LinuxDriver"}
    with Terminal(play(path), env=env) as terminal:
        terminal.wait_for("Ann, roll two dice")
        assert b"\x1b[?2048$p" in terminal.output  # which only Textual's driver asks


@needs("ssh")
def test_a_guests_keys_are_read_the_same_way(tmp_path):
    with (
        Served(tmp_path, "--open") as served,
        served.client("Ann", env={"LANG": "en_IN"}) as ann,
    ):
        ann.wait_for("Quit")
        assert not ann.text.isascii()
        ann.send(f"{NONSENSE}\x1aЩ")
        ann.wait_for("Theme")
        ann.send("\x1b")
        ann.wait_for(lambda: "Theme" not in ann.text)
        ann.send("t")
        ann.send("Щé&こんにちは\r")
        ann.wait_for("Ann: Щé&こんにちは")
        ann.send(CYRILLIC_CTRL_C)
        assert ann.wait_exit() == 0
        assert "Traceback" not in served.log


@needs("ssh")
def test_a_guests_held_key_stays_on_its_screen(tmp_path):
    with Served(tmp_path, "--open", program=TIMED_FOOL) as served, served.client("Ann") as ann:
        ann.wait_for("Quit")
        ann.send("n")
        ann.wait_for("Waiting room")
        ann.send("\x10")
        ann.wait_for("Theme: ")
        hold(ann, "\x1b")
        ann.wait_for(lambda: "Theme: " not in ann.text)
        ann.settle()
        assert "Waiting room" in ann.text


async def test_an_input_method_can_type_joiners_and_wide_spaces():
    typed, box = "山田\u3000👩\u200d💻می\u200cشود", TextBox(limit=40)
    async with app_with().run_test() as pilot:
        await pilot.app.screen.mount(box)
        pilot.app.screen.set_focus(box)
        for key in InputDecoder().feed(typed.encode()):
            pilot.app.post_message(key)
        await until(pilot, lambda: box.value.endswith("د"))
        assert box.value == typed


def test_ctrl_c_leaves_a_game_in_lines_with_0_where_the_loop_takes_no_signals(path):
    as_on_windows = (
        "import asyncio\n"
        "def refuse(*_): raise NotImplementedError\n"
        "asyncio.SelectorEventLoop.add_signal_handler = refuse\n"
        "import atexit, signal\n"
        "atexit.register(lambda: print('then', signal.getsignal(signal.SIGINT).__name__))"
    )
    with Terminal(play(path, "--plain", program=fool_after(as_on_windows))) as terminal:
        terminal.wait_for("roll two dice")
        terminal.send("\x03")
        assert terminal.wait_exit() == 0
        assert "then default_int_handler" in terminal.text
