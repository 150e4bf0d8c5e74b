"""The server as a program: what it prints, what it logs, and the signals that stop it."""

import asyncio
import contextlib
import logging
import signal
import socket
import sys
from pathlib import Path

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.interfaces import own_hosts
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits
from fool_tui.ssh import memory
from fool_tui.ssh.admission import Admission, read_authorized_keys
from fool_tui.ssh.server import Server
from fool_tui.storage.errors import show_path

log = logging.getLogger(__name__)


async def serve(
    address: Address,
    limits: Limits,
    speed: str,
    *,
    password: str | None,
    keys: Path | None,
    anyone: bool,
) -> None:
    """Run until a signal comes. With no other way in, there is a password of the server's own."""
    _log_to_stderr()
    stop = asyncio.Event()
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        # Not on Windows, and not a signal that `nohup` has turned off.
        with contextlib.suppress(AttributeError, NotImplementedError):
            if name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(getattr(signal, name), stop.set)
    admission = Admission(password, read_authorized_keys(keys) if keys else None)
    with contextlib.closing(ServerFolder()) as folder:
        ways_in = [f"the keys in {show_path(keys)}"] if keys else []
        ways_in += ["the password in FOOL_PASSWORD"] if password else []
        if ways_in or anyone:
            who = f"Who gets in: {', or '.join(ways_in) or 'anyone'}"
        else:
            admission = Admission(folder.password())
            who = f"Password: {admission.password}"
        server = Server(folder, admission, limits, speed)
        memory.settle()
        port = await server.start(address)
        key = server.host_key
        try:
            print(
                f"Friends join with: ssh -p {port} NAME@{_reachable_at(address.host)}",
                who,
                f"Host key: {key.get_fingerprint()} ({key.get_algorithm()})",
                f"Games are kept in {show_path(folder.games)}. Ctrl-C stops the server.",
                sep="\n",
                flush=True,
            )
            tables = len(server.lobby.games)
            log.info("listening on %s; tables in play: %d", Address(address.host, port), tables)
            await stop.wait()
        finally:
            await server.stop()
    log.info("stopped")


def _log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.getLogger().addHandler(handler)
    logging.getLogger("fool_tui").setLevel(logging.INFO)


def _reachable_at(host: str) -> str:
    """For a server on every interface, an address that a friend on this network can use."""
    if host not in ("0.0.0.0", "::"):
        return host
    usable = (own for own in own_hosts() if (":" in own) == (":" in host))
    return next(usable, socket.gethostname())
