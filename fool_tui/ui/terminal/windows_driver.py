"""Textual's driver for the Windows console, without the kitty keyboard protocol."""

from textual.drivers.windows_driver import WindowsDriver

_KITTY_SWITCHES = ("\x1b[>1u", "\x1b[<u")


class ConsoleDriver(WindowsDriver):
    def write(self, data: str) -> None:
        if data not in _KITTY_SWITCHES:
            super().write(data)
