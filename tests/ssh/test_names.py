"""Names, keys and a guest's words, through the real OpenSSH client."""

import contextlib
import re
import subprocess

import asyncssh
import pytest

from engine import Player, Setup
from fool_tui.server.people.passphrases import hash_passphrase
from fool_tui.server.store.store import Store
from fool_tui.storage.recording import read_game
from tests.support.piped import messages
from tests.support.ssh import (
    PASSWORD,
    Client,
    Served,
    fingerprint,
    lay_table,
    make_key,
    needs,
    run_alone,
)
from tests.support.waiting import PATIENCE, wait_until

pytestmark = needs("ssh")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    lay_table(folder, Setup([Player("Old"), Player("Timer")]))
    with Served(folder, "--open") as served:
        yield served
        assert "Traceback" not in served.log


def test_a_name_belongs_to_the_key_that_first_used_it(served):
    first = served.word("Ann", "whoami", key="ann")
    assert (first.returncode, first.stderr) == (0, "")
    assert f"Key {fingerprint(served.folder / 'ann')}, in use now" in first.stdout
    assert served.word("ANN", "WhoAmI", key="ann").stdout == first.stdout
    for name, word, key in ("ann", "whoami", "eve"), ("Аnn", "games", None), ("Ann", "json", "eve"):
        refused = served.word(name, word, key=key)
        assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
        assert "the name Ann belongs to someone else" in refused.stderr
    assert "unrated" in served.word("Keyless", "whoami").stdout


@pytest.mark.parametrize("way", ["open", "password", "keys", "keys and password"])
def test_the_names_key_is_found_wherever_the_agent_has_it(tmp_path, way):
    keys = [make_key(tmp_path / name) for name in ("unlisted", "work", "ann", "spare")]
    (tmp_path / "keys").write_text("".join(k.with_suffix(".pub").read_text() for k in keys[1:]))
    options = {"open": ["--open"], "password": []}.get(
        way, ["--authorized-keys", tmp_path / "keys"]
    )
    env = {"FOOL_PASSWORD": PASSWORD} if "password" in way else {}
    typed = {"password": PASSWORD} if way == "password" else {}
    socket = tmp_path / "agent"
    with (
        Served(tmp_path, *options, env=env) as served,
        subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent,
    ):
        try:
            wait_until(socket.exists)
            added = run_alone(["env", f"SSH_AUTH_SOCK={socket}", "ssh-add", *keys])
            assert added.returncode == 0
            by_agent = f"-oIdentityAgent={socket}", "-oIdentitiesOnly=no"

            def whoami(name, *options, key="not-in-the-agent"):
                return served.word(name, "whoami", *options, key=key, **typed)

            for name in "ann", "spare":
                alone = whoami(name, key=name).stdout
                assert fingerprint(tmp_path / name) in alone
                assert whoami(name, *by_agent).stdout == alone
            (tmp_path / "keys").write_text(
                (tmp_path / "keys").read_text()
                + make_key(tmp_path / "b").with_suffix(".pub").read_text()
            )
            assert whoami("Bob", key="b").returncode == 0
            assert whoami("Bob", *by_agent).returncode == 1
            first = "work" if "keys" in way else "unlisted"
            assert fingerprint(tmp_path / first) in whoami("New", *by_agent).stdout
        finally:
            agent.terminate()
            agent.wait(PATIENCE)


async def test_another_client_also_reaches_its_second_key_or_is_told(served):
    served.word("Cy", "whoami", key="cy")

    async def whoami(*keys):
        async with asyncssh.connect(
            "127.0.0.1",
            served.port,
            username="Cy",
            password="",
            client_keys=[make_key(served.folder / key) for key in keys],
            known_hosts=None,
            agent_path=None,
            config=None,
        ) as connection:
            return (await connection.run("whoami", timeout=PATIENCE)).exit_status

    assert [await whoami("eve", "other", "cy"), await whoami("eve", "other")] == [0, 1]


def test_a_key_that_is_offered_and_never_signs_names_nobody(tmp_path):
    with Served(tmp_path, env={"FOOL_PASSWORD": PASSWORD}) as served:
        assert served.word("Ann", "whoami", key="ann", password=PASSWORD).returncode == 0
        # The client now takes the server's password for the key's passphrase, and moves on.
        locked = ["ssh-keygen", "-qp", "-P", "", "-N", "unknown to all", "-f", tmp_path / "ann"]
        assert run_alone(locked).returncode == 0
        assert "someone else" in served.word("Ann", "whoami", key="ann", password=PASSWORD).stderr
        assert "unrated" in served.word("Bob", "whoami", key="ann", password=PASSWORD).stdout


