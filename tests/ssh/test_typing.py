"""One Enter is one answer however it is sent, and a passphrase is never shown."""

import json

import pytest

from engine import Refusal
from fool_tui.storage.recording import read_game
from fool_tui.table.chat import Person
from fool_tui.typed import LineEnds
from tests.support.ssh import Client, Served, needs, run_alone
from tests.support.terminal import FOOL, Terminal

ENTERS = ["\r", "\n", "\r\n", "\r\0"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("typing"), "--open", "--speed", "instant") as served:
        yield served
        assert "Traceback" not in served.log


@pytest.mark.parametrize("enter", ENTERS)
def test_an_enter_is_one_line_end_wherever_the_stream_is_cut(enter):
    sent = f"a{enter}{enter}b{enter}".encode()
    for cut in range(len(sent)):
        ends = LineEnds()
        assert b"".join(map(ends.unify, (sent[:cut], b"", sent[cut:]))) == b"a\n\nb\n"


@pytest.mark.parametrize("enter", ENTERS)
@pytest.mark.parametrize("mode", ["--plain", "--json"])
def test_each_piped_enter_is_one_throw_at_home(tmp_path, enter, mode):
    path = tmp_path / "game.fool"
    run_alone(
        [*FOOL, "play", "--players", "Ann,Bob", "--seed", "1", "--save", path, mode], enter * 2
    )
    assert read_game(path).history.count == 2


@pytest.mark.parametrize("enter", ENTERS[:3])
def test_each_typed_enter_is_one_throw_at_home(tmp_path, enter):
    path = tmp_path / "game.fool"
    command = [*FOOL, "play", "--players", "Ann,Bob", "--seed", "1", "--save", str(path), "--plain"]
    with Terminal(command) as terminal:
        terminal.wait_for("Press Enter")
        terminal.send(f"{enter}where{enter}{enter}quit{enter}")
        terminal.wait_for("The game is saved")
    assert read_game(path).history.count == 2


def test_a_line_feed_is_enter_in_the_app_at_home():
    with Terminal(FOOL) as terminal:
        terminal.wait_for("Settings")
        terminal.send("\n")
        terminal.wait_for("Traveller")


@needs("ssh")
@pytest.mark.parametrize("enter", ENTERS)
def test_enter_works_in_the_app_over_ssh(served, enter):
    with served.client(name := f"App{ENTERS.index(enter)}") as guest:
        guest.wait_for("Open a new table")
        guest.send(enter)
        guest.wait_for(f"{name}, roll")


@needs("ssh")
@pytest.mark.parametrize("enter", ENTERS)
@pytest.mark.parametrize("terminal", ["-T", "-tt"])
def test_each_enter_is_one_json_line_over_ssh(served, enter, terminal):
    sent = f"{json.dumps({'do': 'help'})}{enter}" * 2
    said = run_alone([*served.command("Json", terminal), "json"], sent).stdout
    assert (said.count('"commands"'), said.count('"error"')) == (2, 0)


@needs("ssh")
def test_an_enter_in_two_packets_is_one_line_of_prose(served):
    with Client([*served.command("Joy", "-t"), "plain"]) as joy:
        joy.wait_for("This is the lobby")
        for count, sent in enumerate(["who\r", "\nwho\r", "\0who\n", "who\r\n"], 1):
            joy.send(sent)
            joy.wait_for(lambda count=count: joy.output.count(b"Here: ") == count)
    assert b"not a command" not in joy.output


@needs("ssh")
def test_a_passphrase_is_not_shown_however_and_wherever_it_is_typed(served):
    words = [
        "/passphrase ",
        " PassPhrase\t",
        "ｐａｓｓｐｈｒａｓｅ\u3000",
        "passphrase=",
        "password ",
    ]
    with Client([*served.command("Kim", "-t"), "plain"]) as kim:
        for place, sign in ("who", "Here: "), ("quick", "roll two dice"):
            kim.send(f"{place}\r")
            kim.wait_for(sign)
            kim.send("".join(f"{word}sesame-seed\r" for word in words))
        kim.send("tile 49\r")
        kim.wait_for(lambda: b"Tile 49" in kim.output)
    assert b"It has a passphrase." in kim.output
    assert b"sesame" not in kim.output


def test_a_passphrase_typed_into_chat_is_not_sent():
    with pytest.raises(Refusal, match="not sent"):
        Person("Kim").says("/Passphrase open sesame", "Kim")
    assert Person("Kim").says("passphrases are a bore", "Kim").text == "passphrases are a bore"
