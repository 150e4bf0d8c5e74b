"""Who gets in, and what they are refused, with the real OpenSSH client."""

import asyncio
import contextlib
import re
import signal
import socket
import stat
import struct
import subprocess
import time
import zipfile
from unittest import mock

import asyncssh
import psutil
import pytest

from fool_tui.server.limits import MAX_KEYS_OFFERED, MAX_TRIES, Limits, Throttle, network_of
from fool_tui.ssh.app import Terminal, usable_size
from fool_tui.ssh.line import Line
from fool_tui.ssh.login import Login
from tests.support.ssh import (
    PASSWORD,
    Client,
    Served,
    by_key,
    fingerprint,
    fool_after,
    make_key,
    needs,
    run_alone,
)
from tests.support.terminal import FOOL
from tests.support.waiting import PATIENCE, wait_until

pytestmark = needs("ssh")

LOBBY = "Open a new table"


@pytest.fixture(scope="module")
def anyone(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("anyone"), "--open") as served:
        yield served
        assert "Traceback" not in served.log


def test_by_default_a_password_is_made_and_kept_with_the_host_key(tmp_path):
    with Served(tmp_path) as served:
        password = (served.games.parent / "password").read_text().strip()
        assert f"ssh -p {served.port} NAME@127.0.0.1" in served.greeting
        with served.client("Ann", password="wrong") as ann:
            ann.wait_for(lambda: ann.text.count("password:") == 2)
            ann.send(f"{password}\r")
            ann.wait_for(LOBBY)
        known = subprocess.check_output(
            ["ssh-keygen", "-lf", tmp_path / "known_hosts"], text=True, timeout=PATIENCE
        )
        fingerprint = known.split()[1]
        assert fingerprint in served.greeting
        served.kill()
        served.start()
        assert fingerprint in served.greeting
        assert password not in served.greeting
        assert str(served.games.parent / "password") in served.greeting
        assert served.word("Bob", "whoami", password=password).returncode == 0
    for name in ("host_key", "password"):
        assert stat.S_IMODE((served.games.parent / name).stat().st_mode) == 0o600
    assert "127.0.0.1: wrong password for 'Ann'" in served.log
    assert "127.0.0.1: Ann came in" in served.log
    assert "Warning" not in served.log
    assert password not in served.log


def test_the_password_is_shown_on_a_terminal(home):
    with Client([*FOOL, "serve", "--listen", "127.0.0.1:0"]) as owner:
        owner.wait_for("Host key")
        assert f"Password: {(home / 'server' / 'password').read_text().strip()}" in owner.text


def test_a_changed_or_deleted_password_file_counts_at_once(tmp_path):
    def gets_in(password):
        return not served.word(
            "Ann", "whoami", "-oNumberOfPasswordPrompts=1", password=password
        ).returncode

    hasty = "from fool_tui.server.limits import Throttle; Throttle.LONGEST_WAIT = 0"
    with Served(tmp_path, program=fool_after(hasty)) as served:
        path = served.games.parent / "password"
        first = path.read_text().strip()
        for encoding in "utf-8-sig", "utf-16":
            path.write_text(f"café {encoding}\r\n", encoding=encoding)
            assert (gets_in(first), gets_in(f"café {encoding}")) == (False, True)
        path.write_text("")
        assert not gets_in("café utf-16")
        assert "no password gets in until that is mended" in served.log
        path.unlink()
        assert not gets_in("café utf-16")
        assert gets_in(made := path.read_text().strip())
        assert made not in served.log


def test_a_key_that_gave_the_password_is_not_asked_until_that_changes(tmp_path):
    def gets_in(name, *options, key):
        return served.word(name, "whoami", *options, key=key).returncode == 0

    with Served(tmp_path) as served:
        (path := served.games.parent / "password").write_text(PASSWORD)
        for name in "Ann", "Bob":
            assert served.word(name, "whoami", key=name, password=PASSWORD).returncode == 0
        served.kill()
        served.start()
        assert (gets_in("Ann", key="Ann"), gets_in("Eve", key="Eve")) == (True, False)
        assert gets_in("Ann", f"-i{tmp_path / 'Bob'}", key="Ann")  # by her own key, not the first
        for text in "another", PASSWORD:
            path.write_text(text)
            assert not gets_in("Ann", key="Ann")
        assert served.word("Ann", "whoami", key="Ann", password=PASSWORD).returncode == 0
        assert (gets_in("Ann", key="Ann"), gets_in("Bob", key="Bob")) == (True, False)
        assert served.admin("backup", str(tmp_path / "backup.zip")).returncode == 0
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert fingerprint(tmp_path / "Ann").encode() in backup.read("remembered_keys")
    with Served(tmp_path, env={"FOOL_PASSWORD": "changed while it was stopped"}) as served:
        assert not gets_in("Ann", key="Ann")


