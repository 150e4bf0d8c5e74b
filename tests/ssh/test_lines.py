"""The lobby in prose and JSON, through the real OpenSSH client."""

import contextlib
import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from fool_tui.storage.recording import read_game
from tests.support.piped import messages
from tests.support.ssh import HEAD_START, Client, Robot, Served, fool_after, needs, run_alone
from tests.support.waiting import PATIENCE, wait_until

pytestmark = needs("ssh")

# For `fool_after`: the server dies at a step of putting a finished game away.
DIES = """
import os, pathlib, fool_tui.server.{module} as module
def die(*_):
    if not (mark := pathlib.Path(os.environ["FOOL_HOME"], "died")).exists():
        mark.touch()
        os.kill(os.getpid(), 9)
    return step(*_)
step, module.{step} = module.{step}, die
"""


@pytest.fixture
def enter():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    with Served(folder, "--open", program=fool_after(HEAD_START)) as served:
        yield served
        assert "Traceback" not in served.log


def piped(served, name, word, *lines):
    text = "".join(f"{json.dumps(line) if isinstance(line, dict) else line}\n" for line in lines)
    done = run_alone([*served.command(name, key=name), word], text)
    assert done.returncode == 0, done.stderr
    return done.stdout


def together(*plays):
    with ThreadPoolExecutor(len(plays)) as threads:
        return [each.result(PATIENCE) for each in [threads.submit(play) for play in plays]]


def test_quick_starts_a_game_that_runs_as_at_home_and_ends_in_the_lobby(served, enter):
    robot = enter(Robot(served, "Robot"))
    robot.do("quick")
    game = robot.until("game")["game"]
    assert (game["yours"], "file" in game) == (["Robot"], False)
    winner = robot.play_to_the_end()
    robot.until("lobby")
    robot.do("quit")
    assert robot.ending()[0] == 0
    (row,) = wait_until(lambda: messages(piped(served, "Robot", "games --json")))
    assert row["winner"] == winner
    replies = messages(
        piped(served, "Robot", "json", {"do": "go", "id": row["id"]}, {"do": "player"})
    )
    assert replies[-2]["replay"][0]["id"] == row["id"]
    assert replies[-1]["record"]["games"] == 1


def test_three_games_with_one_player_killed_and_one_timed_out_end_in_one_score(served, enter):
    ann, bob, cy = (enter(Robot(served, name)) for name in ("Ann", "Bob", "Cy"))
    ann.do("open")
    ann.do("set", setting="clock=2")
    for guest, name in (bob, "Bob"), (cy, "Cy"):
        ann.do("invite", player=name)
        guest.do("go", id=guest.until("lobby")["lobby"]["tables"][0]["id"])
        guest.until("room")
    ann.do("start")
    first = together(ann.play, bob.play, cy.play)

    cy.process.kill()
    for guest in ann, bob:
        guest.do("rematch")
        guest.until("room")
    cy = enter(Robot(served, "Cy"))
    assert (cy.tables[0]["status"], cy.tables[0]["players"]) == ("invited", ["Bob", "Cy", "Ann"])
    cy.do("go", id=cy.tables[0]["id"])
    second = together(ann.play, lambda: bob.play(ignoring=1), cy.play)
    assert second[0][0][0].items() >= {"player": "Bob", "timed_out": True}.items()

    for guest in ann, bob, cy:
        guest.do("rematch")
    third = together(ann.play, bob.play, cy.play)
    # The dice are free, so the clock's one answer may be the one that wins, and that is no win.
    endings = [game[0][1] for game in (first, second, third)]
    winners = [ending["winner"] for ending in endings if ending.get("credited", True)]
    score = {name: winners.count(name) for name in ("Ann", "Bob", "Cy")}
    assert [last["score"] for _, last in third] == [score] * 3

    def on_the_ladder():
        rows = messages(piped(served, "Ann", "ladder --json"))
        return {row["name"]: row["wins"] for row in rows if row["games"] >= len(winners)}

    assert wait_until(lambda: on_the_ladder() == score)


