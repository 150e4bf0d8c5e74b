"""Whole visits to the server, with the real OpenSSH client in pseudo-terminals."""

import contextlib
import re
import shutil
import signal
from random import Random

import pytest

from engine import Player, Setup
from fool_tui.storage.recording import read_game
from tests.support.games import setup_of
from tests.support.ssh import (
    CENSUS,
    HEAD_START,
    PASSWORD,
    PATIENT,
    Client,
    Served,
    Stall,
    by_key,
    fool_after,
    lay_table,
    needs,
    run_alone,
    ssh_command,
)
from tests.support.waiting import as_long_as, wait_until

pytestmark = needs("ssh")

LOBBY, ROOM, MY_TURN = "Open a new table", "Waiting room", "roll two dice"
UP, DOWN, RIGHT, LEFT, ESC = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b"
INSTANT = ("--speed", "instant")


@pytest.fixture
def enter():
    with contextlib.ExitStack() as stack:
        yield stack.enter_context


def total_thrown(client):
    """From the dice, since what a throw leads to can push it out of the log."""
    client.wait_for(lambda: re.search(r"= \d+ ", client.text))
    return int(re.search(r"= (\d+) ", client.text)[1])


def events_in(path):
    return read_game(path).history.count


def play_out(path, *clients):
    """Each client, in seat order, answers when the game file says that it is asked."""
    while question := (history := read_game(path).history).state.question:
        count, everyone = history.count, list(clients)

        def answered(count=count, question=question, everyone=everyone):
            for client in everyone:
                client.read(0)
            if events_in(path) == count and question.seat < len(everyone):
                everyone[question.seat].send(" 1")  # one key sent this fast would count as held
            return events_in(path) > count

        clients[0].wait_for(answered)


def test_two_finish_a_game_while_a_third_watches_and_then_replays_it(tmp_path, enter):
    served = enter(Served(tmp_path, "--open", *INSTANT, program=fool_after(HEAD_START)))
    ann, bob, cy = (enter(served.client(name)) for name in ("Ann", "[red]x", "[/"))
    cy.wait_for(lambda: all(name in cy.text for name in ("Ann", "[red]x", "[/", LOBBY)))
    cy.send("t[b]good luck\r")
    ann.wait_for("[/: [b]good luck")
    ann.send("n")
    bob.choose("5 free")
    bob.wait_for(ROOM)
    cy.choose("Ann, [red]x", "w")
    cy.wait_for(ROOM)
    ann.click("House rules")
    ann.click("bounce")
    bob.wait_for("stop")
    ann.click("Start now")
    ann.wait_for(MY_TURN)
    bob.wait_for("Waiting for Ann")
    cy.wait_for("You are watching")
    cy.send("thello\r")
    bob.wait_for("[/ (watching): hello")
    (path,) = served.games.iterdir()
    play_out(path, ann, bob)
    history = read_game(path).history
    winner = history.setup.names[history.state.winner]
    assert history.setup.rules.ending == "stop"
    for client in (ann, bob, cy):
        client.wait_for(f"{winner} wins")
    cy.wait_for("The journey ends")
    cy.send("m")
    cy.wait_for(LOBBY)  # the game's screen names the winner too
    cy.choose(f"{winner} wins")
    cy.wait_for("Priestess")
    cy.send("\x1b[F")
    cy.wait_for(f"{winner} wins")
    cy.send("q")
    assert cy.wait_exit() == 0
    assert f"begun by Ann, [red]x at table {read_game(path).header.id[:8]}" in served.log
    assert f"{winner} wins" in served.log
    assert "good luck" not in served.log
    assert "Traceback" not in served.log


def test_on_an_open_server_a_seat_comes_back_by_its_code_and_not_by_its_name(tmp_path, enter):
    served = enter(Served(tmp_path, "--open", *INSTANT))
    ann = enter(served.client("Ann"))
    ann.wait_for(LOBBY)
    ann.send("n")
    ann.click("open    ›")
    ann.wait_for("random bot")
    ann.click("Start now")
    ann.wait_for(MY_TURN)
    code = re.search(rb"seat code is (\w{4}-\w{4})", ann.output)[1].decode()
    ann.process.kill()
    ann = enter(served.client("Ann"))
    ann.wait_for(LOBBY)
    assert "Your games" not in ann.text
    ann.send("s")
    ann.wait_for("Type the seat code")
    ann.send(f"{code}\r")
    ann.wait_for(MY_TURN)