def test_a_key_that_was_reset_or_removed_is_asked_for_the_password_again(tmp_path):
    def gets_in(key):
        return served.word(f"Finder{key}", "whoami", key=key).returncode == 0

    with Served(tmp_path, env={"FOOL_PASSWORD": PASSWORD}) as served:
        for name in "Ann", "Bob", "Cy":
            served.word(name, "whoami", key=name, password=PASSWORD)
        served.admin("reset", "Ann")
        lines = f"passphrase {PASSWORD}\nremove {fingerprint(tmp_path / 'Bob')}\n"
        served.word("Bob", "plain", key="Bob", typed=lines)
        assert [gets_in(key) for key in ("Ann", "Bob", "Cy")] == [False, False, True]


def test_a_key_is_no_way_round_the_password(tmp_path):
    with Served(tmp_path, env={"FOOL_PASSWORD": PASSWORD}) as served:
        assert PASSWORD not in served.greeting
        assert "Permission denied" in served.run("Ann", "-oBatchMode=yes", key="ann").stderr


def test_wrong_passwords_are_slowed_and_then_cut_off(tmp_path):
    with Served(tmp_path, env={"FOOL_PASSWORD": PASSWORD}) as served:
        askpass = tmp_path / "askpass"
        askpass.write_text("#!/bin/sh\necho wrong\n")
        askpass.chmod(0o700)
        command = served.command("Ann", "-oNumberOfPasswordPrompts=2")
        began = time.monotonic()
        result = run_alone(["env", f"SSH_ASKPASS={askpass}", "SSH_ASKPASS_REQUIRE=force", *command])
        assert (
            time.monotonic() - began >= 3 * Throttle.FIRST_WAIT
        )  # a floor, which load can't break
        assert "Permission denied" in result.stderr
    hasty = "from fool_tui.server.limits import Throttle; Throttle.LONGEST_WAIT = 0"
    with Served(tmp_path, program=fool_after(hasty)) as served:
        command = served.command("Bob", "-oNumberOfPasswordPrompts=99")
        result = run_alone(["env", f"SSH_ASKPASS={askpass}", "SSH_ASKPASS_REQUIRE=force", *command])
        assert "too many wrong passwords" in result.stderr
        assert served.log.count("wrong password for 'Bob'") == MAX_TRIES


def test_the_wait_doubles_for_a_whole_network():
    throttle = Throttle()
    assert [throttle.wrong(f"2001:db8::{n}") for n in range(6)] == [0.5, 1, 2, 4, 8, 8]
    assert throttle.wrong("2001:db8:0:1::1") == throttle.wrong("127.0.0.1") == 0.5
    assert network_of("fe80::1%lo") == "fe80::/64"


def test_only_the_listed_keys_get_in(tmp_path):
    ann, bob = (make_key(tmp_path / name).with_suffix(".pub").read_text() for name in ("a", "b"))
    (tmp_path / "keys").write_text(f'# friends\n{ann}from="127.0.0.2" {bob}')
    with Served(tmp_path, "--authorized-keys", tmp_path / "keys") as served:
        with served.client("Ann", key="a") as client:
            client.wait_for(LOBBY)
        for key in ("b", "stranger", None):
            assert "Permission denied (publickey)" in served.run("Ann", key=key).stderr


def test_the_listed_key_may_be_the_last_that_the_limit_allows(tmp_path):
    others = [f"-i{make_key(tmp_path / str(n))}" for n in range(MAX_KEYS_OFFERED)]
    with Served(tmp_path, *by_key(tmp_path)) as served:
        for _ in "before the name is kept", "and after":
            done = served.word("Ann", "whoami", *others[1:], key="key")
            assert fingerprint(tmp_path / "key") in done.stdout, done.stderr
        assert served.word("Ann", "whoami", *others, key="key").returncode == 255
        assert "too many keys offered" in served.log


