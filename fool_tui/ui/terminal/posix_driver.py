"""The driver for this process's own terminal, on Linux and macOS.

Textual's own wakes ten times a second, draws on standard error, and loses the terminal's settings
after a SIGSTOP. This one sleeps until a key comes, and holds the terminal only while the process
is in the foreground.
"""

import asyncio
import contextlib
import os
import select
import signal
import sys
import threading
from typing import Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from fool_tui.ui.terminal.decoder import InputDecoder
from fool_tui.ui.terminal.painter import ENTER, LEAVE
from fool_tui.ui.terminal.textual_private import WriterThread

assert sys.platform != "win32"

import termios  # noqa: E402
import tty  # noqa: E402

_STDIN, _STDOUT = 0, 1
_ASK_FOR_SYNC = "\x1b[?2026$p"  # whether the terminal can show a frame all at once
_LOOK_AGAIN = 0.2  # seconds; `fg` sends no signal to a job that is running


class PosixDriver(Driver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._writer_thread: WriterThread | None = None  # while we hold the terminal
        self._reader: _Reader | None = None
        self._shell_settings: list[Any] = []
        self._next_look: asyncio.TimerHandle | None = None
        self._handlers = {
            signal.SIGWINCH: self._send_size,
            signal.SIGTSTP: self._stop,
            signal.SIGCONT: self._take_terminal,
        }

    def write(self, data: str) -> None:
        if self._writer_thread:
            self._writer_thread.write(data)

    def start_application_mode(self) -> None:
        for number, handler in self._handlers.items():
            self._loop.add_signal_handler(number, handler)
        self._take_terminal()

    def disable_input(self) -> None:
        if self._reader:
            self._reader.stop()
            self._reader = None

    def stop_application_mode(self) -> None:
        for number in self._handlers:
            self._loop.remove_signal_handler(number)
        self._release_terminal()

    def suspend_job(self) -> None:
        """Do what Ctrl-Z does in a shell. With no shell to resume us, the system ignores it."""
        self.stop_application_mode()
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        self.start_application_mode()

    def _stop(self) -> None:
        self._release_terminal()
        os.kill(os.getpid(), signal.SIGSTOP)

    def _take_terminal(self) -> None:
        """Also when we hold it already, since a shell may have reset it while we were stopped."""
        if not _in_foreground():
            self._release_terminal()
            self._next_look = self._loop.call_later(_LOOK_AGAIN, self._take_terminal)
            return
        if self._writer_thread is None:
            assert sys.__stdout__
            self._shell_settings = termios.tcgetattr(_STDIN)
            self._writer_thread = WriterThread(sys.__stdout__)
            self._writer_thread.start()
        tty.setraw(_STDIN, termios.TCSANOW)
        self.write(ENTER)
        if os.environ.get("TERM_PROGRAM") != "Apple_Terminal":  # which would print a "p"
            self.write(_ASK_FOR_SYNC)
        self._send_size()
        self._reader = self._reader or _Reader(self, self._loop)

    def _release_terminal(self) -> None:
        if self._next_look:
            self._next_look.cancel()
        self.disable_input()
        if self._writer_thread is None:
            return
        self.write(LEAVE)
        self._writer_thread.stop()
        self._writer_thread = None
        if _in_foreground():
            with contextlib.suppress(termios.error):  # the terminal has gone
                termios.tcsetattr(_STDIN, termios.TCSAFLUSH, self._shell_settings)

    def _send_size(self) -> None:
        with contextlib.suppress(OSError):  # the terminal has gone
            columns, lines = os.get_terminal_size(_STDOUT)
            size = Size(columns or 80, lines or 24)  # a serial line has no size
            self.send_message(events.Resize(size, size))


class _Reader:
    """Reads keys in a thread, so that their times are right however busy the app is."""

    def __init__(self, driver: Driver, loop: asyncio.AbstractEventLoop) -> None:
        self._driver, self._loop = driver, loop
        self._alarm, self._ring = os.pipe()
        self._thread = threading.Thread(target=self._read, name="keys", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        os.close(self._ring)
        self._thread.join()
        os.close(self._alarm)

    def _read(self) -> None:
        decoder = InputDecoder(sys.stdin.encoding)
        while True:
            ready = select.select([_STDIN, self._alarm], [], [], decoder.patience)[0]
            if self._alarm in ready:
                return
            try:
                data = os.read(_STDIN, 4096) if ready else None
            except OSError:
                data = b""
            if data == b"":
                return  # the terminal has gone, and SIGHUP follows
            # All at once, so that a pause of this thread can't part a key from its repeats.
            self._loop.call_soon_threadsafe(
                self._pass_on, decoder.feed(data) if data else decoder.flush()
            )

    def _pass_on(self, messages: list[Message]) -> None:
        for message in messages:
            self._driver.process_message(message)


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(_STDIN) in (0, os.getpgrp())
    except OSError:  # it isn't our controlling terminal, so there is no job control
        return True
