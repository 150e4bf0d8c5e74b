import asyncio
import itertools
import threading

from fool_tui.jobs import run_job
from tests.support.waiting import PATIENCE


async def test_a_job_reports_its_latest_progress_and_gives_its_result():
    shown, seen = [], threading.Event()

    def work(report):
        report("half")
        return seen.wait(PATIENCE)

    assert await run_job(work, lambda line: (shown.append(line), seen.set()), every=0.01) is True
    assert shown == ["half"]


async def test_a_cancelled_job_ends_at_its_next_report():
    ended = threading.Event()

    def work(report):
        try:
            for number in itertools.count():
                report(number)
        finally:
            ended.set()

    job = asyncio.create_task(run_job(work, lambda _: job.cancel(), every=0.01))
    assert await asyncio.to_thread(ended.wait, PATIENCE)
    assert job.cancelled()
