from contextlib import suppress
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed

from games import limits
from games.codes import digest
from games.engine.table import Mode
from games.limits import OverLimit, address_key
from games.models import Quota
from games.rooms.opening import open_room
from tests.clients import Person, admitted
from tests.harness.servers import Site


@pytest.fixture(scope="module")
def limited():
    with Site(SPEED_RATE_LIMITS="on", SPEED_TRUSTED_PROXIES="127.0.0.1") as site:
        yield site


def test_a_burst_is_told_to_slow_down_and_a_flood_is_closed(limited):
    socket = Person(limited).sit("/local/")
    ids = [socket.send("pause") for _ in range(150)]
    reasons = [socket.answer(id_).get("reason") for id_ in ids]
    assert reasons[:60] == [None] * 60
    assert "slow_down" in reasons
    with suppress(ConnectionClosed):
        for _ in range(2000):
            socket.send("pause")
    assert socket.closed_with() == 4429


def test_an_address_may_open_120_rooms_an_hour_whatever_it_claims_to_be(limited):
    people = [Person(limited, **{"X-Forwarded-For": f"{claim}, 198.51.100.7"}) for claim in ("1.1.1.1", "2.2.2.2")]
    assert [people[n % 2].post("/rooms/").status_code for n in range(121)] == [302] * 120 + [429]
    assert "Too many" in people[0].post("/rooms/").text
    assert Person(limited, **{"X-Forwarded-For": "198.51.100.8"}).post("/rooms/").status_code == 302


def test_forwarded_headers_count_for_nothing_without_a_configured_proxy(keep):
    person = Person(keep(Site(SPEED_RATE_LIMITS="on")))
    for number in range(121):
        person.http.headers["X-Forwarded-For"] = f"198.51.100.{number}"
        response = person.post("/rooms/")
    assert response.status_code == 429


def test_an_ipv6_subscriber_is_one_address():
    assert address_key("2001:db8::1") == address_key("2001:db8::ffff") != address_key("2001:db8:0:1::1")
    assert address_key("::ffff:198.51.100.7") == address_key("198.51.100.7")


_connections = count()


def visit(number, mode=Mode.LOCAL, address="school", **more):
    return admitted(next(_connections), digest(str(number)), mode, address=address, **more)


def test_a_school_of_a_thousand_can_play_behind_one_address(db):
    for number in range(limits.SOCKETS_PER_ADDRESS):
        visit(number)
    with pytest.raises(OverLimit):
        visit(-1)
    assert visit(-1, address="elsewhere").seat == 0
    # After a crash, each takes the place of their own dead socket.
    assert [visit(number).seat for number in range(20)] == [0] * 20


def test_watchers_are_bounded_and_never_keep_a_player_out(db):
    code = open_room(digest("0"), digest("1")).code
    for number in range(limits.WATCHERS_PER_ROOM):
        visit(number + 2, Mode.ONLINE, code=code)
    with pytest.raises(OverLimit):
        visit(-1, Mode.ONLINE, code=code)
    assert visit(1, Mode.ONLINE, code=code).seat == 1


def test_new_saves_are_bounded_until_the_hour_is_over_and_old_ones_still_open(db):
    visit(1)
    Quota.objects.update(used=limits.NEW_SAVES.most)
    with pytest.raises(OverLimit):
        visit(2)
    assert visit(1).seat == 0
    Quota.objects.update(resets_at="2020-01-01T00:00Z")
    assert visit(2).seat == 0
