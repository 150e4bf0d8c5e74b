import pytest

from fool_tui.library import games as library
from fool_tui.library.games import find_latest
from fool_tui.library.index import saved_games
from fool_tui.storage import game_file
from fool_tui.storage.locked_file import HeldFile
from fool_tui.storage.recording import read_game
from tests.support.piped import messages
from tests.support.results import save_finished
from tests.support.unprivileged import unprivileged

MANUAL = ("play", "--json", "--dice", "manual", "--players", "Ann,Bob", "--save", "game.fool")


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["--rule", "duels=off"], 2, "unknown house rule 'duels'"),
        (["--rule", "ending=soft"], 2, "bounce, stop, exact"),
        (["--rule", "exact"], 2, "NAME=VALUE"),
        (["--players", "Ann,ann"], 2, "two players are named"),
        (["--players", "Ann,,Bob"], 2, "can't be empty"),
        (["--players", "Ann,B\x1b[2J"], 2, "control characters"),
        (["--players", "Ann,\udcff"], 2, "control characters"),
        (["--players", "Ann"], 2, "add --bots"),
        (["--players", ""], 2, "not 0"),
        (["--players", "A,B,C,D,E,F,G"], 2, "2 to 6 players, not 7"),
        (["--bots", "6"], 2, "2 to 6 players, not 7"),
        (["--bots", "many"], 2, "whole number"),
        (["--level", "god"], 2, "unknown bot level 'god'"),
        (["--bots", "3", "--level", "random,casual"], 2, "2 levels for 3 bots"),
        (["--start", "Zed=3"], 2, "the players are Traveller, Page"),
        (["--start", "Page=87"], 2, "1 to 86"),
        (["--start", "Page"], 2, "NAME=TILE"),
        (["--seed", "9" * 30], 2, "whole number"),
        (["--dice", "loaded"], 2, "invalid choice"),
        (["--bot", "1"], 2, "unrecognized arguments: --bot"),
        (["--plain", "--json"], 2, "not allowed"),
        (["--board", "nowhere.toml"], 1, "no board file"),
        (["--save", "."], 1, "already exists"),
    ],
    ids=ascii,
)
def test_a_bad_command_line_is_one_line_and_leaves_no_file(fool, args, status, cause):
    run = fool("play", *args)
    assert (run.status, run.out, saved_games()) == (status, "", [])
    assert cause in run.err
    assert run.err.removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    ("args", "seated"),
    [
        ([], {"Traveller": None, "Page": "casual"}),
        (["--bots", 2], {"Traveller": None, "Page": "casual", "Knight": "casual"}),
        (["--players", " Ann , Bob"], {"Ann": None, "Bob": None}),
        (
            ["--players", "", "--bots", 2, "--level", "RANDOM"],
            {"Page": "random", "Knight": "random"},
        ),
        (["--level", "random, casual"], {"Traveller": None, "Page": "random", "Knight": "casual"}),
    ],
)
def test_who_is_seated(fool, args, seated):
    players = messages(fool("play", "--json", *args).out)[0]["game"]["players"]
    assert {player["name"]: player["bot"] for player in players} == seated


def test_options_take_any_letter_case(fool):
    args = ["--dice", "Manual", "--rule", "Ending = EXACT", "--start", "traveller = 86"]
    out = fool("play", "--json", *args, "--speed", "FAST", typed="4\n").out
    assert messages(out)[-1]["winner"] == "Traveller"


def test_save_never_overwrites(fool, tmp_path):
    (tmp_path / "game.fool").write_text("precious")
    assert fool(*MANUAL).status == 1
    assert (tmp_path / "game.fool").read_text() == "precious"


def test_resume_asks_the_very_question_that_was_open(fool):
    left = messages(fool(*MANUAL, "--start", "Bob=7", typed="3 3\n4\n").out)[-1]
    assert (left["player"], left["for"]) == ("Bob", "duel")
    out = fool("resume", "game.fool", "--json", typed="2\n").out
    assert messages(out, "ask")[0] == left
    assert messages(out)[-1]["tiles"] == {"Ann": 8, "Bob": 6}


def test_resume_takes_the_latest_unfinished_game(fool):
    assert "no unfinished game" in fool("resume").err
    fool("play", "--players", "Ann,Bob")
    fool("play", "--players", "", "--bots", 2)
    assert "Players: Ann and Bob." in fool("resume").out


