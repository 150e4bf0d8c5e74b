"""The server as a program: what it prints, what it logs, and the signals that stop it."""

import asyncio
import contextlib
import logging
import signal
import sys
from pathlib import Path

from fool_tui.lan.addresses import Address
from fool_tui.lan.net.interfaces import useful_addresses
from fool_tui.server.folder import ServerFolder
from fool_tui.server.limits import Limits
from fool_tui.ssh import memory
from fool_tui.ssh.admission import Admission
from fool_tui.ssh.keys_file import KeysFile
from fool_tui.ssh.open_files import allow_open_files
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
    stop = _stop_on_signals()
    admission = Admission(password, KeysFile(keys) if keys else None)
    allow_open_files(limits)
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
                _how_to_join(address.host, port),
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


def _stop_on_signals() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    if sys.platform == "win32":
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    else:
        loop.add_signal_handler(signal.SIGTERM, stop.set)
        loop.add_signal_handler(signal.SIGINT, stop.set)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under `nohup`
            loop.add_signal_handler(signal.SIGHUP, stop.set)
    return stop


def _how_to_join(host: str, port: int) -> str:
    """A command for each address that a friend might use, with its network if there is a choice."""
    own = useful_addresses(host)
    commands = [
        f"ssh -p {port} NAME@{each.host}" + (f"  # {each.network}" if len(own) > 1 else "")
        for each in own
    ]
    return "Friends join with: " + "\n               or: ".join(commands)
