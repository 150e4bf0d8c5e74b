"""A visit in the full-screen app."""

from typing import Any

import asyncssh

from fool_tui.server.limits import MAX_SCREENS
from fool_tui.server.lobby import Lobby
from fool_tui.server.people.guest import Guest
from fool_tui.ssh.app import GuestApp
from fool_tui.ssh.bridge import ChannelDriver
from fool_tui.ssh.hurry import hurried
from fool_tui.ssh.memory import collect_young
from fool_tui.ssh.terminal import Terminal, usable_size
from fool_tui.ssh.visit import Line


class AppVisit:
    def __init__(
        self, lobby: Lobby, guest: Guest, line: Line, channel: asyncssh.SSHServerChannel[bytes]
    ) -> None:
        environment = {
            name.decode(errors="replace"): value.decode(errors="replace")
            for name, value in channel.get_environment_bytes().items()
        }
        terminal = Terminal.of(channel.get_terminal_type() or "", environment)
        self._line, self._channel = line, channel
        self._app = GuestApp(lobby, guest, terminal, line.backed_up)
        self._app.driver_class = self._make_driver  # type: ignore[assignment]
        self._driver: ChannelDriver | None = None

    async def run(self) -> int:
        await self._app.run_async(size=self._size())
        if self._app.failure:
            raise self._app.failure
        return 0

    def feed(self, data: bytes) -> None:
        if self._driver:
            with hurried():
                self._driver.feed(data)
        collect_young()

    def resize(self) -> None:
        if self._driver:
            self._driver.resize(*self._size())

    def eof(self) -> None:
        self.stop()

    def stop(self) -> None:
        if self._channel.is_closing() and self._app.line:
            self._app.line.give_up()
        self._app.exit()

    def send(self, text: str) -> None:
        self._line.send(text)

    def touched(self) -> None:
        self._line.touched()
        if len(self._app.screen_stack) > MAX_SCREENS:
            self.flooded()

    def flooded(self) -> None:
        self._line.flooded()

    def _make_driver(self, app: GuestApp, **options: Any) -> ChannelDriver:
        self._driver = ChannelDriver(self, app, **options | {"size": self._size()})
        return self._driver

    def _size(self) -> tuple[int, int]:
        return usable_size(*self._channel.get_terminal_size()[:2])