async def test_current_signatures_get_in_and_sha_1_does_not(tmp_path):
    rsa = asyncssh.generate_private_key("ssh-rsa")
    keys = dict.fromkeys(["ssh-rsa", "rsa-sha2-256", "rsa-sha2-512"], rsa)
    for kind in "ssh-ed25519", "ssh-ed448", "ecdsa-sha2-nistp256":
        keys[kind] = asyncssh.generate_private_key(kind)
    (tmp_path / "keys").write_bytes(b"".join(key.export_public_key() for key in keys.values()))
    with Served(tmp_path, "--authorized-keys", tmp_path / "keys") as served:
        for kind, key in keys.items():
            connecting = asyncssh.connect(
                "127.0.0.1",
                served.port,
                username=kind,
                client_keys=[key],
                pubkey_signature_algs=[kind],
                known_hosts=None,
                agent_path=None,
                config=None,
            )
            if kind == "ssh-rsa":
                with pytest.raises(asyncssh.PermissionDenied):
                    await connecting
                continue
            async with connecting as connection:
                done = await connection.run("whoami", timeout=PATIENCE)
            assert key.get_fingerprint() in done.stdout


@pytest.mark.parametrize(("key", "batch"), [(None, "no"), ("ann", "no"), ("ann", "yes")])
def test_an_open_server_asks_nothing(anyone, key, batch):
    """With no key and BatchMode, OpenSSH gives up as soon as it is asked whether it has a key."""
    with anyone.client("Keyed" if key else "Keyless", f"-oBatchMode={batch}", key=key) as ann:
        ann.wait_for(LOBBY)


def test_no_terminal_gets_prose_and_no_escape_code(anyone):
    result = anyone.run("Ann", "-T", "-oLogLevel=ERROR")
    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(r"[ -~\n]*This is the lobby[ -~\n]*", result.stdout)
    with anyone.client("Ann", env={"TERM": "dumb"}) as dumb:
        dumb.wait_for("This is the lobby")
        dumb.send("quit\r")
        assert dumb.wait_exit() == 0
        assert b"\x1b" not in dumb.output


@pytest.mark.parametrize("terminal", ["-T", "-tt"])
def test_no_command_is_run(anyone, tmp_path, terminal):
    result = anyone.run("Ann", terminal, command=["touch", str(tmp_path / "ran")])
    assert result.returncode == 1
    assert "no commands" in result.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("program", [["sftp"], ["scp"], ["scp", "-O"]])
def test_no_file_is_copied(anyone, tmp_path, program):
    (tmp_path / "private").write_text("the owner's")
    options = [part for part in anyone.command("Ann") if part.startswith(("-o", "-F"))]
    files = [f"Ann@127.0.0.1:{tmp_path / 'private'}", tmp_path / "copy"]
    result = run_alone([*program, *options, f"-P{anyone.port}", *files])
    assert result.returncode
    assert re.search("subsystem request failed|no commands", result.stderr)
    assert not (tmp_path / "copy").exists()


