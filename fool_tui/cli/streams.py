"""Standard input and output, made to behave alike on every system and when they are closed."""

import contextlib
import errno
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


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
