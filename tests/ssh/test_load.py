"""Work that can wait gives way to whatever else the event loop has to do, and keys go first."""

import asyncio
import contextlib
import socket

import pytest

from fool_tui.ssh import hurry, load
from fool_tui.ssh.server import CIPHERS
from tests.support.waiting import until


@pytest.fixture
def clock(monkeypatch):
    """The time as `load` and `hurry` see it, which only a test moves."""

    class Clock:
        now = worked = 0.0
        monotonic, thread_time = (lambda: Clock.now), (lambda: Clock.worked)

    for module in (load, hurry):
        monkeypatch.setattr(module, "time", Clock)
    return Clock


async def busy(clock, rounds, each):
    for _ in range(rounds):
        clock.now += each
        await asyncio.sleep(0)


async def test_waiting_work_is_done_in_order_once_the_loop_is_free(clock):
    done, shared = [], load.Load()
    for number in range(3):
        shared.when_free(lambda number=number: done.append(number))
    await busy(clock, 50, 0.01)
    assert done == []
    await until(lambda: done == [0, 1, 2])


async def test_a_loop_that_is_never_free_does_it_after_two_seconds(clock):
    done = []
    load.Load().when_free(lambda: done.append(clock.now))
    await busy(clock, 30, 0.1)
    assert done == [pytest.approx(2.1, abs=0.15)]


def test_the_load_is_heavy_only_while_the_thread_works_hard(clock):
    shared, heavy = load.Load(), []
    for share in (0.1, 0.9, 0.1):
        clock.now, clock.worked = clock.now + 3, clock.worked + 3 * share
        heavy.append(shared.is_heavy())
    assert heavy == [False, True, False]


async def test_hurried_work_and_all_that_it_leads_to_go_before_what_was_waiting(clock):
    loop, done = asyncio.get_running_loop(), []

    async def key():
        for step in range(3):
            with hurry.hurried():
                loop.call_soon(done.append, step)
            await asyncio.sleep(0)

    for other in "ab":
        loop.call_soon(done.append, other)
    with hurry.hurried():
        task = asyncio.create_task(key())
        loop.call_soon(done.append, "cancelled").cancel()
    await until(lambda: task.done() and len(done) == 5)
    assert done == [0, 1, 2, "a", "b"]


async def test_hurried_work_that_goes_on_for_long_gives_way(clock):
    done = []
    asyncio.get_running_loop().call_soon(lambda: done.append(clock.now))
    with hurry.hurried():
        task = asyncio.create_task(busy(clock, 20, 0.005))
    await task
    assert done == [pytest.approx(0.01)]


def test_no_cipher_on_offer_needs_the_filler_packets_that_we_leave_out():
    assert all("gcm" in name or "ctr" in name for name in CIPHERS)


async def test_hurrying_makes_no_sockets_callback_run_twice():
    loop, heard = asyncio.get_running_loop(), []

    def read(end):
        heard.append(None)
        heard[-1] = end.recv(1)
        with hurry.hurried():
            loop.call_soon(int)

    with contextlib.ExitStack() as stack:
        for _ in range(3):
            near, far = map(stack.enter_context, socket.socketpair())
            near.setblocking(False)
            loop.add_reader(near, read, near)
            stack.callback(loop.remove_reader, near)
            far.send(b"k")
        await until(lambda: len(heard) >= 3)
        await asyncio.sleep(0)
    assert heard == [b"k"] * 3
