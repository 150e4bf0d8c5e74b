"""A channel over standard input and output: pipes, files, a terminal, or nothing at all."""

import asyncio
import atexit
import contextlib
import os
import select
import stat
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TextIO, TypeVar

from engine import FoolError
from fool_tui.lines.channel import Channel
from fool_tui.storage.errors import os_reason

T = TypeVar("T")

_CHUNK = 4096
_ATOMIC: int = getattr(select, "PIPE_BUF", 0)  # bytes that a writable pipe takes without waiting


def stdio_channel(encoding: str | None = None) -> Channel:
    """With no `encoding`, the locale's."""
    source, sink = _raw(sys.stdin), _raw(sys.stdout)
    sys.stdout.flush()

    def read() -> bytes:
        while (data := source.read(_CHUNK)) is None:  # someone has made it non-blocking
            select.select([source], [], [])
        if sees_returns and data.endswith(b"\r"):
            os.write(sys.stdout.fileno(), b"\n")  # the terminal echoed only the return
        return bytes(data)

    def write(data: bytes) -> None:
        try:
            while data:
                if (count := sink.write(data)) is None:
                    select.select([], [sink], [])
                data = data[count or 0 :]
        except OSError as error:
            if isinstance(error, BrokenPipeError) or on_terminal:
                raise BrokenPipeError from error  # nobody is left to tell
            raise FoolError(f"can't write to standard output: {os_reason(error)}") from error

    # A thread takes longer to start than a whole turn takes to play, so a pipe does without.
    async def read_pipe() -> bytes:
        loop, is_ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(source, is_ready.set)
        try:
            await is_ready.wait()
        finally:
            loop.remove_reader(source)
        return read()

    async def send(data: bytes) -> None:
        if len(data) <= _ATOMIC and _is_pipe(sink) and select.select([], [sink], [], 0)[1]:
            write(data)
        else:
            await _in_thread(lambda: write(data))

    on_terminal, typed = sys.stdout.isatty(), sys.stdin.isatty()
    sees_returns = on_terminal and typed and _keep_returns()
    receive = read_pipe if _is_pipe(source) else lambda: _in_thread(read)
    return Channel(receive, send, encoding=encoding or sys.stdout.encoding, typed=typed)


def _keep_returns() -> bool:
    """Let CR end a line as it is. The kernel would make it LF, and so two lines of CR LF."""
    if sys.platform == "win32":
        return False
    import termios
    import tty

    try:
        if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():
            return False  # a background job that changed the terminal would be stopped
        before, modes = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        modes[tty.IFLAG] &= ~termios.ICRNL
        modes[tty.LFLAG] &= ~termios.ECHOCTL
        modes[tty.CC][termios.VEOL] = b"\r"
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
    except (OSError, termios.error):
        return False

    @atexit.register
    def restore() -> None:
        with contextlib.suppress(OSError, termios.error):  # it may have hung up
            if os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp():
                termios.tcsetattr(sys.stdin, termios.TCSANOW, before)

    return True


def _raw(stream: TextIO) -> Any:
    """Unbuffered, because a thread left holding a buffer's lock would abort Python's exit."""
    return getattr(stream.buffer, "raw", stream.buffer)


def _is_pipe(stream: Any) -> bool:
    """Whether it is one that the event loop can watch, which on Windows none is."""
    try:
        return sys.platform != "win32" and stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError):
        return False


async def _in_thread(work: Callable[[], T]) -> T:
    """Not `asyncio.to_thread`, which would keep the program alive until a line is typed."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
