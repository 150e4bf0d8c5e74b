"""The standard streams, made alike on every system and when closed, and a long job's progress."""

import contextlib
import errno
import io
import os
import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress
    from _typeshed import ReadableBuffer

_EVERY = 0.2  # seconds, on a terminal
_EVERY_IN_A_LOG = 5


class _WindowsPipe(io.FileIO):
    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has gone
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
            raise


def prepare_streams() -> None:
    """Afterwards all three exist, and no character makes one of them raise an error."""
    if sys.platform == "win32" and sys.stdout and not sys.stdout.isatty():
        with contextlib.suppress(OSError):
            pipe = _WindowsPipe(sys.stdout.fileno(), "w", closefd=False)
            sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), sys.stdout.encoding)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This also takes the free descriptor, which would otherwise go to a game's file.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115 (open until the exit)
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            # Windows gives files and pipes a code page such as cp1252, which lacks most names.
            chosen = sys.platform != "win32" or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="replace")


def complain(message: object) -> None:
    """Write one line to standard error, if anybody is there to read it."""
    try:
        print(f"fool: {message}", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr.fileno())


def drop_output() -> None:
    """Flush both streams and discard what can't be written, so that Python exits quietly."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            discard(stream.fileno())


def discard(descriptor: int) -> None:
    """Send all later output on this descriptor to the null device."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


class StatusLine:
    """A terminal gets a bar, which is gone at the end. A log gets a line now and then."""

    def __init__(self) -> None:
        self._every = _EVERY if sys.stderr.isatty() else _EVERY_IN_A_LOG
        self._shown = time.monotonic()
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar:
            with contextlib.suppress(OSError):
                self._bar.stop()

    def say(self, line: str, done: int = 0, total: int | None = None) -> None:
        if time.monotonic() - self._shown < self._every:
            return
        self._shown = time.monotonic()
        with contextlib.suppress(OSError):  # the job must go on even if nobody reads its progress
            if not sys.stderr.isatty():
                print(line, file=sys.stderr, flush=True)
                return
            bar = self._bar = self._bar or _started_bar()
            bar.update(bar.task_ids[0], description=line, completed=done, total=total, refresh=True)


class Progress(StatusLine):
    """How much of a known total is done."""

    def __init__(self, total: int, unit: str, hint: str = "") -> None:
        super().__init__()
        self._total, self._unit = total, unit
        self._hint = hint if sys.stderr.isatty() else ""

    def show(self, done: int) -> None:
        if done:
            line = f"{done:,} of {self._total:,} {self._unit}, {done / self._total:.0%}"
            self.say(line + self._hint, done, self._total)


def _started_bar() -> "rich.progress.Progress":
    """Rich loads only here, since most jobs are over before they would be shown."""
    from rich import console, progress

    screen = console.Console(stderr=True)
    screen.width -= 3  # room for the ^C that a terminal echoes
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=screen,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
