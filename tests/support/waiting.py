"""Waiting with a deadline, which tests do instead of sleeping or blocking."""

import asyncio
import os
import threading
import time

PATIENCE = 90  # seconds; only a failing test waits this long


def as_long_as(condition, patience=PATIENCE):
    """A `while` loop with a deadline. It yields each true value of the condition."""
    deadline = time.monotonic() + patience
    while result := condition():
        assert time.monotonic() < deadline, "the loop never ended"
        yield result


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


async def until(condition, what=lambda: ""):
    deadline, pause = time.monotonic() + PATIENCE, 0.002
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {what()}"
        await asyncio.sleep(pause)
        pause = min(pause * 1.25, 0.02)  # reading a screen costs more than most of what we wait for
    return result


async def soon(awaitable):
    async with asyncio.timeout(PATIENCE):
        return await awaitable


def read_line(pipe):
    """The next line, or "" at the end. It bypasses the pipe's buffer, so don't also use that."""
    line = bytearray()

    def read():  # in a thread, since Windows can't select on a pipe
        while not line.endswith(b"\n") and (byte := os.read(pipe.fileno(), 1)):
            line.extend(byte)

    (reader := threading.Thread(target=read, daemon=True)).start()
    reader.join(PATIENCE)
    assert not reader.is_alive(), f"no more came after {line!r}"
    return line.decode()
