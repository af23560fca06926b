import asyncio

import pytest

from games.consumers import jobs
from games.consumers.jobs import Job
from games.ordering.base import Gone
from games.ordering.batches import Batches
from games.ordering.process_layer import NEWS, ProcessLayer


@pytest.fixture
async def _running(monkeypatch):
    monkeypatch.setattr(jobs, "_registered", [])
    monkeypatch.setattr(jobs, "_RETRY_SECONDS", 0)
    jobs.start_jobs()
    yield
    jobs.stop_jobs()


@pytest.mark.usefixtures("_running")
async def test_a_job_that_is_woken_while_it_runs_runs_once_more_and_never_twice_at_once():
    began, may_end = asyncio.Queue(), asyncio.Event()

    async def work():
        began.put_nowait(may_end.is_set())
        await may_end.wait()

    job = Job(work)
    job.wake(after=3600)
    await asyncio.to_thread(job.wake)
    assert await began.get() is False
    for _ in range(3):
        job.wake()
        await asyncio.sleep(0.002)
    may_end.set()
    assert await began.get() is True
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(began.get(), 0.05)


@pytest.mark.usefixtures("_running")
async def test_a_job_runs_again_when_it_says_and_after_a_failure(caplog):
    outcomes, done = [0.001, ValueError("a fault"), None], asyncio.Event()

    async def work():
        outcome = outcomes.pop(0)
        if isinstance(outcome, Exception):
            raise outcome
        if not outcomes:
            done.set()
        return outcome

    Job(work).wake()
    await asyncio.wait_for(done.wait(), 10)
    assert "a fault" in caplog.text


@pytest.mark.django_db
async def test_callers_share_a_batch_and_one_that_fails_or_leaves_touches_no_other():
    sizes = []

    def halve(numbers):
        sizes.append(len(numbers))
        return [Gone() if number % 2 else number // 2 for number in numbers]

    halved = Batches(halve, most=4)
    asked = [asyncio.create_task(halved(number)) for number in (2, 3, 4, 6, 8)]
    await asyncio.sleep(0)
    asked[2].cancel()
    first, odd, left, *rest = await asyncio.gather(*asked, return_exceptions=True)
    assert (first, rest, sizes) == (1, [3, 4], [4, 1])
    assert (type(odd), type(left)) == (Gone, asyncio.CancelledError)


async def test_news_does_not_pile_up_for_a_socket_that_is_slow_to_read():
    layer = ProcessLayer()
    await layer.group_add("group", channel := await layer.new_channel())
    for message in [NEWS] * 100 + [{"type": "other"}]:
        await layer.group_send("group", message)
    assert [await layer.receive(channel) for _ in range(2)] == [NEWS, {"type": "other"}]
    await layer.group_send("group", NEWS)
    assert await layer.receive(channel) == NEWS
