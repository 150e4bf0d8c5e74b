"""A real program in a real pseudo-terminal, with an emulator to read its screen."""

import contextlib
import os
import re
import select
import struct
import subprocess
import sys
import time

import pyte
import pytest

from tests.support.waiting import PATIENCE

if sys.platform != "win32":
    import fcntl
    import termios

# An installed copy can stand in for the checkout.
INSTALLED = os.environ.get("FOOL_UNDER_TEST")
FOOL = [INSTALLED] if INSTALLED else [sys.executable, "-m", "fool_tui"]


def _is_cut_frame(data):
    return len(data) >= 512 and b"\x1b[" in data and b"\x1b[m" not in data[-32:]


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, cwd=None):
        if sys.platform == "win32":
            pytest.skip("needs a POSIX pseudo-terminal")
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.output = bytearray()
        self._stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        environment = {**os.environ, "TERM": "xterm-256color", **(env or {})}
        for name in ("COLUMNS", "LINES"):
            environment.pop(name, None)
        self.process = subprocess.Popen(
            [str(part) for part in command],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={name: value for name, value in environment.items() if value is not None},
            cwd=cwd,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait(PATIENCE)
        self.hang_up()

    @property
    def text(self):
        # Not `screen.display`, which trips over half-overwritten wide characters.
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return "\n".join("".join(self.screen.buffer[y][x].data for x in columns) for y in rows)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def send(self, keys):
        os.write(self.master, keys.encode())

    def press_until(self, key, done):
        """Press a key until this function is true, and too slowly for it to count as held."""
        pressed = 0

        def pressing():
            nonlocal pressed
            if not (finished := done()) and time.monotonic() > pressed + 0.3:
                self.send(key)
                pressed = time.monotonic()
            return finished

        self.wait_for(pressing)

    def read(self, timeout=0.05):
        """Take in what arrives within the timeout, and say how many bytes that was."""
        if self.master is None or not select.select([self.master], [], [], timeout)[0]:
            return 0
        data = piece = os.read(self.master, 2**16)
        # A large frame comes in pieces, and half of one would show parts of two screens.
        while _is_cut_frame(piece) and select.select([self.master], [], [], 0.3)[0]:
            data += (piece := os.read(self.master, 2**16))
        self.output += data
        # pyte prints the tail of keyboard-protocol switches, which real terminals swallow.
        self._stream.feed(re.sub(rb"\x1b\[[<>=]\d*u", b"", data))
        return len(data)

    def settle(self, quiet=0.3):
        """Wait for a silence this long. A slow program may still have more to say after it."""
        self.wait_for(lambda: not self.read(quiet))

    def wait_for(self, wanted):
        """Read until this text is on the screen, or this function is true."""
        deadline = time.monotonic() + PATIENCE
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"never saw {wanted!r}:\n{self.text}"
            self.read()

    def click(self, text, times=1):
        """Wait for this text, and click on its first character."""
        self.wait_for(text)
        y, line = next(pair for pair in enumerate(self.text.split("\n"), 1) if text in pair[1])
        x = line.index(text) + 1
        self.send(f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m" * times)

    def has_read_all(self):
        """Whether the program has taken all that was sent to it."""
        return not select.select([self.slave], [], [], 0)[0]

    def wait_exit(self):
        self.wait_for(lambda: self.process.poll() is not None)
        self.settle(0.02)
        return self.process.returncode

    def hang_up(self):
        """Drop the line, as a closed window does."""
        if self.master is not None:
            for descriptor in (self.master, self.slave):
                with contextlib.suppress(OSError):
                    os.close(descriptor)
            self.master = None


def tab_to_the_first_name(terminal):
    """In the new-game form. The box has the focus once its text is drawn as selected."""

    def look():
        rows = enumerate(terminal.text.split("\n"))
        cells = [terminal.screen.buffer[y][row.find("Traveller")] for y, row in rows]
        return [(cell.fg, cell.bg, cell.reverse) for cell in cells if cell.data == "T"]

    terminal.wait_for(look)
    before = look()
    terminal.send("\t\t")
    terminal.wait_for(lambda: look() not in (before, []))
