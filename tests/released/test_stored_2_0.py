"""What release 2.0 stored opens whole, and play goes on from it."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest

from fool_tui.storage.recording import read_game
from fool_tui.storage.settings import Settings
from tests.support.lan_programs import LOOPBACK, Programs
from tests.support.phones import Phone
from tests.support.piped import Piped, messages, run_fool
from tests.support.release import holds, ports_of_our_own, verified
from tests.support.ssh import Robot, Served, back_then, needs
from tests.support.terminal import FOOL, Terminal

STORED = Path(__file__).with_name("2.0")
SECRETS = {"Ann": "a" * 32, "Zoë": "b" * 32}  # as their browsers kept them


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(STORED, tmp_path / "2.0")


@pytest.fixture
async def come_back():
    """A browser that returns with its secret alone."""
    phones = []

    async def connect(link, name):
        phones.append(phone := Phone(link))
        phone.secret = SECRETS[name]
        return await phone.connect()

    yield connect
    for phone in phones:
        await phone.drop()


@pytest.fixture
def served(copy, service):
    """The restored server, which asks for its password. Its notices go to our own service."""
    folder = copy / "served"
    for name in ("Ann", "Bob", "Cy"):
        (folder / name).chmod(0o600)
    env = {"FOOL_HOME": str(folder / "home")}
    assert run_fool("admin", "restore", folder / "backup.zip", env=env).returncode == 0
    urls = folder / "home/server/notify.toml"
    urls.write_text(re.sub(r":\d+/", f":{service.server_port}/", urls.read_text()))
    with Served(folder, "--web", "127.0.0.1:0", program=back_then(1798600000)) as served:
        yield served


def test_the_settings_are_read_and_the_app_remembers_free_will(copy, monkeypatch):
    monkeypatch.setenv("FOOL_HOME", str(copy / "app"))
    settings = Settings.load()
    assert (settings.speed, settings.problems) == ("instant", [])
    with Terminal(FOOL) as app:
        app.wait_for("New game")
        app.send("n")
        app.wait_for("► Free will")


async def test_the_party_opens_its_link_again_and_its_phones_finish(copy, monkeypatch, come_back):
    monkeypatch.setenv("FOOL_HOME", str(copy / "party"))
    with Piped("resume", *LOOPBACK) as host:
        link = host.until("link")["link"]
        assert link.endswith("#lmeEFxY5UtHFMZLh4cmuHg")
        game = host.until("game")["game"]
        assert holds(game, {"events": 5, "yours": [], "rules": {"move": "either", "swap": "both"}})
        ann, zoe = [await come_back(link, name) for name in SECRETS]
        assert (ann.can("answer"), zoe.can("answer")) == (False, True)
        ending, *_ = await asyncio.gather(
            asyncio.to_thread(host.until, "winner"), ann.play(), zoe.play()
        )
    assert verified(game["file"])[0]["winner"] == ending["winner"]


async def test_the_lan_game_goes_on_after_its_timeouts_and_its_resignation(copy):
    async def resume(name):
        within = ("env", f"FOOL_HOME={copy / 'lan' / name}")
        return await programs.start(name, "resume", within=within)

    paths = list(copy.glob("lan/*/games/*"))
    assert [report["last_hash"][:16] for report in verified(*paths)] == ["ad869e0d8c144e7f"] * 2
    game = read_game(paths[0])
    assert (game.header.lan["protocol"], game.resigned) == (2, {2})
    assert game.timed_out == {1, 2, 8, 9, 10}
    with ports_of_our_own(copy.glob("lan/*/seats/*.json")):
        async with Programs(copy) as programs:
            for each in [await resume(name) for name in ("ann", "bob")]:
                assert await each.exits() == (0, "")
    assert all(report["proven"] and report["winner"] for report in verified(*paths))


@needs("ssh")
def test_the_server_keeps_its_host_key_remembered_keys_results_and_chat(served):
    done = served.word("Ann", "ladder --json", "-oStrictHostKeyChecking=yes", key="Ann")
    rows = {row["name"]: (row["wins"], row["rated_games"]) for row in messages(done.stdout)}
    assert rows == {"Bob": (1, 1), "Ann": (0, 1)}
    assert "Permission denied" in served.word("Dee", "whoami", key="Dee").stderr
    with Robot(served, "Cy") as cy:
        seen = [(row["status"], row["players"]) for row in cy.tables]
        assert seen == [("invited", ["Cy", "Ann"]), ("playing", ["Ann", "Zoë"])]  # none of Bob's
    with Robot(served, "Bob") as bob:
        (row,) = (row for row in bob.tables if row["status"] == "your_turn")
        assert row["rated"]
        bob.do("go", id=row["id"])
        assert holds(bob.until("chat"), {"chat": "Back tomorrow, Ann", "player": "Bob"})
        bob.send("")
        assert bob.until("event")["event"] == 1


@needs("ssh")
def test_the_server_sends_notices_by_its_file_but_none_to_someone_already_told(served, service):
    with Robot(served, "Bob") as bob:
        bob.do("invite", player="Cy")
        bob.until("lobby")
    assert [served.admin("notify", name).returncode for name in ("Ann", "Bob", "Cy")] == [1, 0, 0]
    assert [(topic, "trial" in text) for topic, text in service.got] == [
        ("bob", True),
        ("group", True),
    ]


@needs("ssh")
async def test_the_browser_has_its_seat_at_the_server_and_finishes_its_game(served, come_back):
    with Robot(served, "Ann") as ann:
        (row,) = (row for row in ann.tables if row["players"] == ["Ann", "Zoë"])
        ann.do("go", id=row["id"])
        assert ann.until("game")["game"]["events"] == 1
        ann.do("share")
        link = ann.until("link")["link"]
        assert link.endswith("#JHBEGJNCZ9n-AI4MqTeltg")
        zoe = await come_back(link, "Zoë")
        (_, ending), _ = await asyncio.gather(asyncio.to_thread(ann.play), zoe.play())
    assert ending["winner"] in ("Ann", "Zoë")
