"""Earlier releases: 1.0 to run beside today's code, and ways to check what any of them stored.

The `release` fixture unpacks 1.0 from the git history. It runs on this environment's libraries, so
one that only 1.0 still needs belongs in the `dev` extra.
"""

import contextlib
import io
import re
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.piped import messages, run_fool
from tests.support.waiting import PATIENCE

COMMIT = "1ae85574b80e029993123a549afef31cfefa8c4a"
_ROOT = Path(__file__).parents[2]
_PARTS = ("engine", "fool_tui", "replays", "docs/api.md")
# The checkout is importable too, so the release goes in front of it.
_PRELUDE = "import sys; sys.path.insert(0, {folder!r})\n"
_MAIN = "from fool_tui.cli import main\nif __name__ == '__main__':\n    sys.exit(main())\n"


class NoHistory(Exception):
    """The release can't be had here, as in a shallow clone or an unpacked sdist."""


class Release:
    def __init__(self, folder):
        self.folder = folder
        command = ["git", "-C", _ROOT, "archive", "--format=zip", "-0", COMMIT, *_PARTS]
        try:
            done = subprocess.run(command, capture_output=True, timeout=PATIENCE)
        except FileNotFoundError:
            raise NoHistory("needs git") from None
        if done.returncode:
            raise NoHistory(f"needs commit {COMMIT} of the git history: {done.stderr.decode()}")
        zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(folder)
        self._prelude = _PRELUDE.format(folder=str(folder))
        (folder / "fool.py").write_text(self._prelude + _MAIN, encoding="utf-8")
        self.command = [sys.executable, str(folder / "fool.py")]  # in place of `terminal.FOOL`

    def run(self, *args, **how):
        """As `piped.run_fool`."""
        return run_fool(*args, program=self.command, **how)

    def python(self, code):
        """What this code prints, when `engine` and `fool_tui` are the release's."""
        done = run_fool("-c", self._prelude + code, program=[sys.executable])
        assert done.returncode == 0, done.stderr
        return done.stdout


def holds(new, old):
    """Whether the new JSON says all that the old said. It may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def verified(*paths):
    done = run_fool("verify", "--json", *paths)
    assert done.returncode == 0, done.stdout
    return messages(done.stdout)


@contextlib.contextmanager
def ports_of_our_own(paths):
    """Swap the ports in these files for reserved ones, since the old may now be anyone's."""
    with contextlib.ExitStack() as stack:
        new = {}

        def swap(match):
            if match[0] not in new:
                held = stack.enter_context(socket.socket())
                held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                held.bind(("127.0.0.1", 0))
                new[match[0]] = b"127.0.0.1:%d" % held.getsockname()[1]
            return new[match[0]]

        for path in paths:
            path.write_bytes(re.sub(rb"127\.0\.0\.1:\d+", swap, path.read_bytes()))
        yield