def test_resume_tells_of_a_newer_game_that_it_cannot_read(fool):
    fool("play", "--players", "Ann,Bob")
    fool("play", "--players", "Cy,Di")
    newest = find_latest().game.path
    newest.write_bytes(newest.read_bytes().replace(b"Cy", b"Cz"))
    status, out, err = fool("resume")
    assert (status, "Players: Ann and Bob." in out) == (0, True)
    assert f"passed over {newest}: the set-up is damaged" in err


@pytest.mark.parametrize("folder", [".", "games"])
def test_no_command_takes_an_unreadable_folder_for_an_empty_one(fool, home, folder):
    fool("play")
    (home / folder).chmod(0)
    with unprivileged():
        runs = {name: fool(*name.split()) for name in ("resume", "stats", "play", "replay", "")}
        assert fool("rules", "--board", "quick").status == 0
    (home / folder).chmod(0o700)
    assert [run.status for run in runs.values()] == [1, 1, 1, 0, 0]
    assert all("permission denied" in run.out + run.err for run in runs.values())


def test_the_plain_menu_has_the_records_and_never_waits_for_the_index(fool, monkeypatch):
    monkeypatch.setattr(library, "_GLANCE", 0)
    save_finished(1, winner="Bob")
    out = fool(typed="continue\nrecords\nzed\nbob\n\nquit\n").out
    for line in (
        "Continue: look for an unfinished game.",
        "Sorry, there is no unfinished game.",
        "Classic: Bob has won 1 of 1 (100%).",
        "Sorry, no finished game counts for 'zed'",
        "Against Ann: 1 to 0 in 1 game.",
    ):
        assert line in out


@pytest.mark.parametrize("content", [b"", b"not a game", bytes(range(256))])
def test_a_file_that_is_no_game_is_refused_untouched(fool, tmp_path, content):
    (tmp_path / "x.fool").write_bytes(content)
    status, _, err = fool("resume", "x.fool")
    assert (status, err.count("\n"), "x.fool" in err) == (1, 1, True)
    assert (tmp_path / "x.fool").read_bytes() == content


def test_a_damaged_game_goes_on_in_a_new_file(fool, tmp_path):
    fool(*MANUAL, typed="1 1\n2 2\n1 1\n")
    path = tmp_path / "game.fool"
    data = path.read_bytes()
    path.write_bytes(damaged := data[:-50] + bytes([data[-50] ^ 1]) + data[-49:])
    refused = fool("resume", path)
    assert (refused.status, "--save NEW" in refused.err) == (1, True)
    status, _, err = fool("resume", path, "--save", "new.fool", typed="1 1\n")
    assert (status, "damaged after event 1" in err) == (0, True)
    assert read_game(tmp_path / "new.fool").history.events == [(0, (1, 1)), (1, (1, 1))]
    assert path.read_bytes() == damaged


def test_a_torn_last_record_costs_only_itself(fool, tmp_path):
    fool(*MANUAL, typed="1 1\n2 2\n")
    path = tmp_path / "game.fool"
    path.write_bytes(path.read_bytes()[:-3])
    assert "cut off" in fool("resume", path, typed="3 3\n").err
    assert read_game(path).history.events == [(0, (1, 1)), (1, (3, 3))]


@pytest.fixture
def lock_down(monkeypatch):
    """Permission bits don't bind root, whom tests may run as."""

    def refuse_to_write(path, mode):
        if path.name == "game.fool":
            raise OSError(30, "Read-only file system")
        return HeldFile(path, mode)

    monkeypatch.setattr(game_file, "HeldFile", refuse_to_write)


@pytest.mark.usefixtures("lock_down")
def test_a_read_only_game_goes_on_in_a_new_file(fool):
    fool(*MANUAL, typed="1 1\n")
    status, _, err = fool("resume", "game.fool")
    assert (status, "read-only file system; add '--save NEW'" in err) == (1, True)
    assert "Bob walks" in fool("resume", "game.fool", "--save", "new.fool", typed="2 2\n").out


@pytest.mark.usefixtures("lock_down")
def test_a_finished_game_shows_its_result_even_when_read_only(fool):
    won = messages(fool(*MANUAL, "--start", "Ann=86", typed="2 2\n").out)[-1]
    assert messages(fool("resume", "game.fool", "--json").out)[-1] == won
    assert fool("resume", "game.fool").out.endswith("Game over: Ann wins in turn 1.\n")
