"""Many callers, one query."""

import asyncio

from games.ordering.batches import Batches

HOUR = 3600


async def test_a_few_callers_never_wait_and_a_crowd_that_keeps_coming_is_gathered():
    batches = []
    ask = Batches(lambda items: batches.append(items) or items, gather=HOUR)
    assert [await ask(number) for number in range(10)] == list(range(10))
    crowd = [asyncio.create_task(ask(number)) for number in range(3)]
    answered, _ = await asyncio.wait(crowd, timeout=0.05)
    assert (answered, len(batches)) == (set(), 10)
    for task in asyncio.all_tasks() - {asyncio.current_task()}:
        task.cancel()


async def test_a_large_batch_does_not_wait_for_more():
    ask = Batches(lambda items: items, gather=HOUR)
    for number in range(10):
        await ask(number)
    assert await asyncio.gather(*map(ask, range(64))) == list(range(64))
