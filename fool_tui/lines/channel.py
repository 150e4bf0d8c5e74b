"""Lines in and out, over any stream of bytes."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from engine import FoolError
from fool_tui.jobs import run_job
from fool_tui.typed import LineEnds

T = TypeVar("T")

# Room for the longest answer, and for a whole chat line of emoji in JSON's escapes.
MAX_LINE_BYTES = 4096
# A line that is cut short here is still too long, even without a byte order mark.
_KEPT_BYTES = MAX_LINE_BYTES + 8


@dataclass
class Channel:
    """`read` gives the next bytes, or none at the end of input; `write` sends bytes.

    A `typed` channel has a person at a terminal.
    """

    read: Callable[[], Awaitable[bytes]]
    write: Callable[[bytes], Awaitable[object]]
    encoding: str = "utf-8"
    typed: bool = False

    def __post_init__(self) -> None:
        self.lines: deque[str] = deque()  # read, and not yet taken
        self.ended = False
        self._line_ends, self._partial = LineEnds(), b""
        self._reading: asyncio.Task[None] | None = None
        self._output: list[str] = []

    def send(self, *lines: str) -> None:
        """Queue lines for the next `flush`."""
        self._output += lines

    async def flush(self) -> None:
        if self._output:
            text = "".join(f"{line}\n" for line in self._output)
            self._output.clear()
            await self.write(text.encode(self.encoding, "replace"))

    def listen(self) -> asyncio.Task[None]:
        """The task that reads more input into `lines`. An unfinished one is reused."""
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._take_in())
        return self._reading

    async def next_line(self) -> str | None:
        """Flush, then wait for a line. None is the end of input."""
        await self.flush()
        while not self.lines and not self.ended:
            await self.listen()
        return self.lines.popleft() if self.lines else None

    def sorry(self, error: object) -> None:
        text = str(error)
        self.send(f"Sorry, {text}{'' if text.endswith(('.', '?', '!')) else '.'}")

    async def ask(self, question: str, parse: Callable[[str], T]) -> T | None:
        """Ask in prose until `parse` raises no FoolError. None is the end of input."""
        while True:
            self.send(question)
            if (line := await self.next_line()) is None:
                return None
            try:
                return parse(line)
            except FoolError as error:
                self.sorry(error)

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()
            self._reading = None

    async def _take_in(self) -> None:
        try:
            data = await self.read()
        except OSError:  # a terminal that has hung up
            data = b""
        *whole, rest = (self._partial + self._line_ends.unify(data)).split(b"\n")
        self._partial = rest[:_KEPT_BYTES]
        if not data:
            self.ended = True
            whole = [rest] if rest else []
        for line in whole:
            text = line[:_KEPT_BYTES].decode(self.encoding, "replace")
            self.lines.append(text.removeprefix("\ufeff"))


async def with_progress(channel: Channel, work: Callable[[Callable[[str], None]], T]) -> T:
    """Do slow work on a thread, with a line now and then to say how far it is."""

    async def say(line: str) -> None:
        channel.send(f"{line}.")
        await channel.flush()

    return await run_job(work, say, every=2)  # a screen reader needs that long for each line
