import json
import re

import psutil
import pytest
from rich.cells import cell_len

from fool_tui.cli import main
from fool_tui.storage.boards import write_board
from fool_tui.words.path import TILE_AT
from tests.support.piped import run_fool
from tests.support.random_setups import ENDLESS
from tests.support.terminal import FOOL, Terminal

FOR_EVER = [*FOOL, "simulate", "--games", 10**9, "--players", 2, "--seed", 1]


@pytest.fixture
def simulate(capsys):
    def run(flags):
        assert main(["simulate", "--jobs", "1", *flags.split()]) == 0
        return capsys.readouterr().out

    return run


def test_json_is_the_same_whatever_the_jobs_or_the_hash_seed():
    flags = ["simulate", "--games", 30, "--players", 3, "--seed", 4, "--json"]
    one, two = (run_fool(*flags, "--jobs", n, env={"PYTHONHASHSEED": str(n)}) for n in (1, 2))
    assert one.stdout == two.stdout
    report = json.loads(one.stdout)
    assert (report["games"], report["stopped"], report["interrupted"]) == (30, 0, False)
    assert sum(report["seat_wins"]) == pytest.approx(1)
    turns = sum(int(turns) * games for turns, games in report["lengths"].items())
    assert report["mean_turns"] == turns / 30
    for wins, (low, high) in zip(report["seat_wins"], report["seat_intervals"], strict=True):
        assert low < wins < high


def test_a_run_without_a_seed_reports_the_one_that_repeats_it(simulate):
    first = simulate("--games 3 --json")
    assert simulate(f"--games 3 --json --seed {json.loads(first)['seed']}") == first


def test_the_heat_map_lies_on_the_boards_path_with_each_tiles_landings(simulate):
    flags = "--games 20 --players 2 --seed 1"
    landings = json.loads(simulate(f"{flags} --json"))["landings"]
    lines = simulate(flags).split("in an average game\n")[1].splitlines()
    for (column, row), tile in TILE_AT.items():
        cell = slice(1 + 7 * column, 7 + 7 * column)
        assert int(lines[3 * row + 1][cell][:2]) == tile
        assert lines[3 * row + 2][cell].strip() == f"{landings[str(tile)] / 20:.2f}"


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_a_piped_report_fits_80_columns_with_no_escape_code(locale):
    flags = ["--games", 12, "--strategy", "expert,casual,random,random,random,random", "--rotate"]
    text = run_fool("simulate", *flags, env={"LANG": locale, "FORCE_COLOR": "1"}).stdout
    assert max(map(cell_len, text.splitlines())) < 80
    assert "\x1b" not in text
    assert text.isascii() == (locale == "C")
    for part in ("12 games of 6 players", "Length", "Wins by seat", "Wins by bot", "49 Death"):
        assert part in text


def test_endless_games_are_counted_and_the_limit_is_stated(simulate, tmp_path):
    write_board(tmp_path / "endless.toml", ENDLESS)
    text = simulate(f"--games 2 --players 2 --max-turns 40 --board {tmp_path / 'endless.toml'}")
    assert "Stopped with no winner after turn 40: 2 (100.0%)." in text
    assert "Half end" not in text


def test_house_rules_reach_the_games(simulate):
    flags = "--games 40 --players 2 --seed 1 --json"
    usual, exact = (json.loads(simulate(flags + rule)) for rule in ("", " --rule ending=exact"))
    assert exact["rules"]["ending"] == "exact"
    assert exact["mean_turns"] != usual["mean_turns"]


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--games 0", 2, "from 1 to 1,000,000,000"),
        ("--players 7", 2, "from 2 to 6"),
        ("--jobs 0", 2, "from 1 to 1,024"),
        ("--strategy clever", 2, "use random, casual, expert"),
        ("--strategy=", 2, "use random, casual, expert"),
        ("--players 3 --strategy expert,random", 2, "2 levels for 3 seats"),
        (f"--strategy {','.join(['random'] * 7)}", 2, "7 levels for 6 seats"),
        ("--board missing.toml", 1, "missing.toml"),
    ],
)
def test_bad_input_gets_one_line(flags, status, words):
    done = run_fool("simulate", *flags.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_prints_the_games_so_far(jobs):
    with Terminal([*FOR_EVER, "--jobs", jobs], size=(80, 130)) as terminal:
        terminal.wait_for("of 1,000,000,000 games")
        terminal.send("\x03")
        assert terminal.wait_exit() == 130
        assert re.match(r"[\d,]+ games? of 2 players on Classic +\n", terminal.text)
        assert "Interrupted" in terminal.text
        assert "Wins by seat" in terminal.text
        assert "Traceback" not in terminal.text


def test_workers_do_not_outlive_a_killed_simulation():
    # Under a shell that stays, since a terminal's hang-up would end the workers anyway.
    command = ["sh", "-c", '"$@"; read -r line', "sh", *FOR_EVER, "--jobs", 2]
    with Terminal(command) as terminal:
        terminal.wait_for("of 1,000,000,000 games")
        (simulation,) = psutil.Process(terminal.process.pid).children()
        workers = simulation.children()
        assert len(workers) >= 2
        simulation.kill()
        terminal.wait_for(lambda: all(map(is_gone, workers)))


def test_a_killed_worker_is_an_error_not_a_hang():
    with Terminal([*FOR_EVER, "--jobs", 2]) as terminal:
        terminal.wait_for("of 1,000,000,000 games")
        psutil.Process(terminal.process.pid).children(recursive=True)[-1].kill()
        assert terminal.wait_exit() == 1
        assert "try --jobs 1" in terminal.text


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
