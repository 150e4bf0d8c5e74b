"""A local or LAN game needs nothing that only POSIX has."""

import subprocess
import sys

from tests.support.piped import messages
from tests.support.waiting import PATIENCE

# filelock and platformdirs choose their calls by platform, and still take this for a POSIX one.
WITHOUT_POSIX = """
import asyncio, os, signal, sys, warnings
warnings.filterwarnings("ignore", "only soft file lock")
sys.modules.update(dict.fromkeys("fcntl termios tty pty pwd grp resource syslog".split()))
del signal.SIGHUP, signal.SIGWINCH, os.fork
"""


def run(code, *arguments):
    command = [sys.executable, "-c", WITHOUT_POSIX + code, *arguments]
    done = subprocess.run(
        command, input="\n1\n" * 450, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_every_module_of_ours_but_the_ssh_server_and_the_two_drivers_loads():
    code = """
import pkgutil, fool_tui
names = [each.name for each in pkgutil.walk_packages(fool_tui.__path__, "fool_tui.")]
drivers = ("fool_tui.ui.terminal.posix_driver", "fool_tui.ui.terminal.windows_driver")
print(len([__import__(name) for name in names if not name.startswith(("fool_tui.ssh", *drivers))]))
"""
    assert int(run(code)) > 100


def test_a_local_and_a_lan_game_are_played_to_their_ends():
    code = "from fool_tui.cli import main; sys.exit(main())"
    for game in (
        "play --start Traveller=70",
        "host --name Ann --seats 2 --bots 1 --listen 127.0.0.1:0",
    ):
        assert messages(run(code, *game.split(), "--json"), "winner")
