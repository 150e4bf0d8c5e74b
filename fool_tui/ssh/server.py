"""The listening socket, its connections, and a clean stop."""

import asyncio
import contextlib
import logging
import os
from collections.abc import Coroutine
from typing import Any

import asyncssh

from engine import FoolError
from fool_tui.lan.addresses import Address
from fool_tui.ssh import memory
from fool_tui.ssh.admission import Admission
from fool_tui.ssh.connection import Connection
from fool_tui.ssh.folder import ServerFolder
from fool_tui.ssh.limits import KEEPALIVE_SECONDS, KEEPALIVES_MISSED, Limits, network_of
from fool_tui.ssh.lobby import Lobby
from fool_tui.ssh.relay import spawn
from fool_tui.storage.errors import os_reason
from fool_tui.table.pace import PACES

log = logging.getLogger(__name__)

# Every client has one of these. ChaCha20, which OpenSSH prefers, costs asyncssh far more a packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
STOPPING = "The server is stopping."
STOP_SECONDS = 5
SWEEP_AFTER = 50  # departures, when the server is never empty


class Server:
    def __init__(
        self, folder: ServerFolder, admission: Admission, limits: Limits, speed: str
    ) -> None:
        self.admission, self.limits, self.speed = admission, limits, speed
        self.lobby = Lobby(folder, limits, PACES[speed])
        self.host_key = folder.host_key()
        self.connections: set[Connection] = set()
        self._visits: set[asyncio.Task[None]] = set()
        self._departures = 0
        self._sweep_timer: asyncio.TimerHandle | None = None

    async def start(self, address: Address) -> int:
        """Listen, and return the port."""
        try:
            self._listener = await asyncssh.listen(
                *address,
                server_factory=lambda: Connection(self),
                server_host_keys=[self.host_key],
                encryption_algs=CIPHERS,
                encoding=None,
                line_editor=False,
                agent_forwarding=False,
                gss_host=None,
                login_timeout=0,
                keepalive_interval=KEEPALIVE_SECONDS,
                keepalive_count_max=KEEPALIVES_MISSED,
                backlog=self.limits.max_connections,
            )
        except (OSError, UnicodeError) as error:
            raise FoolError(
                f"can't listen on {address}: {_reason(error)}; choose another with --listen"
            ) from error
        self.lobby.open()
        return self._listener.get_port()

    async def stop(self) -> None:
        """Give each guest their terminal back, and close the games."""
        self._listener.close()
        for connection in list(self.connections):
            if connection.session:
                connection.session.end(STOPPING)
            else:
                connection.drop(STOPPING)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                while self.connections or self._visits:
                    await asyncio.sleep(0.02)
        for connection in list(self.connections):
            connection.drop(STOPPING)
        await self.lobby.close()

    def admit(self, connection: Connection) -> str | None:
        """Count the connection in, or say why not. One address can't take every place."""
        network = network_of(connection.address)
        neighbours = sum(network_of(other.address) == network for other in self.connections)
        if len(self.connections) >= self.limits.max_connections:
            return "the server is full; try again later"
        if neighbours >= max(self.limits.max_connections // 2, 8):
            return "too many connections from your address"
        self.connections.add(connection)
        return None

    def release(self, connection: Connection) -> None:
        self.connections.discard(connection)

    def attend(self, visit: Coroutine[Any, Any, None]) -> None:
        task = spawn(visit)
        self._visits.add(task)
        task.add_done_callback(self._visit_ended)

    def _visit_ended(self, task: asyncio.Task[None]) -> None:
        self._visits.discard(task)
        self._departures += 1
        if not self._sweep_timer:
            self._sweep_timer = asyncio.get_running_loop().call_later(1, self._sweep)

    def _sweep(self) -> None:
        self._sweep_timer = None
        if not self._visits or self._departures >= SWEEP_AFTER:
            self._departures = 0
            memory.sweep()


def _reason(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "that is no host name"
    # asyncio wraps the cause in a sentence of its own. Name errors have negative numbers.
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else os_reason(error)
