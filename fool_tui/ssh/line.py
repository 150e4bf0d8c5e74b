"""A connection's one session, as bytes in and out. It gets the game and nothing else."""

import asyncio
import codecs
import contextlib
import logging
import re
import time
from collections.abc import Callable

import asyncssh
from rich.cells import cell_len

from engine.text import is_control
from fool_tui.budget import Budget
from fool_tui.lines.channel import MAX_LINE_BYTES
from fool_tui.server.limits import LINE_RATE, MAX_BACKLOG
from fool_tui.typed import LineEnds, masked

log = logging.getLogger(__name__)

GOODBYE = "Goodbye."
LINGER = 5  # seconds for a client to read the last output and disconnect
_READ_AHEAD = 2**14  # bytes, beyond which the client must wait
_ESCAPES = re.compile(r"\x1b(\[[0-9;?]*[ -~]|O.)?")
_CTRL_C, _CTRL_D, _CTRL_U = b"\x03", "\x04", "\x15"


class Line(asyncssh.SSHServerSession[bytes]):
    """Input is kept for `read`, unless the app has taken it with `on_input`."""

    def __init__(
        self, address: str, on_start: Callable[[], None], on_touch: Callable[[], None]
    ) -> None:
        self.address, self._on_start, self._on_touch = address, on_start, on_touch
        self.on_input: Callable[[bytes], None] | None = None
        self.on_resize: Callable[[], None] | None = None
        self.allows_terminal = True
        self.stalled = False  # the socket takes no more
        self.at_eof = False
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()  # a farewell
        self._line_ends, self._lines = LineEnds(), Budget(*LINE_RATE)
        self._input, self._arrived = bytearray(), asyncio.Event()
        self._editor: _LineEditor | None = None
        self._echoes = False
        self._last_touched = time.monotonic()
        self._closing: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self.channel, self._connection = chan, chan.get_connection()

    def pty_requested(self, *terminal: object) -> bool:
        if not self.allows_terminal:
            log.warning("%s: no terminal, as the key has restrict or no-pty", self.address)
        return self.allows_terminal

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """No shell sees the command. Subsystems such as SFTP are refused outright."""
        return True

    def session_started(self) -> None:
        self._on_start()

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        data = self._line_ends.unify(data)
        if self.on_input:
            self.on_input(data)
        elif self.has_terminal and _CTRL_C in data:
            self.end(GOODBYE)
        else:
            self.touched()
            self._keep(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.on_resize:
            self.on_resize()

    def eof_received(self) -> bool:
        self.at_eof = True
        self._arrived.set()
        if self.on_input:
            self.end(GOODBYE)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("the line dropped")
        self.close_after(LINGER)

    @property
    def environment(self) -> dict[str, str]:
        given = self.channel.get_environment_bytes().items()
        return {name.decode("latin-1"): value.decode("latin-1") for name, value in given}

    @property
    def has_terminal(self) -> bool:
        return self.channel.get_terminal_type() is not None

    @property
    def idle_for(self) -> float:
        return time.monotonic() - self._last_touched

    def touched(self) -> None:
        """The guest has pressed a key or used the mouse."""
        self._last_touched = time.monotonic()
        self._on_touch()

    async def end_when_idle(self, seconds: float) -> None:
        while (left := seconds - self.idle_for) > 0:
            await asyncio.sleep(left)
        self.end("Disconnected: no key was pressed for a long time.")

    def backed_up(self) -> bool:
        return self.stalled or self.channel.get_write_buffer_size() > 0

    def end(self, farewell: str) -> None:
        if not self.ended.done():
            self.ended.set_result(farewell)
        self._arrived.set()

    def cancel_closing(self) -> None:
        """The timer would keep a closed connection in memory past the next collection."""
        if self._closing:
            self._closing.cancel()

    def close_after(self, seconds: float) -> None:
        self.cancel_closing()
        if not self._connection.is_closed():
            self._closing = asyncio.get_running_loop().call_later(seconds, self._connection.close)

    def send(self, data: str | bytes, stream: asyncssh.DataType = None) -> None:
        with contextlib.suppress(BrokenPipeError):
            raw = data.encode(errors="replace") if isinstance(data, str) else data
            self.channel.write(raw, stream)

    def print(self, text: str, end: str = "\n", aside: bool = False) -> None:
        """An aside goes to standard error."""
        text = (text + end).replace("\n", "\r\n" if self.has_terminal else "\n")
        self.send(text, asyncssh.EXTENDED_DATA_STDERR if aside else None)

    def edit_lines(self, echo: bool) -> None:
        """From now on a terminal's keys make lines, and so do those that were typed ahead."""
        if self.has_terminal:
            typed, self._input = bytes(self._input), bytearray()
            self._editor, self._echoes = _LineEditor(), echo
            self._keep(typed)

    async def read(self) -> bytes:
        """A line at a time, and no faster than the limit. It loses nothing if it is cancelled."""
        while not (self._input or self.at_eof or self.ended.done()):
            self._arrived.clear()
            await self._arrived.wait()
        while not self._lines.spend():
            await asyncio.sleep(1 / LINE_RATE[1])
        size = self._input.find(b"\n") + 1 or len(self._input)
        data, self._input = bytes(self._input[:size]), self._input[size:]
        if len(self._input) < _READ_AHEAD // 2 and not self.channel.is_closing():
            self.channel.resume_reading()
        return data

    async def write(self, data: bytes) -> None:
        if self.channel.get_write_buffer_size() > MAX_BACKLOG:
            self.end("Disconnected: too much was left unread.")
        elif self._editor and self._echoes:
            self.send(self._editor.around(data.decode().replace("\n", "\r\n")))
        else:
            self.send(data)

    async def ask_secret(self, prompt: str, seconds: float) -> str:
        """Read a line without echo. Return "" after Ctrl-C, or if the line isn't ended in time."""
        self.print(prompt, end="", aside=True)
        editor, line = _LineEditor(), b""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (line or self.ended.done() or editor.ended):
                    line, _ = editor.feed(await self.read() or b"\n")
        self.print("", aside=True)
        return "" if self.ended.done() else line.decode().strip()

    def _keep(self, data: bytes) -> None:
        if self._editor:
            data, echo = self._editor.feed(data)
            self.at_eof |= self._editor.ended
            if self._echoes:
                self.send(echo)
        self._input += data
        self._arrived.set()
        if len(self._input) > _READ_AHEAD:
            self.channel.pause_reading()


class _LineEditor:
    """Builds lines from a terminal's keys. asyncssh's editor needs a text channel."""

    def __init__(self) -> None:
        self.ended = False  # by Ctrl-D
        self._typed = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def feed(self, data: bytes) -> tuple[bytes, str]:
        """The lines that are now whole, and what to echo."""
        whole, echo = "", ""
        for char in _ESCAPES.sub("", self._decoder.decode(data)).replace("\t", " "):
            if char == _CTRL_D:
                self.ended |= not self._typed
            elif char == "\n":
                whole, echo, self._typed = f"{whole}{self._typed}\n", f"{echo}\r\n", ""
            elif char in ("\b", "\x7f", _CTRL_U):
                keep = 0 if char == _CTRL_U else max(len(self._typed) - 1, 0)
                echo += "\b \b" * cell_len(masked(self._typed)[keep:])
                self._typed = self._typed[:keep]
            elif not is_control(char) and len(self._typed) <= MAX_LINE_BYTES:
                self._typed += char
                echo += masked(self._typed)[-1]
        return whole.encode(), echo

    def around(self, text: str) -> str:
        """Output that comes in the middle of a typed line is put above it."""
        return f"\r\n{text}{masked(self._typed)}" if self._typed else text
