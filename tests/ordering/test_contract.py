"""One suite for every ordering."""

import asyncio

import pytest
from msgspec.structs import replace

from games.engine import stored
from games.engine.commands import Play
from games.engine.lifecycle import apply, deserted
from games.engine.table import Phase
from games.models import Replay, StoredTable
from games.ordering import forget, redis_connection, redis_keys
from games.ordering.base import Gone, Unavailable
from games.ordering.database import in_database
from games.ordering.embedded import DatabaseOrdering, SqliteOrdering
from games.ordering.hosted import RedisOrdering
from games.ordering.replays import replay_id
from games.rooms.opening import open_room
from speedsite import environment
from tests.positions import DEALER, LAST_TWO, playing

pytestmark = pytest.mark.django_db(transaction=True)

START = deserted(playing(LAST_TWO))
MOVED = apply(playing(LAST_TWO), 0, Play(1, "7H", 0), 5, DEALER)
WON = apply(MOVED, 0, Play(1, "6C", 0), 9, DEALER)
only_redis = pytest.mark.parametrize("pair", ["redis"], indirect=True)


@pytest.fixture(params=["sqlite", "database", "redis"])
async def pair(request, redis, settings):
    """The same store as two workers see it."""
    if request.param == "redis":
        # A database of its own, away from the sites of other tests.
        settings.REDIS_URL = redis.url.removesuffix("0") + "1"
        settings.CHANNEL_LAYERS = environment.channel_layers(settings.REDIS_URL)
        with redis.client().from_url(settings.REDIS_URL) as client:
            client.flushdb()
    kinds = {"sqlite": SqliteOrdering, "database": DatabaseOrdering}
    make = kinds.get(request.param, lambda worker: RedisOrdering(worker, settings.REDIS_URL))
    orderings = make("one"), make("two")
    yield orderings
    for ordering in orderings:
        await ordering.close()


@pytest.fixture
async def code():
    return (await in_database(open_room, "browser 0", "browser 1", table=START)).code


async def in_the_database(ordering, code):
    await ordering.checkpoint(early_ms=5000)
    return await in_database(StoredTable.objects.filter(code=code).first)


async def test_a_commit_is_what_everyone_loads_next(pair, code):
    seq, table = await pair[0].load(code)
    assert table == START
    assert await pair[0].commit(code, seq, START, MOVED)
    assert await pair[1].load(code) == (seq + 1, MOVED)


async def test_of_many_commits_on_one_seq_exactly_one_stands(pair, code):
    seq, _ = await pair[0].load(code)
    tables = [replace(MOVED, clock=number) for number in range(300)]
    won = await asyncio.gather(*(pair[n % 2].commit(code, seq, START, table) for n, table in enumerate(tables)))
    assert won.count(True) == 1
    assert await pair[1].load(code) == (seq + 1, tables[won.index(True)])


async def test_a_table_that_has_moved_on_is_noticed(pair, code):
    seq, _ = await pair[0].load(code)
    assert await pair[1].moved_on({code: seq}) == []
    await pair[0].commit(code, seq, START, MOVED)
    assert await pair[1].moved_on({code: seq, "missing": 0}) == [code, "missing"]


async def test_a_deleted_table_stays_deleted(pair, code):
    seq, _ = await pair[0].load(code)
    await in_database(StoredTable.objects.filter(code=code).delete)
    await in_database(forget, [code])
    assert not await pair[0].commit(code, seq, START, MOVED)
    with pytest.raises(Gone):
        await pair[0].load(code)


async def test_a_commit_reaches_the_database(pair, code):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, START, MOVED)
    row = await in_the_database(pair[1], code)
    assert (row.seq, stored.load(row.state), row.played) == (seq + 1, MOVED, True)


async def test_a_finished_round_is_kept_though_a_new_deal_follows_at_once(pair, code):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, MOVED, WON)
    await pair[0].commit(code, seq + 1, WON, START)
    await in_the_database(pair[1], code)
    [replay] = await in_database(list, Replay.objects.all())
    assert (replay.id, replay.record, replay.second_player) == (replay_id(code, WON), WON.record, "browser 1")


async def test_a_damaged_table_loads_as_none_and_can_be_replaced(pair, code):
    await in_database(StoredTable.objects.update, state="{broken")
    seq, table = await pair[0].load(code)
    assert table is None
    assert await pair[0].commit(code, seq, START, MOVED)


async def test_a_table_of_a_later_release_is_left_alone(pair, code):
    await in_database(StoredTable.objects.update, state='{"format": 99}')
    with pytest.raises(Unavailable, match="format 99"):
        await pair[0].load(code)


@only_redis
@pytest.mark.parametrize("field", ["state", "round:7"])
async def test_a_checkpoint_leaves_a_later_releases_table_for_a_worker_that_can_read_it(pair, code, settings, field):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, MOVED, WON)
    with redis_keys.client(settings.REDIS_URL) as client:
        client.hset(redis_keys.key_of(code), field, '{"format": 99}')
        before = client.hgetall(redis_keys.key_of(code))
        await in_the_database(pair[1], code)
        assert client.hgetall(redis_keys.key_of(code)) == before
        assert (client.zcard("speed:dirty"), client.ttl(redis_keys.key_of(code))) == (1, -1)


@only_redis
async def test_a_read_only_redis_is_left_for_a_new_connection_however_it_says_so(pair, code, redis, monkeypatch):
    as_redis_6_says_it = (
        "return redis.error_reply('ERR Error running script (call to f_1): -READONLY You cannot write')"
    )
    monkeypatch.setattr(
        redis_connection, "_SHAS", redis_connection._SHAS | {"6.2": redis.client().script_load(as_redis_6_says_it)}
    )
    await pair[0].load(code)
    with redis.client() as client:
        before = {each["id"] for each in client.client_list() if each["db"] == "1"}
        with pytest.raises(Unavailable, match="READONLY"):
            await pair[0]._redis.run("6.2", None)
        await pair[0].load(code)
        assert {each["id"] for each in client.client_list() if each["db"] == "1"} - before


@only_redis
async def test_a_restore_is_paused_and_above_every_seq_used_before(pair, code):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, START, MOVED)
    await in_the_database(pair[0], code)
    await pair[0].commit(code, seq + 1, MOVED, WON)
    await in_database(forget, [code])
    first, second = await asyncio.gather(pair[0].load(code), pair[1].load(code))
    assert first == second
    assert (first.table.phase, first.table.position) == (Phase.PAUSED, MOVED.position)
    assert seq + 2 < first.seq < 2**53
    assert not await pair[0].commit(code, seq + 2, WON, START)


@only_redis
async def test_redis_with_an_older_table_than_the_database_gives_way(pair, code):
    seq, _ = await pair[0].load(code)
    await in_database(StoredTable.objects.update, state=stored.dump(MOVED), seq=seq + 5)
    restored = await pair[0].load(code, at_least=seq + 5)
    assert restored.seq > seq + 5
    assert restored.table.position == MOVED.position


@only_redis
async def test_a_checkpoint_replaces_only_a_lower_seq(pair, code):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, START, MOVED)
    await in_database(StoredTable.objects.update, seq=seq + 9)
    assert stored.load((await in_the_database(pair[0], code)).state) == START


@only_redis
async def test_a_checkpoint_does_not_bring_back_a_deleted_room(pair, code):
    seq, _ = await pair[0].load(code)
    await pair[0].commit(code, seq, START, MOVED)
    await in_database(StoredTable.objects.all().delete)
    assert await in_the_database(pair[0], code) is None
    with pytest.raises(Gone):
        await pair[0].load(code)
