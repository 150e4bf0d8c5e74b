"""`fool admin`, on a real server with real clients."""

import contextlib
import json
import re
import shlex
import socket
import stat

import pytest

from engine import Player, Setup
from fool_tui.cli.admin import WORDS
from fool_tui.cli.entry import build_parser
from fool_tui.server.owner.control import MAX_ORDER
from fool_tui.server.store.sanctions import as_network
from fool_tui.storage.recording import read_game
from tests.support.piped import messages, run_fool
from tests.support.ssh import Served, lay_table, needs
from tests.support.waiting import PATIENCE, wait_until

pytestmark = needs("ssh")


@pytest.fixture
def enter():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def served(tmp_path):
    lay_table(tmp_path, Setup([Player("Ann"), Player("Bob")]))
    with Served(tmp_path, "--open", "--speed", "instant") as served:
        yield served
        assert "Traceback" not in served.log


def come(served, name, key=None):
    """The app, once the server counts it in."""
    before = served.log.count(" came in ")
    client = served.client(name, key=key)
    client.wait_for(lambda: served.log.count(" came in ") > before and "Quit" in client.text)
    return client


def test_who_say_kick_and_close(served, enter):
    (path,) = served.games.iterdir()
    id = read_game(path).header.id
    ann, eve = enter(come(served, "Ann", "key")), enter(come(served, "[b]Eve 2"))
    ann.send("j")
    ann.wait_for("roll two dice")
    who = [
        (r["name"], r["address"], r["table"])
        for r in messages(served.admin("who", "--json").stdout)
    ]
    assert who == [("Ann", "127.0.0.1", id), ("[b]Eve 2", "127.0.0.1", None)]
    assert f"Ann from 127.0.0.1, at table {id[:8]}" in served.admin("who").stdout

    assert served.admin("say", "Tea", "[red]now").returncode == 0
    for client in ann, eve:
        client.wait_for("Tea [red]now")
    assert served.admin("kick", "[B]eve", "2").stdout == "[b]Eve 2 is disconnected.\n"
    eve.wait_exit()
    assert b"owner has disconnected you" in eve.output

    assert served.admin("tables").stdout == f"{id[:8]}  Ann, Bob\n"
    assert served.admin("close", id[:8]).returncode == 0
    ann.wait_for("closed this table")
    served.kill()
    served.start()
    assert served.admin("tables", "--json").stdout == ""
    assert read_game(path).header.id == id


def test_a_ban_ends_every_connection_and_outlasts_the_server(served, enter):
    (seats,) = served.games.parent.glob("seats/*")
    code = json.loads(seats.read_text())["seating"]["claims"]["0"]["code"]
    clients = [enter(come(served, "Ann", "key")) for _ in range(2)]
    clients[0].send("j")
    clients[0].wait_for("roll two dice")
    assert served.admin("ban", "ANN").stdout == "Ann is banned.\n"
    for client in clients:
        client.wait_exit()
        assert b"banned you" in client.output
    served.kill()
    served.start()
    for name, key in ("Ann", "key"), ("Angel", "key"), ("Аnn", None):
        refused = served.word(name, "whoami", key=key)
        assert (refused.returncode, "banned" in refused.stderr) == (1, True)
    sneak = enter(come(served, "Sneak"))
    sneak.send("s")
    sneak.wait_for("seat code")
    sneak.send(f"{code}\r")
    sneak.wait_for("are banned")
    assert served.admin("bans").stdout.startswith("name Ann: banned since 20")
    assert served.admin("unban", "ann").returncode == 0
    assert "your turn" in served.word("Ann", "games", key="key").stdout


def test_an_address_is_banned_though_a_guest_is_named_like_one(served, enter):
    pest = enter(come(served, "127.0.0.0/8"))
    assert "add --name or --address" in served.admin("ban", "127.0.0.0/8").stderr
    assert served.admin("ban", "--address", "127.0.0.1").stdout == "127.0.0.1/32 is banned.\n"
    pest.wait_exit()
    assert "you are banned" in served.run("Bob", key="key", command=["whoami"]).stderr
    assert served.admin("unban", "::ffff:127.0.0.1").returncode == 0
    assert served.word("Bob", "whoami", key="key").returncode == 0
    assert as_network("2001:db8::7") == "2001:db8::/64"


def test_a_mute_holds_at_once_and_under_another_name(served, enter):
    ann = enter(come(served, "Ann", "key"))
    assert served.admin("mute", "ann").returncode == 0
    served.kill()
    assert messages(served.admin("bans", "--json").stdout)[0]["kind"] == "mute"
    served.start()
    ann = enter(come(served, "Angel", "key"))
    ann.send("tboo\r")
    ann.wait_for("has muted you")
    assert served.admin("unmute", "ann").returncode == 0
    ann.wait_for("You may chat again")


@pytest.mark.parametrize("running", [True, False])
def test_a_lost_key_is_replaced_with_the_owners_code(served, enter, running):
    finder = enter(come(served, "Ann", "key"))
    (seats,) = served.games.parent.glob("seats/*")
    wait_until(lambda: "account " in seats.read_text())
    if not running:
        served.kill()
    link = re.search(r"link \S+", served.admin("reset", "ann").stdout)[0]
    finder.wait_exit()
    assert (b"has reset this name" in finder.output) == running
    if not running:
        served.start()
    assert "belongs to someone else" in served.word("Ann", "whoami", key="key").stderr
    assert served.word("Ann", link, key="new").stdout.startswith("You are Ann.")
    assert "your turn" in served.word("Ann", "games", key="new").stdout
    assert link.split()[1] not in served.log


def test_a_mistake_is_one_line(served):
    def refusal(*words):
        done = served.admin(*words)
        assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
        assert "\x1b" not in done.stderr
        return done.stderr

    assert "nobody is connected as zed" in refusal("kick", "zed")
    assert "not banned" in refusal("unban", "zed")
    assert "nobody owns" in refusal("reset", "zed")
    assert "no table" in refusal("close", "../games")
    assert "control characters" in refusal("say", "\x1b[2J")
    served.kill()
    assert "no server is running" in refusal("who")
    elsewhere = run_fool("admin", "bans", env={"FOOL_HOME": str(served.folder / "typo")})
    assert "no server has run in" in elsewhere.stderr
    assert not (served.folder / "typo").exists()


def test_in_a_folder_too_deep_for_a_socket_orders_need_the_token(tmp_path):
    (deep := tmp_path / ("deep" * 30)).mkdir()
    with Served(deep, "--open") as served:
        control = served.games.parent / "control.json"
        assert stat.S_IMODE(control.stat().st_mode) == 0o600
        address = "127.0.0.1", json.loads(control.read_text())["port"]
        with socket.create_connection(address, PATIENCE) as line:
            line.sendall(b'guess {"word": "ban", "text": "ann"}\n')
            assert line.recv(100) == b""
        with socket.create_connection(address, PATIENCE) as line:
            line.sendall(bytes(MAX_ORDER))
            assert line.recv(100) == b""
        assert served.admin("bans").stdout == "Nobody is banned or muted.\n"
        served.process.terminate()
        wait_until(lambda: not control.exists())


@pytest.mark.parametrize("word", WORDS)
def test_each_word_has_an_example_that_parses(word, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    parser = build_parser(["admin"])
    with pytest.raises(SystemExit):
        parser.parse_args(["admin", word, "--help"])
    example = capsys.readouterr().out.split("example: fool ")[1]
    assert parser.parse_args(shlex.split(example)).word == word
