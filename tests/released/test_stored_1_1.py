"""What release 1.1 stored opens whole, and play goes on from it."""

import re
import shutil
from pathlib import Path

import pytest

from fool_tui.storage.recording import read_game
from tests.support.lan_programs import Programs
from tests.support.piped import Piped, messages, run_fool
from tests.support.release import holds, ports_of_our_own, verified
from tests.support.ssh import Robot, Served, back_then, needs
from tests.support.terminal import FOOL, Terminal

STORED = Path(__file__).with_name("1.1")
NOTE = "Zoë ran out of time <here>"
GAMES = sorted(path.relative_to(STORED) for path in STORED.rglob("*.fool"))


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "1.1")


def exported(path, home):
    done = run_fool("export", path, "--format", "json", env={"FOOL_HOME": str(home)})
    return messages(done.stdout)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_game_reads_as_it_did_and_its_export_is_imported(copy, game):
    export = (copy / "exports" / game).with_suffix(".jsonl")
    released = messages(export.read_text("utf-8"))
    assert holds(exported(copy / game, (copy / game).parents[1]), released)
    again, elsewhere = copy / "again.fool", copy / "elsewhere"
    run_fool("import", export, "-o", again, env={"FOOL_HOME": str(elsewhere)})
    assert holds(exported(again, elsewhere), released)


def test_every_game_verifies_unchanged(copy):
    assert len(GAMES) == 14
    for game, report in zip(GAMES, verified(*(copy / game for game in GAMES)), strict=True):
        assert report["proven"] == (game.parts[0] == "lan")
        assert (copy / game).read_bytes() == (STORED / game).read_bytes()


def test_the_series_at_home_goes_on_with_its_score_its_stand_in_and_its_note(copy, monkeypatch):
    monkeypatch.setenv("FOOL_HOME", str(copy / "home"))
    with Piped("resume") as resumed:
        game = resumed.until("game")["game"]
        assert holds(game, {"clock": 2, "score": {"Ann": 1}, "rules": {"move": "either"}})
        assert resumed.until("ask")["player"] == "Ann"
        resumed.send({"do": "take_back"})
        assert "take-backs" in resumed.until("error")["error"]
    (first,) = set(copy.glob("home/games/*")) - {Path(game["file"])}
    assert NOTE in run_fool("replay", first, typed="notes\n").stdout
    (stats,) = messages(run_fool("stats", "--json").stdout)
    assert stats["players"]["Ann"]["wins"] == 1


def test_the_app_remembers_free_will_and_lists_the_branch(copy):
    with Terminal(FOOL, env={"FOOL_HOME": str(copy / "app")}) as app:
        app.wait_for("Continue")
        app.send("n")
        app.wait_for("► Free will")
        app.send("\x1b")
        app.wait_for("Board editor")
        app.send("v")
        app.wait_for(lambda: re.search(r"branch, step 6 +Ada, Leo", app.text))


async def test_the_lan_rematch_is_played_to_its_end_and_adds_to_the_score(copy):
    async def resume(name):
        within = ("env", f"FOOL_HOME={copy / 'lan' / name}")
        return await programs.start(name, "resume", within=within)

    with ports_of_our_own(copy.glob("lan/*/seats/*.json")):
        async with Programs(copy) as programs:
            ann, bob = [await resume(name) for name in ("ann", "bob")]
            for each in (ann, bob):
                assert await each.exits() == (0, "")
    ending = ann.lines[-1]
    assert ending == bob.lines[-1]
    assert ending["score"]["Ann"] == 1 + (ending["winner"] == "Ann")
    assert all(report["proven"] for report in verified(*copy.glob("lan/*/games/*")))


async def test_the_lan_game_with_a_timeout_and_resignations_goes_on_under_its_own_digests(copy):
    async def resume(name):
        within = ("env", f"FOOL_HOME={copy / 'lan' / name}")
        return await programs.start(name, "resume", within=within)

    with ports_of_our_own(copy.glob("lan/*/seats/*.json")):
        async with Programs(copy) as programs:
            cy, dee = [await resume(name) for name in ("cy", "dee")]
            for each in (cy, dee):
                assert await each.exits() == (0, "")
    paths = [next(copy.glob(f"lan/{name}/games/*")) for name in ("cy", "dee")]
    assert all(report["proven"] and report["winner"] for report in verified(*paths))
    game = read_game(paths[0])
    assert (game.header.lan["protocol"], game.timed_out, game.resigned) == (1, {1}, {2, 3})


@needs("ssh")
def test_the_backup_restores_the_host_key_names_results_games_and_invitations(copy):
    folder = copy / "served"
    for name in ("Ann", "Bob", "Cy"):
        (folder / name).chmod(0o600)  # git keeps no such mode, and ssh insists on it
    env = {"FOOL_HOME": str(folder / "home")}
    assert run_fool("admin", "restore", folder / "backup.zip", env=env).returncode == 0
    with Served(folder, "--open", program=back_then(1798200000)) as served:
        done = served.word("Ann", "ladder --json", "-oStrictHostKeyChecking=yes", key="Ann")
        wins = {row["name"]: row["wins"] for row in messages(done.stdout)}
        assert wins == {"Ann": 1, "Bob": 0}
        assert served.word("Ann", "games", key="Bob").returncode == 1
        with Robot(served, "Ann") as ann:
            rows = {row["status"]: row for row in ann.tables}
            assert rows["invited"]["players"] == ["Ann", "Cy"]
            in_play = rows.get("your_turn") or rows["waiting"]
            assert in_play["rated"]
            ann.do("go", id=in_play["id"])
            assert ann.until("game")["game"]["yours"] == ["Ann"]


@needs("ssh")
def test_a_killed_server_keeps_what_was_only_in_its_write_ahead_log(copy):
    folder = copy / "killed"
    for name in ("Ann", "Bob"):
        (folder / name).chmod(0o600)
    with Served(folder, "--open") as served:
        assert served.word("Ann", "games", key="Bob").returncode == 1
        assert served.word("Ann", "games", key="Ann").returncode == 0
        assert served.admin("unban", "Eve").returncode == 0
