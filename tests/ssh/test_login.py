"""Running `fool` after logging in through OpenSSH's own server."""

import os
import shlex
import subprocess

import psutil
import pytest

from fool_tui.library.games import find_latest
from tests.support.ssh import PATIENT, Client, Sshd, Stall, fool_after, needs, run_alone
from tests.support.terminal import FOOL
from tests.support.waiting import PATIENCE, wait_until

pytestmark = needs("ssh", "sshd", "tmux")

PLAY = [*FOOL, "play", "--players", "Ann,Bob", "--seed", "1", "--speed", "fast"]
MY_TURN = "Ann, roll two dice"


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("sshd")) as sshd:
        yield sshd


def remote(*command):
    return shlex.join(["env", f"FOOL_HOME={os.environ['FOOL_HOME']}", *map(str, command)])


def running(home):
    """The programs that use this data folder, but for the test itself and its `ssh`."""
    return [
        process
        for process in psutil.process_iter(["environ", "cmdline"])
        if (process.info["environ"] or {}).get("FOOL_HOME") == str(home)
        and process.info["cmdline"][:3] == FOOL
    ]


@pytest.mark.parametrize(
    ("term", "lang"),
    [
        ("xterm", "C.UTF-8"),
        ("xterm-256color", "C"),
        ("tmux-256color", "C.UTF-8"),
        ("screen", "C.UTF-8"),
        ("linux", "C.UTF-8"),
    ],
)
def test_it_plays_on_each_terminal(sshd, term, lang):
    shell = f'{remote(*PLAY)}; echo status $?; read typed; echo "[$typed]"'
    with Client([*sshd.command("-t"), shell], env={"TERM": term, "LANG": lang}) as client:
        client.wait_for(MY_TURN)
        client.send(" ")
        client.wait_for("Ann rolls")
        client.send("q")
        client.wait_for("status 0")
        client.send("\r")
        client.wait_for("[]")  # no reply to a cursor query was left over for the shell
    assert client.output.isascii() == (lang == "C" or term == "linux")
    assert (b"38;5;" in client.output) == ("256" in term)
    assert b"38;2;" not in client.output


def test_it_plays_inside_tmux(sshd, tmp_path):
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", tmp_path / "tmux"]
    try:
        with Client([*sshd.command("-t"), remote(*tmux, "new", *PLAY)], size=(80, 25)) as client:
            client.wait_for(MY_TURN)
            client.send(" ")
            client.wait_for("Ann rolls")
            client.send("q")
            assert client.wait_exit() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True, timeout=PATIENCE)


def test_a_dumb_terminal_or_none_gets_plain_lines(sshd):
    with Client([*sshd.command("-t"), remote(*PLAY)], env={"TERM": "dumb"}) as client:
        client.wait_for("roll two dice")
        client.send("\r")
        client.wait_for("Ann rolls")
    piped = run_alone([*sshd.command("-T"), remote(*PLAY)], "\n")
    assert "Ann rolls" in piped.stdout
    assert "\x1b" not in piped.stdout + client.output.decode()


def test_a_dropped_line_leaves_a_game_to_resume_and_no_process(sshd, home):
    with Client([*sshd.command("-t"), remote(*PLAY, "--speed", "slow")]) as client:
        client.wait_for(MY_TURN)
        client.send(" ")
        client.wait_for("Ann rolls")
        assert running(home)
        client.process.kill()
        wait_until(lambda: not running(home))
    assert find_latest().game.events == 1
    with Client([*sshd.command("-t"), remote(*FOOL, "resume")]) as client:
        client.wait_for("Ann rolls")


def test_a_stalled_line_takes_keys_and_is_spared_the_frames(sshd, tmp_path):
    line, path = Stall(sshd.port), tmp_path / "game.fool"
    play = [*fool_after(PATIENT), *PLAY[len(FOOL) :], "--save", path]
    command = [*sshd.command("-t", port=line.port), remote(*play)]
    with Client(command) as client:
        line.check_frames_are_dropped(client, path)
