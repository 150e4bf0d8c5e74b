"""One TCP connection, with the limits that keep a bad one from costing anybody else."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Protocol, TypeVar

from msgspec import Struct

from engine import FoolError
from fool_tui.budget import Budget
from fool_tui.lan.addresses import Address, as_ip
from fool_tui.lan.errors import Breach, LanError, NoSeat
from fool_tui.lan.net.wire import MAX_REASON, Bye, KeepAlive, Wire
from fool_tui.storage.frames import Record
from fool_tui.storage.records import convert

M = TypeVar("M", bound=Struct)

BEAT_SECONDS = 1.0
PATIENCE = 5  # beats without a whole message
MAX_UNSENT_BYTES = 2**20
MESSAGE_RATE = (1000, 200)
_READ_BYTES = 2**14
_PARTING_SECONDS = 1.0


class _Closed(LanError):
    pass


class LinkOwner(Protocol):
    def on_message(self, connection: "Connection", message: Record, /) -> None:
        """Raise FoolError to drop the link, and blame its other end."""

    def on_closed(self, connection: "Connection") -> None: ...


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.wire = Wire()
        self.key, self.name = b"", ""  # the other end's, from the handshake
        self.dialled = False
        self.listens_at: Address | None = None
        self.far_host, self.near_host = _host(writer, "peername"), _host(writer, "sockname")
        self.owner: LinkOwner | None = None
        self.patience = PATIENCE
        self.ending: str | None = None  # why it is closed or closing
        self.breach: str | None = None  # the same, if the other end is at fault
        self.was_told_why = False  # whether the other end hung up, and didn't just vanish
        self._reader, self._writer = reader, writer
        self._budget = Budget(*MESSAGE_RATE)
        self._silent_beats = 0
        self._spoke = False
        self._timer: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None

    async def expect(self, kind: type[M]) -> M:
        """The next message of a handshake. Raises FoolError."""
        message = await self.receive()
        if message["type"] == "bye":
            raise convert(message, Bye).error
        return convert(message, kind)

    async def receive(self) -> Record:
        """The next message. Raises LanError."""
        while (message := self.wire.read()) is None:
            try:
                data = await self._reader.read(_READ_BYTES)
            except OSError:
                data = b""
            if not data:
                raise _Closed("the connection was closed")
            self.wire.feed(data)
            if len(data) == _READ_BYTES:
                await asyncio.sleep(0)  # reading buffered data never yields, so yield here
        return message

    def serve(self, owner: LinkOwner) -> None:
        """Pass each message to the owner from now on."""
        self.owner = owner
        if self._task is None:
            self._task = asyncio.create_task(self._run())
            self._later(BEAT_SECONDS, self._beat)

    def send(self, message: object) -> None:
        if self.ending is None and not self._writer.is_closing():
            self._spoke = True
            self._writer.write(self.wire.pack(message))
            if self._writer.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                self.abort("it has stopped reading")

    def allow(self, messages: int) -> None:
        self._budget.grant(messages)

    def hang_up(self, reason: str) -> None:
        self._part(Bye(reason[:MAX_REASON]))

    async def turn_away(self, error: FoolError) -> None:
        """Hang up on a caller who was refused during the handshake."""
        self._part(Bye(str(error)[:MAX_REASON], isinstance(error, NoSeat)))
        with contextlib.suppress(OSError):
            await self._reader.read(_READ_BYTES)
        self.abort()

    def abort(self, reason: str = "the connection was closed") -> None:
        self.ending = self.ending or reason
        if self._timer:
            self._timer.cancel()
        self._writer.transport.abort()

    async def close(self, reason: str) -> None:
        self.hang_up(reason)
        if self._task:
            await asyncio.wait([self._task])

    def _part(self, bye: Bye) -> None:
        """Say why, and close when the other end has read all: closing at once could lose some."""
        if self.ending is None:
            self.send(bye)
            self.ending = bye.reason
            with contextlib.suppress(OSError):
                self._writer.write_eof()
            self._later(_PARTING_SECONDS, self.abort)

    async def _run(self) -> None:
        try:
            while True:
                self._take(await self.receive())
        except _Closed:
            pass
        except FoolError as error:
            if self.ending is None:
                self.breach = str(error)
                self.hang_up(str(error))
        finally:
            self.abort()
            if self.owner:
                self.owner.on_closed(self)

    def _take(self, message: Record) -> None:
        self._silent_beats = 0
        if not self._budget.spend():
            raise Breach("it sent a flood of messages")
        if message["type"] == "bye":
            self.was_told_why = True
            self.ending = self.ending or str(convert(message, Bye).error)
            raise _Closed(self.ending)
        if self.owner and self.ending is None and message["type"] != "ping":
            self.owner.on_message(self, message)

    def _beat(self) -> None:
        # Beats, not seconds, so that our own slowness or sleep isn't held against the other end.
        self._silent_beats += 1
        if self._silent_beats > self.patience:
            self.abort("the other end stopped answering")
            return
        if not self._spoke:
            self.send(KeepAlive())
        self._spoke = False
        if self.ending is None:
            self._later(BEAT_SECONDS, self._beat)

    def _later(self, seconds: float, action: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, action)


def _host(writer: asyncio.StreamWriter, end: str) -> str:
    """An end's numeric address; a link-local one keeps the scope without which it is no use."""
    host, _, *rest = writer.get_extra_info(end) or ("", 0)
    scope = f"%{rest[1]}" if rest and rest[1] and "%" not in host else ""
    return f"{as_ip(host) or host}{scope}"
