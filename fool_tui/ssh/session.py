"""A connection's one session, which gets the game and nothing else."""

import asyncio
import contextlib
import logging
import time
from typing import Any

import asyncssh

from engine import FoolError, SetupError
from engine.errors import quote
from fool_tui.server.guest import Guest
from fool_tui.server.limits import MAX_SCREENS
from fool_tui.ssh.app import GuestApp
from fool_tui.ssh.bridge import ChannelDriver
from fool_tui.ssh.service import Client, Service
from fool_tui.ssh.terminal import Terminal, usable_size

log = logging.getLogger(__name__)

NO_COMMANDS = "This server runs Fool's Journey and no commands; connect without one."
NO_TERMINAL = "Fool's Journey needs a full-screen terminal here; connect with ssh -t from one."
CRASHED = "Sorry, something went wrong. Your games are saved; connect again to go on."
LINGER = 5  # seconds for a client to take our last words and hang up


class Session(asyncssh.SSHServerSession[bytes]):
    def __init__(self, client: Client, service: Service) -> None:
        self._client, self._service = client, service
        self._app: GuestApp | None = None
        self._driver: ChannelDriver | None = None
        self._farewell: str | None = None
        self._last_touched = time.monotonic()
        self._idle_timer: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Accepted only to say why not. Subsystems such as SFTP are refused outright."""
        return True

    def session_started(self) -> None:
        if self._channel.get_command() is not None:
            self._refuse(NO_COMMANDS)
        elif self._channel.get_terminal_type() in (None, "", "dumb", "unknown"):
            self._refuse(NO_TERMINAL)
        else:
            try:
                self._service.attend(self._visit(self._client.guest()))
            except SetupError as error:
                self._refuse(f"Sorry, {error}; connect as NAME@HOST with another.")

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if self._driver:
            self._driver.feed(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._driver:
            self._driver.resize(*usable_size(width, height))

    def eof_received(self) -> bool:
        self.end("Goodbye.")
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self._app and self._app.line:
            self._app.line.give_up()
        self.end("the line dropped")
        self._client.close_after(LINGER)

    def send(self, text: str) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._channel.write(text.encode(errors="replace"))

    def touched(self) -> None:
        self._last_touched = time.monotonic()
        if self._app:
            self._app.owes_frame = True
            if len(self._app.screen_stack) > MAX_SCREENS:
                self.flooded()

    def flooded(self) -> None:
        self.end("Disconnected: too much input.")

    def backed_up(self) -> bool:
        return self._client.stalled or self._channel.get_write_buffer_size() > 0

    def end(self, farewell: str) -> None:
        if self._farewell is None:
            self._farewell = farewell
            if self._app:
                self._app.exit()

    async def _visit(self, guest: Guest) -> None:
        lobby, term = self._service.lobby, self._channel.get_terminal_type() or ""
        guest.settings.speed = self._service.speed
        try:
            await lobby.names.log_in(guest)
        except FoolError as error:
            self._refuse(f"Sorry, {error}.")
            return
        guest.disconnect = self.end
        lobby.arrive(guest)
        key = f"key {guest.keys[0]}" if guest.keys else "no key"
        log.info("%s: %s came in (%s, TERM %s)", guest.address, guest.name, key, quote(term))
        failure = None
        try:
            if guest.identity is None:
                # On the ordinary screen, where it outlasts a dropped line.
                self.send(f"Your seat code is {guest.code}. It gets your seat back.\r\n")
            self._check_idle()
            failure = await self._run_app(guest, term)
        except Exception as error:
            failure = error
        finally:
            self._app = self._driver = None
            if self._idle_timer:
                self._idle_timer.cancel()
            await lobby.leave(guest)
        if failure:
            log.error("%s: the app of %s crashed", guest.address, guest.name, exc_info=failure)
        farewell = CRASHED if failure else self._farewell or "Goodbye."
        log.info("%s: %s left (%s)", guest.address, guest.name, farewell)
        if lobby.games_of(guest):
            farewell += f" Your seat is kept, under the code {guest.code}."
        self.send(f"{farewell}\r\n")
        self._channel.exit(1 if failure else 0)
        self._client.close_after(LINGER)

    async def _run_app(self, guest: Guest, term: str) -> Exception | None:
        environment = {
            name.decode(errors="replace"): value.decode(errors="replace")
            for name, value in self._channel.get_environment_bytes().items()
        }
        terminal = Terminal.of(term, environment)
        app = GuestApp(self._service.lobby, guest, terminal, self.backed_up)
        app.driver_class = self._make_driver  # type: ignore[assignment]
        self._app = app
        if self._farewell is None:
            await app.run_async(size=self._size())
        return app.failure

    def _make_driver(self, app: GuestApp, **options: Any) -> ChannelDriver:
        self._driver = ChannelDriver(self, app, **options | {"size": self._size()})
        return self._driver

    def _size(self) -> tuple[int, int]:
        return usable_size(*self._channel.get_terminal_size()[:2])

    def _check_idle(self) -> None:
        left = self._last_touched + self._service.limits.idle_timeout - time.monotonic()
        if left > 0:
            self._idle_timer = asyncio.get_running_loop().call_later(left, self._check_idle)
        else:
            self.end("Disconnected: no key was pressed for a long time.")

    def _refuse(self, reason: str) -> None:
        log.warning("%s: refused: %s", self._client.address, reason)
        line_end = "\n" if self._channel.get_terminal_type() is None else "\r\n"
        self._channel.write_stderr(f"{reason}{line_end}".encode())
        self._channel.exit(1)
        self._client.close_after(LINGER)
