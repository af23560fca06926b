"""Who is here, and how many may be. The sockets are real consumers, in this process."""

import asyncio
from json import dumps, loads
from unittest.mock import patch

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer
from django.db.backends.utils import CursorWrapper

from games import limits
from games.codes import digest
from games.consumers import presence, table_consumer
from games.consumers.admission import Visitor, admit_to_rooms, recognise_all
from games.consumers.jobs import stop_jobs
from games.consumers.process import start_process
from games.engine.table import Mode
from games.models import Connection, Party, Room, Seat, StoredTable
from games.ordering.database import in_database
from games.rooms.opening import open_room
from games.urls import sockets

pytestmark = pytest.mark.django_db(transaction=True)


def key(number):
    return f"key-of-player-{number:05}"


def player(number):
    return digest(key(number))


class Visit(ApplicationCommunicator):
    def __init__(self, number, path, address):
        headers = [(b"cookie", f"speed_key={key(number)}".encode())]
        scope = {"type": "websocket", "path": f"/ws{path}", "query_string": b"", "headers": headers}
        super().__init__(sockets, scope | {"client": (address, 1)})

    async def next(self):
        """A message, or the code that the socket is closed with."""
        while (event := await self.receive_output(20))["type"] == "websocket.accept":
            pass
        return event.get("code") or loads(event["text"])

    async def ask(self, type_, **fields):
        await self.send_input({"type": "websocket.receive", "text": dumps({"type": type_, "id": "1", **fields})})
        while "1" not in ((answer := await self.next()).get("ack"), answer.get("id")):
            pass
        return answer

    async def close(self):
        await self.send_input({"type": "websocket.disconnect", "code": 1000})
        await self.wait(20)


@pytest.fixture
async def process(settings):
    settings.SPEED_RATE_LIMITS = True
    started = start_process()
    yield started
    await asyncio.gather(*stop_jobs(), return_exceptions=True)
    await started.ordering.close()


@pytest.fixture
async def visit(process):
    """Opens a socket, and gives it with its first message as `first`."""
    opened = []

    async def open_socket(number, path="/local/", address="198.51.100.7"):
        opened.append(socket := Visit(number, path, address))
        await socket.send_input({"type": "websocket.connect"})
        socket.first = await socket.next()
        return socket

    yield open_socket
    await asyncio.gather(*(socket.close() for socket in opened if not socket.future.done()))
    await process.presence.written()


async def room_of(*numbers):
    return (await in_database(open_room, *map(player, numbers))).get_absolute_url()


async def here(process, *fields):
    await process.presence.written()
    return await in_database(lambda: set(Connection.objects.live().values_list(*fields)))


async def test_each_open_socket_has_one_row_until_it_closes(process, visit):
    path = await room_of(1, 2)
    seated, watcher, seeker = await visit(2, path), await visit(3, path), await visit(4, "/stranger/")
    assert await here(process, "kind", "player", "table", "seat") == {
        ("table", player(2), path[3:-1], 1),
        ("table", player(3), path[3:-1], None),
        ("search", player(4), None, None),
    }
    for socket in (seated, watcher, seeker):
        await socket.close()
    assert await here(process, "id") == set()


async def test_someone_at_a_room_or_party_that_has_just_been_deleted_keeps_nobody_else_from_being_recorded(process):
    party = await in_database(Party.objects.create, host=player(1))
    for name, place in (("a", {"table_id": "gone"}), ("b", {"party_id": "gone"}), ("c", {"party_id": party.code})):
        process.presence.arrive(Connection(id=name, worker_id=process.id, **place))
    assert await here(process, "id") == {("c",)}


def test_a_return_to_an_expired_room_renews_it_before_any_row_says_who_is_here():
    code = open_room(player(1)).code
    StoredTable.objects.update(last_active="2020-01-01T00:00Z")
    [(identity, without_lock)] = recognise_all([({"speed_key": key(1)}, code)])
    assert without_lock is None
    assert Room.objects.expired().exists()
    [admission] = admit_to_rooms([Visitor("worker", *identity, address="", mode=Mode.ONLINE, code=code)])
    assert admission.seat == 0
    assert not Room.objects.expired().exists()


