"""The listening socket, its connections, and a clean stop."""

import asyncio
import contextlib
import logging
import socket

import asyncssh

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.port import Port
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import KEEPALIVE_SECONDS, KEEPALIVES_MISSED, Limits
from fool_tui.server.lobby import Lobby
from fool_tui.server.owner.control import take_orders
from fool_tui.server.owner.orders import Owner
from fool_tui.ssh.admission import Admission
from fool_tui.ssh.app import REVIEWS
from fool_tui.ssh.host_key import host_key
from fool_tui.ssh.login import Login
from fool_tui.ssh.service import Service
from fool_tui.table.pace import PACES

log = logging.getLogger(__name__)

# Every client has one of these. ChaCha20, which OpenSSH prefers, costs asyncssh far more a packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
# asyncssh leaves these old signatures out. Release 1.0 took them, so such a key may hold a seat.
SIGNATURES = "+ssh-rsa,ssh-dss"
WINDOW = 2**16  # bytes that a client may send ahead, so piped input stays under the flood limit
STOPPING = "The server is stopping."
STOP_SECONDS = 5


class Server:
    def __init__(
        self, folder: ServerFolder, admission: Admission, limits: Limits, speed: str
    ) -> None:
        self.lobby = Lobby(folder, limits, PACES[speed])
        self.host_key = host_key(folder)
        self._service = Service(self.lobby, admission, limits, speed)
        self._orders = take_orders(folder.path, Owner(self.lobby).obey, Port)
        self._stack = contextlib.ExitStack()

    async def start(self, address: Address) -> int:
        """Listen, and return the port."""
        options = asyncssh.SSHServerConnectionOptions(
            server_factory=lambda: Login(self._service),
            server_host_keys=[self.host_key],
            encryption_algs=CIPHERS,
            pubkey_signature_algs=SIGNATURES,
            max_auth_tries=None,  # `Login` limits keys and passwords apart; an agent has many keys
            encoding=None,
            line_editor=False,
            window=WINDOW,
            agent_forwarding=False,
            gss_host=None,
            login_timeout=0,
            keepalive_interval=KEEPALIVE_SECONDS,
            keepalive_count_max=KEEPALIVES_MISSED,
        )

        async def log_in(client: socket.socket) -> None:
            with contextlib.suppress(asyncssh.Error):  # `Login` has logged it
                await asyncssh.run_server(client, options=options)

        self._port = await Port.open(address, log_in, self._service.limits.max_connections)
        self.lobby.open()
        self._stack.callback(REVIEWS.close)
        self._stack.enter_context(self._orders)
        return self._port.address.port

    async def stop(self) -> None:
        """Give each guest their terminal back, and close the games."""
        self._port.close()
        self._stack.close()
        for login in list(self._service.connections):
            login.end(STOPPING)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                while self._service.connections or self._service.visits:
                    await asyncio.sleep(0.02)
        for login in list(self._service.connections):
            login.drop(STOPPING)
        await self.lobby.close()
