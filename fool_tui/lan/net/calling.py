"""Dialling a peer, and saying why that failed."""

import asyncio
import errno
import socket
from collections.abc import Callable

from engine import FoolError
from fool_tui.lan.addresses import Address
from fool_tui.lan.errors import LanError, NoSeat
from fool_tui.lan.log.keys import Identity
from fool_tui.lan.net.connection import Connection
from fool_tui.lan.net.handshake import Admit, Caller, End, Greeting, Introduction, Welcome
from fool_tui.lan.net.interfaces import permission_advice
from fool_tui.lan.net.listener import QUEUE_SECONDS, STEP_SECONDS
from fool_tui.lan.net.wire import Garbled
from fool_tui.storage.errors import os_reason

_HEAD_START_SECONDS = 0.25  # for each of a name's addresses over the next
_WRONG_CODE = "that is not this game's code; ask a player for it again"
# Python turns these into EINVAL.
_WINDOWS_ERRORS = {121: errno.ETIMEDOUT, 1231: errno.ENETUNREACH, 1232: errno.EHOSTUNREACH}


async def connect(address: Address) -> Connection:
    try:
        async with asyncio.timeout(STEP_SECONDS):
            streams = await asyncio.open_connection(
                *address, happy_eyeballs_delay=_HEAD_START_SECONDS
            )
    except (OSError, UnicodeError) as error:
        raise LanError(f"can't reach {address}: {_why_not(error)}") from error
    connection = Connection(*streams)
    connection.dialled, connection.listens_at = True, address
    return connection


async def introduce(
    connection: Connection,
    me: Identity,
    caller: Caller,
    code: str | None,
    game: bytes | None = None,
    vet: Callable[[Connection], None] = lambda connection: None,
) -> None:
    """Shake hands, or close. `vet` sees the other's key before anything is proved to it."""
    try:
        async with asyncio.timeout(2 * STEP_SECONDS + (QUEUE_SECONDS if code else 0)):
            end = End(me, code, calling=True)
            connection.send(hello := Greeting(end.opening, game))
            welcome = await connection.expect(Welcome)
            connection.wire.seal(*end.agree(hello, welcome.opening))
            connection.key = welcome.opening.key
            end.check(connection.key, welcome.signature)
            vet(connection)
            connection.send(Introduction(caller, end.signature()))
            await connection.expect(Admit)
    except BaseException as error:
        connection.abort()
        where = f"can't join {connection.listens_at}"
        if isinstance(error, TimeoutError):
            raise LanError(f"{where}: no LAN game answers there; check the address") from error
        if isinstance(error, Garbled) and code:  # the two ends have made different keys
            raise LanError(f"{where}: {_WRONG_CODE}") from error
        if isinstance(error, FoolError):
            kind = NoSeat if isinstance(error, NoSeat) else LanError
            raise kind(f"{where}: {error}") from error
        raise


def _why_not(error: OSError | UnicodeError) -> str:
    if isinstance(error, socket.gaierror | UnicodeError):
        return "no machine has that name; check it, or use the numeric address"
    number = _WINDOWS_ERRORS.get(getattr(error, "winerror", 0), error.errno)
    if isinstance(error, TimeoutError) or number == errno.ETIMEDOUT:
        return "it doesn't answer; check the address, and that no firewall blocks the port"
    if number in (errno.EHOSTUNREACH, errno.ENETUNREACH):
        advice = "check the address, and that you are on its network"
        return f"there is no route to it; {advice}{permission_advice()}"
    if number in (errno.EMFILE, errno.ENFILE):
        return os_reason(error)
    return "no game is open there; check the address and the port"
