"""What release 1.0 stored opens whole, and play goes on from it.

These tests use only the command line and files, so they hold however the code inside is arranged.
"""

import contextlib
import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.support.lan_programs import Programs
from tests.support.piped import messages, run_fool
from tests.support.release import holds, ports_of_our_own, verified
from tests.support.ssh import Served, needs
from tests.support.terminal import FOOL, Terminal

STORED = Path(__file__).with_name("1.0")
GAMES = sorted(path.relative_to(STORED) for path in STORED.rglob("*.fool"))


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "1.0")


def as_released(game):
    """What 1.0 exported from this game, which is a path inside the folder."""
    return messages((STORED / "exports" / game).with_suffix(".jsonl").read_text("utf-8"))


def added_to(copy, path):
    """The events that follow 1.0's, which must all still be there."""
    old = as_released(path.relative_to(copy))
    new = messages(run_fool("export", path, "--format", "json").stdout)
    assert holds(new[: len(old)], old)
    return [line for line in new[len(old) :] if "event" in line]


def test_every_game_verifies_and_reads_as_it_did(copy):
    assert len(GAMES) == 6
    for game, report in zip(GAMES, verified(*(copy / game for game in GAMES)), strict=True):
        assert report["events"] == sum("event" in line for line in as_released(game))
        assert report["proven"] == (game.parts[0] == "lan")
        assert added_to(copy, copy / game) == []
        assert (copy / game).read_bytes() == (STORED / game).read_bytes()


def test_an_export_is_imported(copy):
    (path,) = copy.glob("lan/ann/games/*")
    path.unlink()
    (export,) = copy.glob("exports/lan/ann/games/*")
    assert run_fool("import", export, "-o", path).returncode == 0
    assert added_to(copy, path) == []


def test_the_game_at_home_goes_on_with_real_dice(copy):
    (path,) = copy.glob("home/games/*")
    done = run_fool("resume", "--json", typed="1 1\n", env={"FOOL_HOME": str(copy / "home")})
    assert (done.returncode, done.stderr) == (0, "")
    assert holds(added_to(copy, path)[0], {"player": "Zoë", "faces": [1, 1]})


def test_the_board_is_known_by_its_name(copy):
    options = ("--board", "Zoë's road", "--json")
    done = run_fool("play", *options, env={"FOOL_HOME": str(copy / "home")})
    (game,) = (game for game in GAMES if game.parts[0] == "home")
    assert holds(messages(done.stdout)[0]["game"]["board"], as_released(game)[0]["board"])


def test_the_app_keeps_the_settings_the_draft_and_the_last_game(copy):
    home = copy / "home"
    (old,) = home.glob("games/*.fool")
    with Terminal(FOOL, env={"FOOL_HOME": str(home)}) as app:
        app.wait_for("Continue")
        app.send("o")
        shown = {"Theme": "light", "Glyphs": "unicode", "Speed": "fast"}
        for name, value in (shown | {"Reach": "off", "Chances": "on", "Bell": "off"}).items():
            app.wait_for(lambda pattern=rf"{name}\W+{value}\b": re.search(pattern, app.text))
        app.send("\x1b")
        app.wait_for("Board editor")
        app.send("b")
        app.wait_for("the board that you left unsaved")
        app.send("\x1b")
        app.wait_for("Continue")
        app.send("n")
        app.wait_for("Start the journey")
        app.send("\r")
        app.wait_for("roll two dice")
        app.send("66\r")  # real dice, as in the last game
        app.wait_for("You went from 1 to 13")
        app.send("q")
        assert app.wait_exit() == 0
    (new,) = set(home.glob("games/*.fool")) - {old}
    began, thrown, *_ = messages(run_fool("export", new, "--format", "json").stdout)
    assert thrown["faces"] == [6, 6]
    before = as_released(old.relative_to(copy))[0]
    assert holds(began, {key: before[key] for key in ("players", "board", "rules")})
    for name in ("settings.toml", "board-draft.toml"):
        now, then = ((top / "home" / name).read_text("utf-8") for top in (copy, STORED))
        assert holds(tomllib.loads(now), tomllib.loads(then))
    assert not list(home.glob("*.bak"))  # made only of settings that couldn't all be read


async def test_the_lan_game_is_played_to_its_end_from_the_stored_secrets_and_addresses(copy):
    async def resume(name):
        within = ("env", f"FOOL_HOME={copy / 'lan' / name}")
        return await programs.start(name, "resume", within=within, stop_at=0)

    with ports_of_our_own(copy.glob("lan/*/seats/*.json")):
        async with Programs(copy) as programs:
            ann, zoe, sue = everyone = [await resume(name) for name in ("ann", "zoe", "sue")]
            seats = [(await each.sees("game"))["game"]["yours"] for each in everyone]
            assert seats == [["Ann"], ["Zoë"], []]
            await ann.sees("notice", lambda text: "Sue is watching" in text)
            for each in (ann, zoe):
                each.play()
            for each in everyone:
                assert await each.exits() == (0, "")
    paths = sorted(copy.glob("lan/*/games/*.fool"))
    first, *others = (added_to(copy, path) for path in paths)
    assert others == [first, first]
    ending = {"winner": sue.lines[-1]["winner"], "events": first[-1]["event"], "proven": True}
    assert holds(verified(*paths), [ending] * 3)


@needs("ssh")
def test_the_server_keeps_its_key_password_games_and_seats(copy):
    folder = copy / "served"
    (folder / "ann").chmod(0o600)  # git keeps no such mode, and ssh insists on it
    server = folder / "home" / "server"
    password = (server / "password").read_text().strip()
    (seats,) = server.glob("seats/*.json")
    code = json.loads(seats.read_text())["seats"][1]["code"]
    game = server / "games" / f"{seats.stem}.fool"
    (finished,) = set(server.glob("games/*.fool")) - {game}

    with contextlib.ExitStack() as stack:
        served = stack.enter_context(Served(folder, "--speed", "instant"))
        assert (server / "password").read_text().strip() == password

        def visit(name, key=None):
            known_host = "-oStrictHostKeyChecking=yes"
            return stack.enter_context(served.client(name, known_host, key=key, password=password))

        bob = visit("Bob")
        bob.wait_for("Ann, Bob away")
        bob.wait_for(f"{verified(finished)[0]['winner']} wins")
        ann = visit("Ann", key="ann").to_the_table()
        ann.wait_for("Priestess")
        bob.send("s")
        bob.wait_for("Type the seat code")
        bob.send(f"{code}\r")
        bob.wait_for("Your seat code is")

        def one_more_event(size):
            for client in (ann, bob):
                client.send(" 1")
                client.read(0.15)
            return game.stat().st_size > size

        for _ in range(20):
            ann.wait_for(lambda size=game.stat().st_size: one_more_event(size))  # noqa: B008
            if len(played := {line["player"] for line in added_to(copy, game)}) == 2:
                break
    assert played == {"Ann", "Bob"}
    assert added_to(copy, finished) == []
    assert "Traceback" not in served.log


def test_a_finished_game_counts_in_the_records(copy):
    games = shutil.copytree(copy / "served/home/server/games", copy / "mine" / "games")
    (stats,) = messages(run_fool("stats", "--json", env={"FOOL_HOME": str(games.parent)}).stdout)
    assert (stats["games"], stats["players"]["Ann"]["wins"]) == (1, 1)
