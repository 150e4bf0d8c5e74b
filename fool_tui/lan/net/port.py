"""A listening port, for a LAN peer, the SSH server or browsers.

asyncio's own server is not used, because on Windows it stops listening for good after one error
in `accept`. A caller who hangs up at the wrong moment is enough to cause one.
"""

import asyncio
import contextlib
import errno
import logging
import socket
from collections.abc import Awaitable, Callable, Sequence
from typing import Self

from fool_tui.lan.addresses import Address, is_everywhere
from fool_tui.lan.errors import LanError
from fool_tui.storage.errors import os_reason

Handler = Callable[[socket.socket], Awaitable[None]]

_RETRY_SECONDS = 0.05  # so that running out of files doesn't become a busy loop
_WINDOWS_FORBIDDEN = 10013  # WSAEACCES

# On Windows asyncio also logs each such error, with a traceback that would land on our screen.
logging.getLogger("asyncio").addFilter(lambda record: "accept_coro" not in record.getMessage())


class Port:
    def __init__(self, sockets: list[socket.socket], handler: Handler) -> None:
        self.address = Address(*sockets[0].getsockname()[:2])
        self.closed = False
        self._handler = handler
        self._handling: set[asyncio.Task[None]] = set()
        self._accepting = {each: asyncio.create_task(self._accept(each)) for each in sockets}

    @classmethod
    async def open(cls, address: Address, handler: Handler, backlog: int = 100) -> Self:
        """Listen, and give each caller's socket to `handler` in a task of its own.

        An empty host means every interface, by IPv4 and IPv6. Raises LanError with the cause.
        """
        try:
            return cls(await _bind(address, backlog), handler)
        except (OSError, UnicodeError) as error:
            raise LanError(_why_not(address, error)) from error

    @classmethod
    async def open_any(cls, choices: Sequence[Address], handler: Handler) -> tuple[Self, Address]:
        """Listen at the first of these that works. Its host is empty for every interface."""
        for host, number in choices:
            try:
                # Every IPv6 address takes IPv4 too, since that is what friends are told.
                port = await cls.open(Address("" if host == "::" else host, number), handler)
                break
            except LanError:
                if (host, number) == choices[-1]:
                    raise
        host, number = port.address
        return port, Address("" if is_everywhere(host) else host, number)

    def close(self) -> None:
        """Stop listening. Connections that were accepted stay open."""
        if self.closed:
            return
        self.closed = True
        for listening, task in self._accepting.items():
            task.cancel()
            # Stop the loop from accepting for the cancelled task. Windows' loop has no readers.
            with contextlib.suppress(NotImplementedError):
                asyncio.get_running_loop().remove_reader(listening)
            listening.close()

    async def _accept(self, listening: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        listening.setblocking(False)
        while True:
            try:
                caller, _ = await loop.sock_accept(listening)
            except OSError:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            self._handling.add(task := asyncio.create_task(self._handle(caller)))
            task.add_done_callback(self._handling.discard)
            await asyncio.sleep(0)  # a stream of callers mustn't hold up the game

    async def _handle(self, caller: socket.socket) -> None:
        with contextlib.suppress(OSError):  # the caller has gone already
            # asyncio would skip this, since `create_server` leaves a socket's protocol unnamed.
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            await self._handler(caller)


async def _bind(address: Address, backlog: int) -> list[socket.socket]:
    """A socket for each address that the host has, IPv4 first. Only the first must work."""
    if not address.host and socket.has_dualstack_ipv6():
        both = socket.create_server(
            ("", address.port), family=socket.AF_INET6, backlog=backlog, dualstack_ipv6=True
        )
        return [both]
    found = await asyncio.get_running_loop().getaddrinfo(
        address.host or "0.0.0.0", address.port, type=socket.SOCK_STREAM
    )
    (family, *_, place), *others = sorted(found, key=lambda each: each[0] != socket.AF_INET)
    sockets = [socket.create_server(place, family=family, backlog=backlog)]
    port = sockets[0].getsockname()[1]
    for family, *_, (host, _, *scope) in others:
        with contextlib.suppress(OSError):
            other = (host, port, *scope)
            sockets.append(socket.create_server(other, family=family, backlog=backlog))
    return sockets


def _why_not(address: Address, error: OSError | UnicodeError) -> str:
    advice = "choose another with --listen, where port 0 is any free one"
    if isinstance(error, UnicodeError | socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
        return f"can't listen on {address}: it is not an address of this machine"
    if error.errno == errno.EADDRINUSE:
        return f"port {address.port} is in use; {advice}"
    if error.errno in (errno.EACCES, _WINDOWS_FORBIDDEN):
        return f"port {address.port} is reserved by the system; {advice}"
    # `os.strerror` doesn't know Windows' socket errors. Python adds the address in brackets.
    return f"can't listen on {address}: {os_reason(error).partition(' (while')[0]}"
