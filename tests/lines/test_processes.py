"""What only a real process shows: signals, locks, full disks and odd standard streams."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from fool_tui.library.index import saved_games
from fool_tui.storage.recording import read_game
from tests.support.piped import Piped, messages, run_fool
from tests.support.platforms import WINDOWS, needs_posix
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE

if not WINDOWS:
    import resource

BOTS = ("play", "--players", "", "--bots", 6, "--level", "random", "--seed", 4)
MANUAL = ("play", "--players", "Ann,Bob", "--dice", "manual")


def the_game():
    (path,) = saved_games()
    return read_game(path)


def disk_of(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_one_seed_gives_one_game_under_any_hash_seed():
    runs = [run_fool(*BOTS, "--json", env={"PYTHONHASHSEED": seed}) for seed in ("1", "2")]
    assert messages(runs[0].stdout, "event") == messages(runs[1].stdout, "event") != []


def test_kill_nine_at_any_moment_loses_no_shown_event(fool, tmp_path):
    fool(*BOTS, "--save", "whole.fool")
    whole = read_game(tmp_path / "whole.fool").history.events
    for moment in range(1, len(whole), len(whole) // 5):
        path = tmp_path / f"{moment}.fool"
        with Piped(*BOTS, "--save", path) as game:
            while game.until("event")["event"] < moment:
                pass
            game.process.kill()
            shown = moment + game.process.stdout.read().count('{"event"')
            game.process.wait(PATIENCE)
        assert read_game(path).history.events[:shown] == whole[:shown]
        assert fool("resume", path).status == 0
        assert read_game(path).history.events == whole


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGINT"])
@needs_posix("signals")
def test_a_signal_leaves_the_game_ready_to_resume(fool, name):
    with Piped(*MANUAL) as game:
        game.send("1 1")
        game.until("event")
        question = game.until("ask")
        game.process.send_signal(getattr(signal, name))
        assert game.ending() == (0, "")
    assert messages(fool("resume", "--json").out)[-1] == question


@needs_posix("signals")
def test_a_signal_is_heard_while_the_reader_has_stalled():
    with Piped(*MANUAL) as game:
        game.until("ask")
        game.send("x\n" * 5000)  # the replies are more than a pipe holds
        game.until("error")
        game.process.terminate()
        assert game.ending() == (0, "")


def test_a_reader_that_goes_away_ends_the_program_quietly():
    with Piped(*MANUAL) as game:
        game.until("ask")
        game.process.stdout.close()
        game.send("1 1")
        assert game.ending() == (0, "")
    assert the_game().history.count == 1


@pytest.mark.parametrize("leave", ["\x03", "\x04", "quit\n", None], ids=repr)
def test_a_dumb_terminal_gets_prose_and_every_way_out(leave):
    with Terminal(FOOL, env={"TERM": "dumb"}) as terminal:
        terminal.wait_for("Play: you and one bot.")
        terminal.send("\n\n")
        terminal.wait_for("Traveller rolls")
        terminal.send(leave) if leave else terminal.hang_up()
        assert terminal.wait_exit() == 0
        assert b"\x1b" not in terminal.output
        assert b"Traceback" not in terminal.output
        assert leave is None or b"The game is saved" in terminal.output
    assert the_game().history.count >= 1


def test_a_person_can_quit_while_bots_play():
    with Terminal([*FOOL, *BOTS, "--plain", "--speed", "slow"]) as terminal:
        terminal.wait_for("Page rolls")
        terminal.send("\nquit\n")
        assert terminal.wait_exit() == 0
    assert the_game().history.state.winner is None


def test_a_second_writer_is_told_so(fool):
    with Piped(*MANUAL) as game:
        game.until("ask")
        status, _, err = fool("resume")
        assert (status, "being played in another program" in err) == (1, True)
        game.send("1 1")
        assert game.until("event")["tiles"]["Ann"] == 3


def test_programs_started_together_keep_a_sound_game_each():
    with ThreadPoolExecutor() as pool:
        assert [run.returncode for run in pool.map(lambda _: run_fool(*BOTS), range(3))] == [0] * 3
    games = [read_game(path) for path in saved_games()]
    assert [(game.problem, game.history.state.question) for game in games] == [(None, None)] * 3


@needs_posix("limits on file size")
def test_a_full_disk_holds_the_answer_until_the_game_is_saved_elsewhere(tmp_path):
    old, new = tmp_path / "old.fool", tmp_path / "new.fool"
    with Piped(*MANUAL, "--save", old) as game:
        game.until("ask")
        limit = (old.stat().st_size + 5, resource.RLIM_INFINITY)
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, limit)
        game.send("1 1")
        assert "file too large" in game.until("error", "event")["error"]
        assert game.until("ask")["ask"] == "save"
        game.send({"do": "retry"})
        assert "file too large" in game.until("error", "event")["error"]
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (limit[1], limit[1]))
        game.send({"do": "save", "file": str(new)})
        assert game.until("saved") == {"saved": str(new), "moved": True}
        assert game.until("event")["faces"] == [1, 1]
        assert game.until("ask")["player"] == "Bob"
    assert (read_game(old).history.count, read_game(old).problem) == (0, None)
    assert read_game(new).history.count == 1


@needs_posix("limits on file size")
def test_bots_wait_for_a_full_disk_and_go_on_after_a_retry():
    with Piped(*BOTS, preexec_fn=disk_of(1500)) as game:
        assert game.until("ask")["ask"] == "save"
        resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        game.send({"do": "retry"})
        assert game.until("winner", "error")["winner"]


@pytest.mark.parametrize("typed", ["", "\n" * 100])
@needs_posix("limits on file size")
def test_a_full_disk_with_nobody_to_ask_ends_with_a_sound_game(typed):
    done = run_fool(*BOTS, "--json", typed=typed, preexec_fn=disk_of(1500))
    assert (done.returncode, "--save NEW" in done.stderr) == (1, True)
    assert the_game().history.count == len(messages(done.stdout, "event")) > 0


@needs_posix("limits on file size")
def test_a_disk_too_full_to_begin_leaves_no_file():
    done = run_fool(*BOTS, preexec_fn=disk_of(100))
    assert (done.returncode, "file too large" in done.stderr, saved_games()) == (1, True, [])


@pytest.mark.parametrize("redirect", ["</dev/null", "<&-", "<answers", "<answers >&-"])
@needs_posix("file descriptors")
def test_any_standard_input_will_do(tmp_path, redirect):
    (tmp_path / "answers").write_text("1 1\n")
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *FOOL, *MANUAL]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (the_game().history.count, the_game().problem) == ("answers" in redirect, None)


@needs_posix("file descriptors")
def test_a_non_blocking_input_is_waited_for():
    with Piped(*MANUAL, preexec_fn=lambda: os.set_blocking(0, False)) as game:
        game.until("ask")
        game.send("1 1")
        assert game.until("event")["faces"] == [1, 1]


def test_json_is_utf8_under_any_locale():
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    args = ("play", "--json", "--dice", "manual", "--players", "Ann,Bob,灯里")
    out = run_fool(*args, typed="3 4\n灯里\n", env=env).stdout
    assert messages(out)[-1]["tiles"] == {"Ann": 1, "Bob": 1, "灯里": 8}


@pytest.mark.parametrize("args", ["play --json", "play --plain", "", "--help", "play --help"])
def test_line_front_ends_load_no_heavy_library(args):
    report = run_fool(*args.split(), typed="\n", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in report.splitlines()}
    assert "engine" in loaded
    assert not loaded & {"textual", "rich", "asyncssh", "zeroconf", "cryptography"}