def test_a_seat_comes_back_to_its_owner_alone_even_after_kill_9(tmp_path, enter):
    served = enter(Served(tmp_path, *INSTANT, env={"FOOL_PASSWORD": PASSWORD}))

    def visit(name, key=None):
        return enter(served.client(name, key=key, password=PASSWORD))

    ann, bob = visit("Ann", "ann"), visit("Bob")
    ann.wait_for(LOBBY)
    ann.send("n")
    bob.choose("5 free")
    ann.wait_for("Bob")
    ann.click("Start now")
    bob.wait_for("Your seat code is")
    code = re.search(r"seat code is (\w{4}-\w{4})", bob.text)[1]
    ann.process.kill()
    bob.wait_for("Waiting for Ann to come back")
    ann = enter(served.client("Ann", key="ann")).to_the_table()  # her key is remembered
    bob.wait_for("Ann to throw")
    ann.wait_for(MY_TURN)
    ann.send(" ")
    (path,) = served.games.iterdir()
    total = total_thrown(ann)

    served.kill()
    served.start()
    assert sum(read_game(path).history.events[0].faces) == total
    # A public key is no secret: this client can offer Ann's, but not sign with it.
    shutil.copy(tmp_path / "ann.pub", tmp_path / "copied.pub")
    thief = enter(served.client("Ann", f"-i{tmp_path / 'copied.pub'}", key="x", password=PASSWORD))
    bob = visit("Bob")
    thief.wait_for("That name is taken")
    thief.send(ESC)
    bob.wait_for("Ann, Bob away")
    thief.choose("Ann, Bob away")
    thief.wait_for("to come back")
    thief.send(" 1tstill here\r")
    thief.wait_for("Ann 2 (watching): still here")
    assert events_in(path) == 1
    for typed, outcome in (("aaaa-aaaa", "No seat is kept"), (code.upper(), "Your seat code is")):
        bob.send("s")
        bob.wait_for("Type the seat code")
        bob.send(f"{typed}\r")
        bob.wait_for(outcome)
        bob.send(ESC * (typed == "aaaa-aaaa"))
        bob.wait_for(lambda: "Type the seat code" not in bob.text)
    enter(served.client("Ann", key="ann")).to_the_table()
    bob.wait_for("Ann is back")
    assert code not in served.log


def test_those_who_remain_hand_a_seat_to_a_bot(tmp_path, enter):
    path = lay_table(tmp_path, setup_of(Bob=80, Ann=80, rules={"ending": "stop"}))
    ann = enter(enter(Served(tmp_path, *by_key(tmp_path), *INSTANT)).client("Ann", key="key"))
    ann.to_the_table().wait_for("Waiting for Bob to come back")
    ann.send("b")
    ann.wait_for("Let a bot play for Bob")
    ann.send("y")
    wait_until(lambda: events_in(path))
    play_out(path, ann, ann)
    ann.wait_for("wins")
    assert read_game(path).bot_level(0) == "casual"


def test_fifty_resizes_end_drawn_at_the_last_size(tmp_path, enter):
    lay_table(tmp_path, setup_of(Ann=1, Bob=1), seed=3)  # whose first throw turns no card
    served = enter(Served(tmp_path, *by_key(tmp_path), "--speed", "fast"))
    ann, bob = (enter(served.client(name, key="key")).to_the_table() for name in ("Ann", "Bob"))
    ann.wait_for(MY_TURN)
    ann.send(" ")
    chance = Random(5)
    for _ in range(49):
        ann.resize(chance.randint(20, 200), chance.randint(5, 60))
        ann.read(0.03)
    ann.resize(120, 40)
    steady = enter(served.client("Ann", key="key", size=(120, 40))).to_the_table()

    def board(client):
        client.read(0)
        rows = client.text.split("\n")
        return rows[:24], rows[-1]

    steady.wait_for("? Help")
    ann.wait_for(lambda: board(ann) == board(steady))
    assert total_thrown(bob)
    assert "Judgement" in bob.text
    assert "Traceback" not in served.log