def test_a_second_computer_joins_a_name_with_a_code(served):
    link = re.search(r"link \S+", served.word("Di", "code", key="di").stdout)[0]
    assert "no key to add" in served.word("Di", link).stderr
    assert "wrong, used or too old" in served.word("Di", "link aaaa", key="laptop").stderr
    assert served.word("Di", link, key="laptop").stdout.count("Key SHA256:") == 2
    assert served.word("di", "whoami", key="laptop").returncode == 0
    assert served.word("Di", link, key="eve").returncode == 1
    assert link.split()[1] not in served.log


def test_a_seat_from_1_0_stays_its_keys_whoever_owns_the_name(served):
    assert served.word("Old", "games --json", key="eve").stdout == ""
    for keys in [], [f"-i{make_key(served.folder / 'other')}"]:
        (game,) = messages(served.word("Old", "games --json", *keys, key="key").stdout)
        assert (game["players"], game["winner"], game["your_turn"]) == (["Old", "Timer"], None, 1)
    assert served.word("Timer", "games", key="key").stdout.endswith("  Old, Timer: in play.\n")


def test_a_game_is_taken_home_by_its_id_and_never_by_a_path(served):
    (path,) = served.games.iterdir()
    id = read_game(path).header.id
    for typed in id, id[:8].upper():
        command = [*served.command("Timer", key="key"), "get", typed]
        got = subprocess.run(command, capture_output=True, timeout=PATIENCE)
        assert (got.returncode, got.stdout) == (0, path.read_bytes())
    for typed in "../host_key", path, path.name, "*", id[:2], "\x1b[2J":
        refused = served.word("Timer", f"get {typed}", key="key")
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "keeps no game" in refused.stderr
    assert "not text" in served.word("Timer", f"get {id}", "-tt", key="key").stderr
    assert "\x1b" not in served.log


@pytest.mark.parametrize("word", ["admin who", "ls", "get", "whoami; id", "ladder --csv", "app"])
def test_any_other_word_gets_one_line_that_lists_them(served, word):
    refused = served.word("Typo", word, key="eve")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert "plain, json, wait [--json], whoami, games [--json], get ID, ladder" in refused.stderr
    assert "Typo" not in served.log


async def test_a_word_takes_the_passphrase_as_its_first_line(tmp_path, home):
    with contextlib.closing(Store(home / "server")) as store:
        await store.accounts.create("Ann", None, await hash_passphrase("correct horse"))
    with Served(tmp_path, "--open") as served:
        assert "It has a passphrase" in served.word("ann", "whoami", typed="correct horse\n").stdout
        for typed, words in ("", "someone else"), ("a wrong guess", "not the passphrase"):
            refused = served.word("ann", "whoami", typed=typed)
            assert (refused.returncode, refused.stdout, words in refused.stderr) == (1, "", True)
        with Client([*served.command("Ann", "-t"), "whoami"]) as ann:
            ann.wait_for("Passphrase of Ann:")
            ann.send("correct hi\x7forse\r")
            assert ann.wait_exit() == 0
        assert b"correct" not in ann.output
        with Client([*served.command("Ann", "-t"), "whoami"]) as ann:
            ann.wait_for("Passphrase of Ann:")
            ann.send("correct horse\x03")
            assert ann.wait_exit() == 1
    assert "guess" not in served.log


async def test_whoever_owns_a_name_that_ssh_cant_carry_gets_in(tmp_path, home):
    hashed = await hash_passphrase("correct horse")
    with contextlib.closing(Store(home / "server")) as store:
        for name in "O'Brien", "Zoë🦊", "Al":
            await store.accounts.create(name, None, hashed)
        crowded_out = await store.accounts.create("Al🦊", None, hashed)
    logins = {"OBrien": "O'Brien", "zoë": "Zoë🦊", f"id-{crowded_out.id[:8]}": "Al🦊", "Al": "Al"}
    with Served(tmp_path, "--open") as served:
        for login, name in logins.items():
            said = served.word(login, "whoami", typed="correct horse\n").stdout
            assert said.startswith(f"You are {name}.")
        assert " OBrien@HOST link " in served.word("OBrien", "code", typed="correct horse\n").stdout


def test_the_app_ends_with_its_input(served):
    command = ["env", "TERM=xterm", *served.command("Brief", "-tt")]
    assert run_alone(command).stdout.strip().endswith("Goodbye.")
