"""Running the app on this process's terminal."""

import asyncio
import gc
import os
import signal
import sys

from textual import constants

from fool_tui.storage.settings import Settings
from fool_tui.terminal import shows_unicode
from fool_tui.ui.app import FoolApp, MakeScreen

_START_UP = 1  # seconds for which garbage is left uncollected


async def show(make_screen: MakeScreen | None, speed: str | None) -> None:
    """Run the app until it is quit, from this screen or else from the menu."""
    if sys.platform == "win32":
        from fool_tui.ui.terminal.windows_driver import ConsoleDriver as OwnDriver
    else:
        from fool_tui.ui.terminal.posix_driver import PosixDriver as OwnDriver
    app = FoolApp(Settings.load(), make_screen, speed=speed, unicode=shows_unicode())
    if not constants.DRIVER:  # which TEXTUAL_DRIVER names
        app.driver_class = OwnDriver
    loop = asyncio.get_running_loop()
    loop.call_later(_START_UP, _collect_from_now)

    def stop(number: int, frame: object) -> None:
        try:
            os.get_terminal_size(1)
        except OSError:
            # With the terminal gone Textual would block on writing to it; all is on disk already.
            os._exit(0)
        if not loop.is_closed():  # else we are on the way out already
            loop.call_soon_threadsafe(app.exit)

    for name in ("SIGHUP", "SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), stop)
    await app.run_async()
    if app.failure:
        raise RuntimeError("the app crashed; games are saved as they are played") from app.failure
    if app.return_code:
        sys.exit(app.return_code)
    if app.farewell:
        print(app.farewell)


def _collect_from_now() -> None:
    """What was loaded at the start stays to the end, so the collector need never scan it."""
    gc.freeze()
    gc.enable()
