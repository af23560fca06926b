import asyncio

from games.ordering.announcements import channel_layer
from tests.harness.servers import Redis, wait_for


async def test_a_worker_hears_again_after_redis_restarts(keep):
    redis = keep(Redis())
    layer = channel_layer(redis.url)

    def announce(code):
        with redis.client() as client:
            wait_for(lambda: client.publish("worker", layer.channel_layer.serialize([code])), "a subscriber")

    for code in ("before", "after"):
        heard, _ = await asyncio.gather(layer.receive("worker"), asyncio.to_thread(announce, code))
        assert heard == [code]
        redis.kill()
        redis.start()
    await layer.flush()
