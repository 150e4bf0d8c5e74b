"""Waiting on a condition, which tests do instead of sleeping."""

import asyncio
import time

PATIENCE = 90  # seconds; only a failing test waits this long


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


async def until(condition, what=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {what()}"
        await asyncio.sleep(0.002)
    return result
