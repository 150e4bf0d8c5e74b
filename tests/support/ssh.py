"""A real `fool serve` on loopback, and the real OpenSSH client with files of its own."""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from unittest import mock

import asyncssh
import pytest

from fool_tui.server.folder import ServerFolder
from fool_tui.server.people.guest import new_code
from fool_tui.server.people.seats import Claim, Seating
from fool_tui.storage.game_file import GameFile, new_game_path
from fool_tui.storage.recording import read_game
from fool_tui.storage.records import Header
from tests.support.piped import Piped, run_fool
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE, as_long_as, read_line, wait_until

PASSWORD = "open sesame"
_PROGRAMS = f"{os.environ['PATH']}:/usr/sbin"
# For `fool_after`: lets `Served.census` list what the server holds of its guests.
CENSUS = """
import gc, os, signal
def census(*_):
    kinds = ("GuestApp", "Guest", "Login", "SSHServerConnection", "GameScreen", "HelpScreen")
    names = (type(each).__name__ for each in gc.get_objects())
    os.write(1, " ".join(sorted(name for name in names if name in kinds)).encode() + b"\\n")
signal.signal(signal.SIGUSR1, census)
"""
# For `fool_after`: every pawn starts near the end, so that a game is short.
HEAD_START = """
import functools, engine, fool_tui.table.roster as roster
roster.Player = functools.partial(engine.Player, start=80)
"""
# For `fool_after`: a stall stays a stall, however long a slow machine takes to play through it.
PATIENT = "from fool_tui.ui.terminal import flow_control; flow_control.GIVE_UP = 3600"


def needs(*programs):
    """A mark that skips a test whose programs aren't installed."""
    missing = [name for name in programs if not shutil.which(name, path=_PROGRAMS)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def fool_after(code):
    """The `fool` command, with this code run first."""
    return [sys.executable, "-c", f"{code}\nfrom fool_tui.cli import main\nexit(main())"]


def seeded(seed):
    """For `fool_after`: every game throws as with this seed, which no guest can ask for."""
    return (
        "from fool_tui.table import chance, file_log\n"
        f"file_log.chance_for = lambda _, number: chance.chance_for({seed}, number)\n"
    )


def back_then(seconds):
    """A `fool` that starts at this time, since a stored invitation would have expired by now."""
    return fool_after(
        "import time\n"
        f"now, since = time.time, time.time() - {seconds}\n"
        "time.time = lambda: now() - since"
    )


def make_key(path):
    if not path.exists():
        command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path]
        subprocess.run(command, check=True, timeout=PATIENCE)
    return path


def fingerprint(path):
    return asyncssh.read_public_key(f"{make_key(path)}.pub").get_fingerprint()


def ssh_command(folder, port, name, *options, key=None):
    """Nothing of the user's own: no config, agent, keys or known hosts."""
    settings = [
        f"UserKnownHostsFile={folder / 'known_hosts'}",
        "GlobalKnownHostsFile=/dev/null",
        "StrictHostKeyChecking=accept-new",
        "HostKeyAlias=fool",
        "IdentityAgent=none",
        "IdentitiesOnly=yes",
        f"IdentityFile={make_key(folder / key)}" if key else "PubkeyAuthentication=no",
        "SendEnv=LANG",
        "EscapeChar=none",
    ]
    flags = [f"-o{setting}" for setting in settings]
    return ["ssh", "-F/dev/null", *options, *flags, f"-p{port}", "-l", name, "127.0.0.1"]


def by_key(folder):
    """The options of a server that lets in the people of `lay_table`."""
    return "--authorized-keys", f"{make_key(folder / 'key')}.pub"


def lay_table(folder, setup, hints=False, own_keys=False, seed=None):
    """A game for a server that is yet to start. Its people come by the key "key", or their own."""
    with mock.patch.dict(os.environ, FOOL_HOME=str(folder / "home")):
        kept = ServerFolder()
    claims = {}
    for seat, player in enumerate(setup.players):
        if not player.bot:
            key = fingerprint(folder / (player.name if own_keys else "key"))
            claims[seat] = Claim(new_code(), [f"{key} {player.name.lower()}"])
    path = new_game_path(header := Header(setup, seed=seed), kept.games)
    kept.write_seating(path, Seating(claims, hints))
    GameFile.create(header, path).close()
    kept.close()
    return path


class Client(Terminal):
    """Reports its cursor's position when asked, as a real terminal does."""

    def __init__(self, command, **options):
        super().__init__(command, **options)
        self.screen.write_process_input = self.send

    def to_the_table(self):
        """From the lobby, which opens on the guest's game."""
        self.wait_for("Your games")
        self.send("\r")
        return self

    def choose(self, row, key="\r"):
        """Move the lobby's cursor to the row that has this text, and press a key on it."""
        self.click(row)
        self.send(key)


