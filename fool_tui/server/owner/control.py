"""How `fool admin` reaches a running server: one JSON line each way, on a socket of its own.

The server's folder, which only its owner can read, holds the socket and a token that must come with
each order. Where there can be no Unix socket, as on Windows, a port on loopback takes its place.
"""

import asyncio
import contextlib
import secrets
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any, Literal

import msgspec

from engine import FoolError, Refusal
from fool_tui.storage.disk import read_bytes, write_whole
from fool_tui.storage.errors import FileError, os_reason

CONTROL_NAME, SOCKET_NAME = "control.json", "control.sock"
PATIENCE = 30  # seconds
MAX_ORDER = 2**16  # bytes


class Order(msgspec.Struct):
    word: (
        Literal["who", "tables", "bans", "say", "close", "notify"]
        | Literal["kick", "mute", "unmute", "ban", "unban", "reset"]
    )
    text: str = ""
    kind: Literal["name", "address"] | None = None  # of a ban's target


class OrderReply(msgspec.Struct):
    lines: list[str] = []
    rows: list[dict[str, Any]] = []  # the same, for --json
    error: str | None = None


class _Control(msgspec.Struct):
    port: int | None
    token: str


@contextlib.asynccontextmanager
async def take_orders(
    folder: Path, obey: Callable[[Order], Awaitable[OrderReply]]
) -> AsyncIterator[None]:
    token = secrets.token_hex(16)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
            given, _, order = (await asyncio.wait_for(reader.readline(), PATIENCE)).partition(b" ")
            if secrets.compare_digest(given, token.encode()):
                try:
                    reply = await obey(msgspec.json.decode(order, type=Order))
                except (FoolError, msgspec.DecodeError) as error:
                    reply = OrderReply(error=str(error))
                writer.write(msgspec.json.encode(reply))

    listener, port = _listen(folder / SOCKET_NAME)
    # A stream refuses a line only once it is beyond its limit.
    with contextlib.closing(await asyncio.start_server(serve, sock=listener, limit=MAX_ORDER - 1)):
        try:
            write_whole(folder / CONTROL_NAME, msgspec.json.encode(_Control(port, token)))
            yield
        finally:
            for name in CONTROL_NAME, SOCKET_NAME:
                with contextlib.suppress(OSError):
                    (folder / name).unlink()


def send_order(folder: Path, order: Order) -> OrderReply:
    """The reply of the server that has the folder open. Raises FoolError."""
    try:
        control = msgspec.json.decode(read_bytes(folder / CONTROL_NAME, 1024), type=_Control)
        family = socket.AF_INET
        if sys.platform != "win32" and not control.port:
            family = socket.AF_UNIX
        with socket.socket(family) as line, line.makefile("rb") as replies:
            line.settimeout(PATIENCE)
            line.connect(("127.0.0.1", control.port) if control.port else str(folder / SOCKET_NAME))
            line.sendall(b"%s %s\n" % (control.token.encode(), msgspec.json.encode(order)))
            reply = msgspec.json.decode(replies.read(), type=OrderReply)
    except (FileError, msgspec.DecodeError):
        raise Refusal("the server doesn't answer; it may be starting or stopping") from None
    except OSError as error:
        raise Refusal(f"can't reach the server: {os_reason(error)}") from error
    if reply.error:
        raise Refusal(reply.error)
    return reply


def _listen(path: Path) -> tuple[socket.socket, int | None]:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # a socket's path can have only about 100 bytes
            path.unlink(missing_ok=True)
            return socket.create_server(str(path), family=socket.AF_UNIX), None
    listener = socket.create_server(("127.0.0.1", 0))
    return listener, listener.getsockname()[1]
