"""Textual's POSIX driver, made to sleep until a key comes. Its own wakes ten times a second."""

import codecs
import os
import select
from typing import Any

from textual import constants
from textual.drivers.linux_driver import LinuxDriver

from fool_tui.ui.terminal.textual_private import XTermParser


class SleepingDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._alarm, self._ring = os.pipe()

    def start_application_mode(self) -> None:
        # A suspended app starts again, and mustn't hear the alarm that stopped it.
        while select.select([self._alarm], [], [], 0)[0]:
            os.read(self._alarm, 1)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def disable_input(self) -> None:
        os.write(self._ring, b"!")
        super().disable_input()

    def run_input_thread(self) -> None:
        parser, decode = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace").decode
        timeout = None
        while True:
            ready = select.select([self.fileno, self._alarm], [], [], timeout)[0]
            if self._alarm in ready:
                return
            if not ready:
                messages, timeout = parser.tick(), None
            elif data := os.read(self.fileno, 4096):
                # Only time tells the Escape key from the start of a sequence.
                text, timeout = decode(data), constants.ESCAPE_DELAY + 0.01
                messages = parser.feed(text) if text else ()
            else:
                return  # the terminal has gone, and SIGHUP follows
            for message in messages:
                self.process_message(message)