class Served:
    def __init__(self, folder, *options, env=None, program=FOOL):
        self.folder = folder
        self._command = [*program, "serve", "--listen", "127.0.0.1:0", *map(str, options)]
        self.env = {**os.environ, "FOOL_HOME": str(folder / "home"), **(env or {})}
        self.games = folder / "home" / "server" / "games"
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                self._command, stdout=subprocess.PIPE, stderr=log, env=self.env, text=True
            )
        self.greeting = "".join(read_line(self.process.stdout) for _ in range(4))
        assert "ssh -p" in self.greeting, self.log
        self.port = int(re.search(r"-p (\d+)", self.greeting)[1])

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)
        self.process.stdout.close()

    def census(self):
        self.process.send_signal(signal.SIGUSR1)
        return read_line(self.process.stdout).split()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def command(self, name, *options, key=None):
        return ssh_command(self.folder, self.port, name, *options, key=key)

    def client(self, name, *options, key=None, password=None, **terminal):
        client = Client(self.command(name, *options, key=key), **terminal)
        if password:
            client.wait_for("password:")
            client.send(f"{password}\r")
        return client

    def run(self, name, *options, key=None, command=()):
        """The client with no terminal."""
        return run_alone([*self.command(name, *options, key=key), *command])

    def word(self, name, word, *options, key=None, password=None, typed=""):
        """One of a guest's words, as a script would ask for it."""
        command = [*self.command(name, "-oLogLevel=ERROR", *options, key=key), word]
        if password:
            (askpass := self.folder / "askpass").write_text(f"#!/bin/sh\necho '{password}'\n")
            askpass.chmod(0o700)
            command[:0] = ["env", f"SSH_ASKPASS={askpass}", "SSH_ASKPASS_REQUIRE=force"]
        elif key:
            command.insert(1, "-oBatchMode=yes")
        return run_alone(command, typed)

    def admin(self, *words):
        return run_fool("admin", *words, env={"FOOL_HOME": self.env["FOOL_HOME"]})


class Robot(Piped):
    """`ssh … json`, with a key that owns the name."""

    def __init__(self, served, name):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*served.command(name, key=name), "json"]
        self.process = subprocess.Popen(command, encoding="utf-8", **pipes)
        self.tables = self.until("lobby")["lobby"]["tables"]

    def do(self, action, **arguments):
        self.send({"do": action, **arguments})

    def play(self, ignoring=0):
        """Answer to the end, but for so many questions. Returns the events and the last line."""
        events = []
        while "winner" not in (message := self.until("ask", "event", "winner")):
            if "event" in message:
                events.append(message)
            elif (ignoring := ignoring - 1) < 0:
                option = message.get("options", [""])[0]
                self.send({"do": "answer", "event": message["next_event"], "with": option})
        return events, message


def run_alone(command, text=""):
    return subprocess.run(
        command,
        input=text,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        start_new_session=True,
    )


class Stall:
    """A relay on loopback that can stop carrying to the client."""

    def __init__(self, port):
        self.flowing = threading.Event()
        self.flowing.set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(PATIENCE)
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def check_frames_are_dropped(self, client, path):
        """Keys are taken meanwhile, and then the present arrives, not all that led to it."""
        client.wait_for("roll two dice")
        client.settle()
        start = len(client.output)
        self.flowing.clear()
        while (count := read_game(path).history.count) < 20:
            # Ever more slowly, or keys would pile up before a slow program and end its game.
            pause = 0.04
            for _ in as_long_as(lambda n=count: read_game(path).history.count == n):
                client.send(" 1")
                time.sleep(pause)
                pause *= 1.5
        client.send("?")
        self.flowing.set()
        client.wait_for("Help: the board")
        assert len(client.output) - start < 2 * start

    def _accept(self, port):
        with self._listener, self._listener.accept()[0] as near:
            far = socket.create_connection(("127.0.0.1", port))
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._carry, args=(near, far, False), daemon=True).start()
            with far:
                self._carry(far, near, True)

    def _carry(self, source, sink, slow):
        try:
            while data := source.recv(2**16):
                if slow:
                    self.flowing.wait(PATIENCE)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            pass


class Sshd:
    """OpenSSH's own server on loopback, which lets this user in with one key of the test's."""

    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        settings = [
            f"ListenAddress 127.0.0.1:{self.port}",
            f"HostKey {make_key(folder / 'sshd_key')}",
            f"AuthorizedKeysFile {make_key(folder / 'user_key')}.pub",
            "AuthenticationMethods publickey",
            "PidFile none",
            "StrictModes no",
            "PermitUserRC no",
            "AcceptEnv LANG",
            # A home of its own, so that the shell reads nobody's start-up files.
            f"SetEnv HOME={folder}",
        ]
        (folder / "sshd_config").write_text("\n".join(settings) + "\n")
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        sshd = shutil.which("sshd", path=_PROGRAMS)
        log = folder / "sshd_log"
        log.touch()
        self.process = subprocess.Popen([sshd, "-D", "-f", folder / "sshd_config", "-E", log])
        wait_until(lambda: "listening" in log.read_text())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def command(self, *options, port=None):
        user = pwd.getpwuid(os.getuid()).pw_name
        return ssh_command(self.folder, port or self.port, user, *options, key="user_key")