def test_colours_come_from_each_client_and_can_be_changed(tmp_path, enter):
    served = enter(Served(tmp_path, "--open", env={"NO_COLOR": "1", "LANG": "C", "TERM": "dumb"}))
    kinds = {"true": rb"[34]8;2;", "256": rb"[34]8;5;", "16": rb"[\[;](9[0-7]|40)m"}

    def depths(output):
        return [depth for depth, codes in kinds.items() if re.search(codes, output)][:1]

    clients = {}
    for term, expected in [
        ("xterm-direct", ["true"]),
        ("tmux-256color", ["256"]),
        ("vt100", []),
        ("screen", ["16"]),
    ]:
        clients[term] = client = enter(served.client("Ann", env={"TERM": term}))
        client.wait_for("Here ─")
        client.wait_for(LOBBY)
        assert depths(client.output) == expected
    plain = enter(served.client("Zoë", env={"LANG": "C"}))
    plain.wait_for(LOBBY)
    assert plain.output.isascii()

    changer, other = clients["screen"], clients["tmux-256color"]
    paper = other.screen.buffer[5][5].bg
    changer.send("o")
    changer.click("dark")
    changer.wait_for("light")
    changer.click("‹     16")
    changer.wait_for("‹    256")
    changer.click("‹    256")
    changer.wait_for(lambda: changer.screen.buffer[0][0].bg == "faf4e6")
    other.resize(90, 30)
    other.wait_for(lambda: "Help" in other.text.split("\n")[29])
    assert other.screen.buffer[5][5].bg == paper
    assert depths(other.output) == ["256"]
    assert not (tmp_path / "home" / "settings.toml").exists()


def test_a_crash_a_flood_and_a_stalled_reader_harm_nobody_else(tmp_path, enter):
    fault = "import fool_tui.ui.lobby.screen as s; s.LobbyScreen.action_do = lambda *_: 1 / 0"
    path = lay_table(tmp_path, setup_of(Ann=70, Bob=70, rules={"ending": "stop"}))
    served = enter(Served(tmp_path, *by_key(tmp_path), *INSTANT, program=fool_after(fault)))
    ann, bob = (enter(served.client(name, key="key")).to_the_table() for name in ("Ann", "Bob"))
    crasher, flooder, sleeper = (enter(served.client(name, key="key")) for name in "CFS")
    for client in (crasher, flooder, sleeper):
        client.wait_for("Playing")
    sleeper.choose("Playing")
    sleeper.wait_for("You are watching")
    sleeper.process.send_signal(signal.SIGSTOP)

    crasher.send("l")
    assert crasher.wait_exit() == 1
    assert b"something went wrong" in crasher.output
    assert not re.search(rb"Traceback|ZeroDivision|\.py", crasher.output)
    assert "ZeroDivisionError" in served.log

    flooder.send("x" * 3000)
    flooder.wait_exit()
    assert b"too much input" in flooder.output
    torrent = run_alone(served.command("T", "-tt", key="key"), "x" * 2**22)
    wait_until(lambda: "too much input" in torrent.stderr + served.log.partition("T came in")[2])

    play_out(path, ann, bob)
    ann.wait_for("wins")
    sleeper.process.send_signal(signal.SIGCONT)
    sleeper.wait_for("wins")


def test_nonsense_from_a_terminal_is_shrugged_off(tmp_path, enter):
    served = enter(Served(tmp_path, "--open"))
    ann = enter(served.client("Ann"))
    ann.wait_for(LOBBY)
    huge_size, no_size = "\x1b[48;99999;99999;1;1t", "\x1b[48;0;0;0;0t"
    clicks = "\x1b[<0;9999;9999M\x1b[<0;9999;9999m\x1b[<0;0;0M"
    for nonsense in (huge_size, no_size + clicks, "\x1b[99999999999u", "\x1b[200~" + "x" * 5000):
        ann.send(nonsense)
        ann.wait_for(ann.has_read_all)
    ann.wait_for(lambda: ann.send("n") or ROOM in ann.text)
    assert "Traceback" not in served.log


