"""A visit in prose or JSON: an SSH channel as a channel of lines."""

import asyncio
import codecs
import contextlib
import re

import asyncssh
from rich.cells import cell_len

from engine.text import is_control
from fool_tui.budget import Budget
from fool_tui.lines.channel import MAX_LINE_BYTES, Channel
from fool_tui.lines.json_voice import JsonVoice
from fool_tui.lines.lobby import LobbyDialogue
from fool_tui.lines.plain_voice import PlainVoice
from fool_tui.server.limits import LINE_RATE, MAX_BACKLOG
from fool_tui.server.lobby import Lobby
from fool_tui.server.lobby_place import LobbyPlace
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.service import Line
from fool_tui.typed import masked

_READ_AHEAD = 2**14  # bytes, beyond which the client must wait
_ESCAPES = re.compile(r"\x1b(\[[0-9;?]*[ -~]|O.)?")


class LineVisit:
    def __init__(
        self,
        lobby: Lobby,
        guest: Guest,
        line: Line,
        channel: asyncssh.SSHServerChannel[bytes],
        as_json: bool,
    ) -> None:
        self._guest, self._line, self._channel = guest, line, channel
        self._editor = _LineEditor() if line.has_terminal else None
        self._echoes = not as_json  # a program would take an echo for our own line
        self._input, self._arrived = bytearray(), asyncio.Event()
        self._ended = self._stopped = False
        self._lines = Budget(*LINE_RATE)
        lines = Channel(self._read, self._write, typed=line.has_terminal and not as_json)
        voice = JsonVoice if as_json else PlainVoice
        self._dialogue = LobbyDialogue(LobbyPlace(lobby, guest), voice(lines))
        self._task: asyncio.Task[None] | None = None

    async def run(self) -> int:
        if not self._stopped:
            self._task = asyncio.create_task(self._dialogue.run())
            await asyncio.wait([self._task])
            with contextlib.suppress(asyncio.CancelledError):
                self._task.result()
        return 0

    def feed(self, data: bytes) -> None:
        self._line.touched()
        if self._editor:
            data, echo = self._editor.feed(data)
            if self._echoes:
                self._line.send(echo)
            self._ended |= self._editor.ended
            if self._editor.interrupted:
                self.stop()
        self._input += data
        self._arrived.set()
        if len(self._input) > _READ_AHEAD:
            self._channel.pause_reading()

    def eof(self) -> None:
        self._ended = True
        self._arrived.set()

    def stop(self) -> None:
        if self._task and not self._stopped:
            self._task.cancel()
        self._stopped = True

    async def _read(self) -> bytes:
        """A line at a time, and no faster than the limit. It loses nothing if it is cancelled."""
        while not self._input and not self._ended:
            self._arrived.clear()
            await self._arrived.wait()
        while not self._lines.spend():
            await asyncio.sleep(1 / LINE_RATE[1])
        size = self._input.find(b"\n") + 1 or len(self._input)
        data, self._input = bytes(self._input[:size]), self._input[size:]
        if len(self._input) < _READ_AHEAD // 2 and not self._channel.is_closing():
            self._channel.resume_reading()
        return data

    async def _write(self, data: bytes) -> None:
        if self._line.backed_up() and self._channel.get_write_buffer_size() > MAX_BACKLOG:
            self._guest.disconnect("Disconnected: too much was left unread.")
            return
        text = data.decode()
        if editor := self._editor:
            text = editor.around(text.replace("\n", "\r\n")) if self._echoes else text
        self._line.send(text)


class _LineEditor:
    """Builds lines from a terminal's keys. asyncssh's editor needs a text channel."""

    def __init__(self) -> None:
        self.interrupted = self.ended = False  # by Ctrl-C, and by Ctrl-D
        self._typed = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def feed(self, data: bytes) -> tuple[bytes, str]:
        """The lines that are now whole, and what to echo."""
        whole, echo = "", ""
        for char in _ESCAPES.sub("", self._decoder.decode(data)).replace("\t", " "):
            if char in "\x03\x04":
                self.interrupted |= char == "\x03"
                self.ended |= not self._typed
            elif char == "\n":
                whole, echo, self._typed = f"{whole}{self._typed}\n", f"{echo}\r\n", ""
            elif char in "\b\x7f\x15":
                keep = 0 if char == "\x15" else max(len(self._typed) - 1, 0)
                echo += "\b \b" * cell_len(masked(self._typed)[keep:])
                self._typed = self._typed[:keep]
            elif not is_control(char) and len(self._typed) <= MAX_LINE_BYTES:
                self._typed += char
                echo += masked(self._typed)[-1]
        return whole.encode(), echo

    def around(self, text: str) -> str:
        """Output that comes in the middle of a typed line is put above it."""
        return f"\r\n{text}{masked(self._typed)}" if self._typed else text
