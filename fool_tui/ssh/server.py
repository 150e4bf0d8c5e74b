"""The server as a program: its socket, what it prints and logs, and a clean stop."""

import asyncio
import contextlib
import logging
import socket
import sys
from pathlib import Path

import asyncssh

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.interfaces import useful_addresses
from fool_tui.lan.net.port import Port
from fool_tui.server.folder import ServerFolder, read_secret
from fool_tui.server.limits import BROWSERS_PER_CONNECTION, Limits
from fool_tui.server.lobby import Lobby
from fool_tui.server.owner.control import take_orders
from fool_tui.server.owner.orders import Owner
from fool_tui.ssh.keys_file import KeysFile
from fool_tui.ssh.load import tune_interpreter
from fool_tui.ssh.login import Login, Service
from fool_tui.ssh.password import Password
from fool_tui.storage.disk import write_whole
from fool_tui.storage.errors import FileError, show_path
from fool_tui.table.pace import PACES
from fool_tui.table.tasks import wait_at_most

log = logging.getLogger(__name__)

# Every client has one of these. ChaCha20, which OpenSSH prefers, costs asyncssh far more a packet.
CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr"]
WINDOW = 2**16  # bytes that a client may send ahead, so piped input stays under the flood limit
KEEPALIVE_SECONDS, KEEPALIVES_MISSED = 15, 3
STOPPING = "The server is stopping."
STOP_SECONDS = 5
_SPARE = 128  # for the server's own files, and connections that are being turned away
_MACOS_MOST = 10_240  # macOS may refuse more than this, though it reports no hard limit


async def serve(
    address: Address,
    limits: Limits,
    speed: str,
    *,
    password: str | None,
    keys: Path | None,
    anyone: bool,
    web: Address | None = None,
    public_url: str | None = None,
) -> None:
    """Run until it is cancelled. With no other way in, there is a password of the server's own."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("fool_tui").setLevel(logging.INFO)
    keys_file = KeysFile(keys) if keys else None
    browsers = BROWSERS_PER_CONNECTION * limits.max_connections if web else 0
    # A table has its game file and a lock.
    _allow_open_files(limits.max_connections + browsers + 2 * limits.max_tables + _SPARE)
    async with contextlib.AsyncExitStack() as stack:
        folder = stack.enter_context(contextlib.closing(ServerFolder()))
        asked = Password(folder, password) if password or not (keys or anyone) else None
        lobby, key = Lobby(folder, limits, PACES[speed]), host_key(folder)
        stack.push_async_callback(lobby.close)
        service = Service(lobby, asked, keys_file, speed)
        stack.push_async_callback(_send_away, service)
        tune_interpreter()
        port = stack.enter_context(contextlib.closing(await _listen(service, key, address)))
        lobby.open()
        await stack.enter_async_context(take_orders(folder.path, Owner(lobby).obey))
        lines = [_how_to_join(address.host, port.address.port)]
        if web:
            from fool_tui.web.guests import BrowserGuests
            from fool_tui.web.site import Site

            site = Site(BrowserGuests(lobby), public_url, browsers)
            await site.open(web)
            stack.push_async_callback(site.close)
            lobby.presence.links = site.links
            lines.append(f"Browsers join by a table's link, served on {site.address}")
        lines += [
            _who_gets_in(folder, keys, bool(password), anyone),
            f"Host key: {key.get_fingerprint()} ({key.get_algorithm()})",
            f"Games are kept in {show_path(folder.games)}. Ctrl-C stops the server.",
        ]
        print(*lines, sep="\n", flush=True)
        listening = Address(address.host, port.address.port)
        log.info("listening on %s; tables in play: %d", listening, len(lobby.games))
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
    log.info("stopped")


async def _listen(service: Service, key: asyncssh.SSHKey, address: Address) -> Port:
    options = asyncssh.SSHServerConnectionOptions(
        server_factory=lambda: Login(service),
        server_host_keys=[key],
        encryption_algs=CIPHERS,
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

    return await Port.open(address, log_in, service.lobby.limits.max_connections)


async def _send_away(service: Service) -> None:
    """Give each guest their terminal back."""
    for login in list(service.connections):
        login.end(STOPPING)

    async def all_gone() -> None:
        await asyncio.shield(service.visits.finish())
        while service.connections:
            await asyncio.sleep(0.02)

    await wait_at_most(STOP_SECONDS, all_gone())
    for login in list(service.connections):
        login.drop(STOPPING)


def _who_gets_in(folder: ServerFolder, keys: Path | None, password: bool, anyone: bool) -> str:
    if anyone:
        return "Who gets in: anyone"
    ways_in = [f"the keys in {show_path(keys)}"] if keys else []
    if password:
        ways_in.append("the password in FOOL_PASSWORD")
    if ways_in:
        return f"Who gets in: {', or '.join(ways_in)}"
    if sys.stdout.isatty():
        return f"Password: {folder.password()}"
    # Anything but a terminal, such as the journal, keeps what it is given.
    return f"Who gets in: the password in {show_path(folder.password_path)}"


def _how_to_join(host: str, port: int) -> str:
    """A command for each address that a friend might use, with its network if there is a choice."""
    own = useful_addresses(host)
    commands = [
        f"ssh -p {port} NAME@{each.host}" + (f"  # {each.network}" if len(own) > 1 else "")
        for each in own
    ]
    return "Friends join with: " + "\n               or: ".join(commands)


def host_key(folder: ServerFolder) -> asyncssh.SSHKey:
    path = folder.path / "host_key"
    if not path.exists():
        write_whole(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    try:
        return asyncssh.import_private_key(read_secret(path))
    except ValueError as error:
        raise FileError(
            f"{show_path(path)} holds no usable key; restore it, or delete it for a new one"
        ) from error


def _allow_open_files(needed: int) -> None:
    """Raise the limit to what a full server needs, or warn that it can't be."""
    if sys.platform != "win32":
        import resource

        allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in needed, min(needed, hard), min(needed, _MACOS_MOST):
            if 0 <= allowed < wanted:  # no limit may be given as -1
                with contextlib.suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                    allowed = wanted
        if 0 <= allowed < needed:
            cure = "raise that with ulimit -n, or lower --max-connections and --max-tables"
            log.warning("a full server needs %d open files, not %d; %s", needed, allowed, cure)