async def test_a_crowd_that_returns_together_shares_its_queries(process, visit):
    paths = await in_database(lambda: [open_room(player(n), player(n + 100)).get_absolute_url() for n in range(100)])
    before = await asyncio.gather(*(visit(number, paths[number % 100]) for number in range(200)))
    await asyncio.gather(*(socket.close() for socket in before))
    await process.presence.written()
    with patch.object(CursorWrapper, "_execute", autospec=True, side_effect=CursorWrapper._execute) as queries:
        back = await asyncio.gather(*(visit(number, paths[number % 100]) for number in range(200)))
        assert len(await here(process, "id")) == 200
    assert [socket.first["seat"] for socket in back] == [0] * 100 + [1] * 100
    assert queries.call_count < len(back) / 4


async def test_an_address_has_so_many_sockets_of_any_kind_and_a_player_still_gets_back_to_a_seat(visit, monkeypatch):
    assert limits.SOCKETS_PER_ADDRESS >= 3 * 1000, "each pupil of a school has a table, a party and notices"
    monkeypatch.setattr(presence, "SOCKETS_PER_ADDRESS", 3)
    path = await room_of(1)
    dead, _, seeker = await visit(1, path), await visit(2), await visit(3, "/stranger/")
    assert [(await visit(4, each)).first for each in ("/local/", "/stranger/", path)] == [4429] * 3
    assert await in_database(Seat.objects.count) == 1
    assert (await visit(4, address="203.0.113.1")).first["seat"] == 0
    assert (await visit(1, path)).first["seat"] == 0
    assert await dead.next() == 4409
    await dead.close()
    await seeker.close()
    assert (await visit(5)).first["seat"] == 0


async def test_watchers_who_come_together_are_bounded_and_never_keep_a_player_out(visit):
    path = await room_of(0, 1)
    watchers = await asyncio.gather(*(visit(number + 2, path) for number in range(limits.WATCHERS_PER_ROOM + 5)))
    assert [socket.first for socket in watchers].count(4429) == 5
    assert (await visit(1, path)).first["seat"] == 1


async def test_dealing_again_and_again_is_refused_and_the_round_can_still_be_played(visit, monkeypatch):
    monkeypatch.setattr(table_consumer, "DEALS", limits.SharedLimit("deals", each=2, address=100))
    socket = await visit(1, "/computer/")
    assert (await socket.ask("new_deal", round=7))["reason"] == "stale"
    assert [(await socket.ask("new_deal", round=number))["round"] for number in (1, 2)] == [2, 3]
    assert (await socket.ask("new_deal", round=3))["reason"] == "slow_down"
    assert (await socket.ask("ready"))["phase"] != "waiting"
    assert (await (await visit(2, "/computer/")).ask("new_deal", round=1))["round"] == 2


async def test_a_linked_devices_sockets_stay_open_as_the_new_players(process, visit):
    (
        table,
        older,
    ) = await visit(1), await visit(1, "/stranger/")
    await process.tell_every_worker(("merged", player(1), player(2)))
    assert await here(process, "device", "player") == {(player(1), player(2))}
    assert (await table.ask("ping"))["type"] == "pong"
    await visit(2, "/stranger/")
    assert await older.next() == 4409
    assert not await in_database(Room.objects.exists)


async def test_a_dropped_devices_sockets_close_and_no_others(process, visit):
    dropped, other = [await visit(1), await visit(1, "/stranger/")], await visit(2)
    await process.tell_every_worker(("dropped", [player(1)]))
    assert [await socket.next() for socket in dropped] == [4503, 4503]
    assert (await other.ask("ping"))["type"] == "pong"


async def test_a_waiting_socket_leaves_nothing_behind_even_if_news_comes_as_it_closes(process, visit):
    layer = get_channel_layer()
    for number in range(5):
        socket = await visit(number, "/stranger/")
        layer.tell_all_to_read_again()
        await socket.close()
    assert (layer._queues, layer._groups, process.sockets, process.presence.open) == ({}, {}, set(), {})
