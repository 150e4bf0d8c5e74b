"""Work that can wait gives way to whatever else the event loop has to do."""

import asyncio

import pytest

from fool_tui.ssh import load
from tests.support.waiting import until


@pytest.fixture
def clock(monkeypatch):
    """The time as `load` sees it, which only a test moves."""

    class Clock:
        now = worked = 0.0
        monotonic, thread_time = (lambda: Clock.now), (lambda: Clock.worked)

    monkeypatch.setattr(load, "time", Clock)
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
