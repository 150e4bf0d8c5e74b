"""Release 1.0, unpacked from the git history, for tests to run beside today's code.

Tests get it from the `release` fixture. It runs on this environment's libraries, so one that only
1.0 still needs belongs in the `dev` extra.
"""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.piped import run_fool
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