def test_nothing_is_forwarded(anyone, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as port, socket.socket(socket.AF_UNIX) as path:
        path.bind(str(tmp_path / "s"))
        path.listen()
        ours = f"127.0.0.1:{port.getsockname()[1]}"
        assert "open failed" in anyone.run("Ann", f"-W{ours}").stderr
        with (
            anyone.client("Ann", "-N", f"-L{tmp_path / 'l'}:{tmp_path / 's'}") as client,
            socket.socket(socket.AF_UNIX) as through,
        ):
            wait_until(lambda: through.connect_ex(str(tmp_path / "l")) == 0)
            client.wait_for("open failed")
        for source in ("127.0.0.1:0", tmp_path / "r"):
            result = anyone.run("Ann", "-N", "-oExitOnForwardFailure=yes", f"-R{source}:{ours}")
            assert "forwarding failed" in result.stderr
        for listener in (port, path):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_a_name_that_no_player_can_have_is_explained(anyone):
    with anyone.client("x" * 41) as client:
        assert client.wait_exit() == 1
        assert b"at most 40 characters" in client.output


def test_what_is_not_ssh_takes_no_place(anyone):
    with socket.create_connection(("127.0.0.1", anyone.port)) as browser:
        browser.sendall(b"GET / HTTP/1.1\r\n\r\n")
    wait_until(lambda: "left without getting in" in anyone.log)
    with anyone.client("Ann") as ann:
        ann.wait_for(LOBBY)


def test_a_flood_of_packets_outside_any_session_drops_the_connection(anyone):
    ignored = struct.pack(">IBBI", 4092, 4, 2, 4082).ljust(4096, b"\0")
    with (
        socket.create_connection(("127.0.0.1", anyone.port), PATIENCE) as client,
        contextlib.suppress(ConnectionError),
    ):
        client.sendall(b"SSH-2.0-test\r\n" + ignored * 256)
        wait_until(lambda: "dropped: too much input" in anyone.log)
    assert "dropped: too much input" in anyone.log


async def test_a_socket_that_takes_no_more_is_noticed():
    assert issubclass(asyncssh.SSHServerConnection, asyncio.Protocol)  # so asyncio calls these
    connection = mock.Mock(asyncssh.SSHServerConnection)
    login = Login(None)
    login._line = line = Line("?", print, print)
    login._watch(connection)
    connection.pause_writing()
    assert line.stalled
    connection.resume_writing()
    assert not line.stalled


def test_connections_and_time_are_limited(tmp_path):
    with Served(tmp_path, "--open", "--max-connections", 1) as served, served.client("Ann") as ann:
        ann.wait_for(LOBBY)
        assert "the server is full" in served.run("Bob").stderr
    with Served(tmp_path, "--open", "--login-timeout", 1) as served:
        with socket.create_connection(("127.0.0.1", served.port), PATIENCE) as silent:
            assert "took too long" in served.run("Bob", "-N").stderr
            while silent.recv(1000):
                pass
        assert served.log.count("took too long to log in") == 2
    with Served(tmp_path, "--open", "--idle-timeout", 1) as served, served.client("Ann") as ann:
        assert ann.wait_exit() == 0
        assert b"no key was pressed" in ann.output


@pytest.mark.skipif(not psutil.LINUX, reason="reads the limits of another process")
@pytest.mark.parametrize("hard", [256, 4096])
def test_the_limit_on_open_files_is_raised_or_the_owner_is_told(tmp_path, hard):
    as_on_macos = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard}))"
    with Served(tmp_path, program=fool_after(as_on_macos)) as served:
        allowed, _ = psutil.Process(served.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    enough = allowed > Limits().max_connections + 2 * Limits().max_tables
    assert (enough, "ulimit -n" in served.log) == (hard > 256, hard == 256)


def test_sigterm_gives_every_terminal_back(tmp_path):
    with Served(tmp_path, "--open") as served, Client(served.command("Ann")) as ann:
        ann.wait_for(LOBBY)
        served.process.send_signal(signal.SIGTERM)
        assert ann.wait_exit() == 0
        assert served.process.wait(PATIENCE) == 0
    for mode in (1049, 1000, 1003, 1006, 2004):
        assert ann.output.rindex(b"\x1b[?%dl" % mode) > ann.output.rindex(b"\x1b[?%dh" % mode)
    assert not ann.screen.cursor.hidden
    assert b"The server is stopping." in ann.output
    assert served.log.endswith("stopped\n")


def test_a_bad_start_is_one_line(anyone, tmp_path):
    (tmp_path / "keys").write_text("ssh-ed25519 nonsense\n")
    anywhere = ["--listen", "127.0.0.1:0"]
    for options, status, words in [
        (["--listen", f"127.0.0.1:{anyone.port}"], 1, f"port {anyone.port} is in use"),
        (["--listen", "127.0.0.1:99999"], 2, "port"),
        ([*anywhere, "--authorized-keys", tmp_path / "keys"], 1, "no public key"),
        ([*anywhere, "--authorized-keys", tmp_path / "none"], 1, "can't read"),
        ([*anywhere, "--authorized-keys", tmp_path / "keys", "--open"], 2, "not allowed"),
    ]:
        result = run_alone([*FOOL, "serve", *options])
        assert (result.returncode, result.stderr.count("\n")) == (status, 1), result.stderr
        assert words in result.stderr.lower()


@pytest.mark.parametrize(
    ("term", "environment", "expected"),
    [
        ("xterm", {}, ("16", True)),
        ("tmux-256color", {"LANG": "de_DE.utf8"}, ("256", True)),
        ("screen", {"LANG": "C.UTF-8", "LC_ALL": "C"}, ("16", False)),
        ("xterm-kitty", {}, ("true", True)),
        ("xterm-256color", {"COLORTERM": "truecolor"}, ("true", True)),
        ("xterm-direct", {"NO_COLOR": "1"}, ("none", True)),
        ("linux", {"LANG": "C.UTF-8"}, ("16", False)),
        ("vt100", {}, ("none", False)),
    ],
)
def test_what_a_terminal_can_do(term, environment, expected):
    assert Terminal.of(term, environment) == expected


def test_a_size_is_always_one_that_can_be_drawn():
    assert usable_size(0, 0) == (80, 24)
    assert usable_size(2**32 - 1, 2**32 - 1) == (400, 120)
