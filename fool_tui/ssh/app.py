"""The app as a guest has it: the lobby beneath everything, and nothing of the owner's."""

from collections.abc import Callable

from rich.color import ColorSystem

from fool_tui.ssh.guest import Guest
from fool_tui.ssh.lobby import Lobby
from fool_tui.ssh.lobby_screen import LobbyScreen
from fool_tui.ssh.terminal import Terminal
from fool_tui.storage.settings import Settings
from fool_tui.ui.base_app import BaseApp
from fool_tui.ui.textual_private import SharedProcessApp

_SYSTEMS = {"true": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT, "16": ColorSystem.STANDARD}


class GuestApp(BaseApp, SharedProcessApp):
    def __init__(
        self,
        lobby: Lobby,
        guest: Guest,
        terminal: Terminal,
        speed: str,
        backed_up: Callable[[], bool],
    ) -> None:
        settings = Settings(speed=speed)
        super().__init__(settings, unicode=terminal.unicode, depth=terminal.depth, guest=True)
        self._lobby, self._visitor = lobby, guest
        self._backed_up = backed_up

    @property
    def colour_system(self) -> ColorSystem | None:
        return _SYSTEMS.get(self.depth)

    @property
    def output_waits(self) -> bool:
        return self._backed_up()

    def on_mount(self) -> None:
        self.push_screen(LobbyScreen(self._lobby, self._visitor))
