"""The README's commands, run as typed from an empty folder.

With FOOL_UNDER_TEST naming an installed `fool`, this is the trial of that install.
"""

import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import aiohttp
import pytest

from tests.support.phones import Phone
from tests.support.piped import Piped, run_fool
from tests.support.ssh import PASSWORD, Served, needs
from tests.support.terminal import FOOL, Terminal

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")
LINES = "".join(re.findall(r"^```sh\n(.*?)^```", README, re.M | re.S)).splitlines()
COMMANDS = [shlex.split(line, comments=True)[1:] for line in LINES if line.startswith("fool ")]


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    (found,) = (each for each in COMMANDS if set(words) <= set(each))
    return found


def test_every_command_is_tried_here():
    assert [each[0] for each in COMMANDS] == [
        "party",
        "daily",
        "play",
        "resume",
        "replay",
        "export",
        "print",
        "stats",
        "host",
        "serve",
        "play",
        "simulate",
    ]


def test_ci_installs_and_tests_as_the_readme_says():
    script = (ROOT / ".ci" / "run").read_text().replace(" --quiet", "").splitlines()
    (tests,) = (line for line in LINES if "pytest" in line)
    assert set(tests.split(" && ")) <= set(script)


def test_enter_twice_starts_a_game():
    with Terminal(FOOL) as terminal:
        for shown in ("New game", "Start the journey"):
            terminal.wait_for(shown)
            terminal.send("\r")
        terminal.wait_for("Traveller, roll two dice")
        terminal.send(" ")
        terminal.wait_for("Traveller rolls")
        terminal.send("q")
        assert terminal.wait_exit() == 0


async def test_a_phone_joins_a_party():
    with Piped(*command("party"), "--listen", "127.0.0.1:0") as host:
        phone = await Phone(host.until("link")["link"], "Ann").connect()
        async with aiohttp.request("GET", phone.base) as page:
            assert "Your name" in await page.text()
        await phone.drop()
        assert phone.room["seat"] == 0


def test_the_daily_journey():
    with Terminal([*FOOL, *command("daily")]) as terminal:
        terminal.wait_for("Traveller, roll two dice")


def test_a_board_to_print():
    assert run_fool(*command("print")).returncode == 0
    assert "Magician" in Path("board.html").read_text(encoding="utf-8")


def test_play_and_resume():
    for arguments in (command("play", "--bots"), command("resume")):
        with Terminal([*FOOL, *arguments]) as terminal:
            terminal.wait_for("Ann, roll two dice")
            terminal.send("q")
            assert terminal.wait_exit() == 0


def test_a_bundled_replay():
    with Terminal([*FOOL, *command("replay")]) as terminal:
        terminal.wait_for("Step 0/")
        terminal.send("\x1b[F")
        terminal.wait_for("Iris wins")


def test_a_page_to_send():
    assert run_fool(*command("export")).returncode == 0
    assert "Ada" in Path("game.html").read_text(encoding="utf-8")


def test_a_plain_game_to_its_end():
    # With one rival, the only choices are those of Temperance and the Devil.
    done = run_fool(*command("--plain"), typed="\n\n\n1\n" * 240)
    assert re.search(r"(Traveller|Page) wins", done.stdout)
    assert re.search(r"Traveller +1 ", run_fool(*command("stats")).stdout)


def test_simulate():
    done = run_fool(*command("simulate"))
    assert done.returncode == 0
    assert "2,000" in done.stdout


def test_a_lan_game_of_three_to_its_end():
    loopback = ("--listen", "127.0.0.1:0")
    with Piped(*command("host"), *loopback, "--no-announce") as ann:
        opened = ann.until("listening")
        joining = ("join", opened["listening"], "--code", opened["code"], *loopback, "--name")
        with (
            Piped(*joining, "Bob") as bob,
            Piped(*joining, "Cy") as cy,
            ThreadPoolExecutor() as pool,
        ):
            winners = set(pool.map(Piped.play_to_the_end, (ann, bob, cy)))
    assert len(winners) == 1


@needs("ssh")
def test_serve(tmp_path):
    served = Served(tmp_path, *command("serve")[1:], env={"FOOL_PASSWORD": PASSWORD})
    with served, served.client("Ann", password=PASSWORD) as client:
        client.wait_for("Welcome, Ann.")
        with served.client("Bob", password=PASSWORD) as second:
            second.wait_for("Welcome, Bob.")