def test_a_game_over_days_in_prose_from_pipes(served):
    assert "This is the lobby" in piped(served, "Flo", "plain")
    assert "Flo is invited." in piped(served, "Ed", "plain", "challenge flo")
    accepted = piped(served, "Flo", "plain", "1")
    assert "1. Invited: with Ed; rated Free will; by Ed." in accepted
    wait_until(lambda: "1. Your turn: with Ed" in piped(served, "Flo", "plain"))
    assert "Flo rolls" in piped(served, "Flo", "plain", "next", "")
    assert "Sorry, no game is waiting for you." in piped(served, "Gil", "plain", "next")


def test_a_notice_of_another_game_reaches_a_program_in_the_middle_of_one(served, enter):
    hal, ivy = (enter(Robot(served, name)) for name in ("Hal", "Ivy"))
    hal.do("invite", player="Ivy")
    invitation = ivy.until("lobby")["lobby"]["tables"][0]["id"]
    hal.do("quick")
    hal.until("ask")
    ivy.do("go", id=invitation)
    ivy.until("ask")
    ivy.do("resign")
    assert hal.until("your_turn")["id"] == invitation


@pytest.mark.parametrize(
    ("module", "step"),
    [("tables.games", "Games.end"), ("folder", "ServerFolder.drop_seating")],
    ids=["before the result", "after the result"],
)
def test_kill_9_at_the_winning_throw_counts_the_game_once(tmp_path, enter, module, step):
    fault = HEAD_START + DIES.format(module=module, step=step)
    served = enter(Served(tmp_path, "--open", program=fool_after(fault)))
    robot = enter(Robot(served, "Ann"))
    robot.do("quick")
    with contextlib.suppress(AssertionError, BrokenPipeError):
        robot.play_to_the_end()
    assert served.process.wait(PATIENCE) == -signal.SIGKILL
    served.kill()
    served.start()
    wait_until(lambda: not list(served.games.parent.glob("seats/*")))
    won = read_game(next(served.games.iterdir())).winner == "Ann"
    (row,) = messages(piped(served, "Ann", "ladder --json"))
    assert (row["games"], row["wins"]) == (1, won)


def test_bad_lines_are_refused_one_by_one_and_no_file_is_reached(served, tmp_path):
    lines = [
        "nonsense",
        "[]",
        {"do": ["quick"]},
        {"do": "go", "id": 7},
        {"do": "go", "id": "../host_key"},
        {"do": "say", "text": "x" * 5000},
        {"do": "quick", "level": "divine"},
        {"do": "open"},
        {"do": "set", "setting": f"board={served.folder}/home/server/host_key"},
        {"do": "quit"},
        {"do": "quick"},
        {"do": "save", "file": str(tmp_path / "stolen.fool")},
    ]
    output = piped(served, "Mal", "json", *lines)
    assert len(errors := messages(output, "error")) == 9
    assert errors[5] == {"error": "a command can have at most 4,096 bytes"}
    assert errors[-1] == {"error": "the server keeps this game"}
    assert list(tmp_path.iterdir()) == []


def test_answers_piped_far_ahead_play_one_game_and_then_end_the_visit(served):
    output = piped(served, "Yes", "json", {"do": "quick"}, "\n1\n" * 200_000)
    assert len(messages(output, "winner")) == 1


def test_a_guest_who_reads_nothing_is_disconnected(tmp_path, enter):
    limit = "import fool_tui.server.limits as limits; limits.MAX_BACKLOG = 2**12"
    served = enter(Served(tmp_path, "--open", program=fool_after(limit)))
    command = [*served.command("Deaf", key="Deaf"), "plain"]
    deaf = enter(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    try:
        deaf.stdin.write(b"quick\n" + b"rules all\n" * 900)
        deaf.stdin.flush()
        wait_until(lambda: "too much was left unread" in served.log)
    finally:
        deaf.kill()


def test_at_a_terminal_a_line_can_be_mended_and_a_passphrase_is_not_shown(served, enter):
    joy = enter(Client([*served.command("Joy", "-t"), "plain"]))
    joy.wait_for("This is the lobby")
    joy.send("whx\x7fo\x1b[A\r")
    joy.wait_for("Here: Joy (you)")
    joy.send("passphrase open sesame\r")
    joy.wait_for("It has a passphrase.")
    joy.send("\x04")
    assert joy.wait_exit() == 0
    assert b"sesame" not in joy.output