def test_a_guest_is_offered_nothing_of_the_owners(tmp_path, enter):
    home = tmp_path / "home"
    (home / "boards").mkdir(parents=True)
    (home / "boards" / "mine.toml").write_text('name = "Secret"\n')
    (home / "settings.toml").write_text('glyphs = "ascii"\nsecret = 1\n')
    lay_table(tmp_path, Setup([Player("Ann"), Player("Page", bot="random")]), hints=True)
    served = enter(Served(tmp_path, *by_key(tmp_path), *INSTANT))
    files = set(home.rglob("*"))
    ann = enter(served.client("Ann", key="key", size=(100, 60))).to_the_table()

    def check_palette():
        ann.send("\x10")
        ann.wait_for("Search for commands")
        ann.wait_for(lambda: ann.send(DOWN) or ann.settle(0.03) or "Theme: " in ann.text)
        ann.send(ESC)
        ann.wait_for(lambda: "Search for commands" not in ann.text)

    ann.wait_for(MY_TURN)
    assert "╭" in ann.text
    check_palette()
    ann.send("su\x13?")
    ann.wait_for("The keys")
    ann.send(ESC)
    ann.wait_for(MY_TURN)
    ann.send("v")
    ann.wait_for(lambda: MY_TURN not in ann.text)
    check_palette()
    ann.send("pnbs")
    ann.wait_for(f"ssh -p {served.port} Ann@")
    ann.wait_for("> game.fool")
    game_id = re.search(r"get (\w+)", ann.text)[1]
    assert game_id == read_game(next(home.rglob("*.fool"))).header.id
    ann.send(ESC)
    ann.wait_for(lambda: "game.fool" not in ann.text)
    ann.send(ESC)
    ann.wait_for(MY_TURN)
    ann.send(ESC)
    ann.wait_for("Your game")
    check_palette()
    ann.send("n")
    ann.click("House rules")
    ann.click("Classic  ›")
    seen = set()
    for _ in as_long_as(lambda: "Classic" not in seen):
        ann.wait_for(lambda: board_in(ann) not in (seen or {"Classic"}))
        seen.add(board_in(ann))
        ann.send(RIGHT)
    assert len(seen) > 1
    ann.send("\x03")
    assert ann.wait_exit() == 0
    assert b"\x1b[?1049l\x1b[?25hGoodbye. Your seat is kept." in ann.output
    shown = re.sub(rb"\x1b\[[\d;?]*[a-zA-Z]", b"", ann.output).decode().lower()
    for word in (
        "secret",
        "screenshot",
        "save as",
        "export",
        "play on",
        "with friends",
        "/tmp",
        ".fool",
    ):
        assert word not in shown.replace("game.fool", "")  # a name on the guest's own machine
    assert set(home.rglob("*")) == files


def board_in(client):
    return re.search(r"Board +‹ *(.*?) *›", client.text)[1]


# From the change of a seat on, each round of the loop is as slow as with many guests.
BUSY = """
import asyncio, os, time
from fool_tui.ui.widgets.picker import Picker
turn = Picker.action_turn
def others(rounds):
    time.sleep(0.1)
    if rounds:
        asyncio.get_running_loop().call_soon(others, rounds - 1)
def action_turn(self, way):
    turn(self, way)
    os.write(2, b"busy")
    others(10)
Picker.action_turn = action_turn
"""


def test_on_a_busy_server_a_click_does_not_overtake_the_one_before(tmp_path, enter):
    served = enter(Served(tmp_path, "--open", *INSTANT, program=fool_after(BUSY)))
    ann = enter(served.client("Ann"))
    ann.wait_for(LOBBY)
    ann.send("n")
    ann.click("open    ›")
    wait_until(lambda: "busy" in served.log)
    ann.click("Start now")
    ann.wait_for(MY_TURN)


def test_nothing_is_kept_of_connections_that_had_no_app(tmp_path, enter):
    only_ours = "import gc; gc.disable()"
    served = enter(Served(tmp_path, "--open", program=fool_after(f"{CENSUS}\n{only_ours}")))
    ann = enter(served.client("Ann"))
    ann.wait_for(LOBBY)
    for word in "whoami", "json":
        assert served.word("Bob", word, key="bob").returncode == 0
    assert served.word("Bob", "whoami", key="eve").returncode == 1
    wait_until(lambda: served.census() == ["Guest", "GuestApp", "Login", "SSHServerConnection"])


def test_nothing_is_kept_of_guests_who_have_gone(tmp_path, enter):
    lay_table(tmp_path, setup_of(Ann=1, Bob=1))
    served = enter(Served(tmp_path, *by_key(tmp_path), program=fool_after(CENSUS)))
    ann, bob = (enter(served.client(name, key="key")).to_the_table() for name in ("Ann", "Bob"))
    ann.wait_for(MY_TURN)
    ann.send(f"{RIGHT} ")
    assert total_thrown(bob)
    bob.send("?")
    wait_until(lambda: "HelpScreen" in served.census())
    bob.send("\x1b")
    ann.process.kill()
    wait_until(lambda: "HelpScreen" not in served.census())
    wait_until(lambda: served.census().count("GuestApp") == 1)
    assert served.census().count("GameScreen") == 1
    bob.send("q")
    wait_until(lambda: not served.census())


def test_a_guest_on_a_stalled_line_plays_on_and_is_spared_the_frames(tmp_path, enter):
    # Some games are over before the stall is. This one has 56 events.
    path = lay_table(tmp_path, Setup([Player("Ann"), Player("Page", bot="random")]), seed=5)
    served = Served(tmp_path, *by_key(tmp_path), "--speed", "fast", program=fool_after(PATIENT))
    line = Stall(enter(served).port)
    line.check_frames_are_dropped(
        enter(Client(ssh_command(tmp_path, line.port, "Ann", key="key"))).to_the_table(), path
    )
