from contextlib import suppress
from datetime import timedelta

import pytest
from django.test import Client
from websockets.exceptions import ConnectionClosed

from games import limits
from games.codes import new_key
from games.consumers.save_slots import save_slot
from games.engine.table import Mode
from games.limits import OverLimit, address_key
from games.models import Quota, clock
from tests.clients import Person
from tests.harness.servers import Site

SHARED = {name: limit for name, limit in vars(limits).items() if isinstance(limit, limits.SharedLimit)}
SCHOOL = 1000


@pytest.fixture(scope="module")
def limited():
    """It trusts a proxy at 127.0.0.2 alone."""
    with Site(
        SPEED_RATE_LIMITS="on", SPEED_TRUSTED_PROXIES="127.0.0.2", SPEED_CLIENT_IP_HEADER="Fly-Client-IP"
    ) as site:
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


def test_forwarded_headers_count_for_nothing_from_anyone_but_a_trusted_proxy(limited):
    person, locked_out = Person(limited), []
    for number in range(6):
        person.http.headers.update(dict.fromkeys(["X-Forwarded-For", "Fly-Client-IP"], f"198.51.100.{number}"))
        locked_out.append("Too many" in person.post("/admin/login/", username="operator").text)
    assert locked_out == [False] * 5 + [True]
    assert "SPEED_TRUSTED_PROXIES" in limited.log


def test_behind_a_proxy_on_loopback_nobody_can_lock_the_admin_out_for_others(site):
    def is_locked_out(forwarded_for):
        person = Person(site, **{"X-Forwarded-For": forwarded_for})
        return "Too many" in person.post("/admin/login/", username="operator").text

    assert [is_locked_out(f"203.0.113.{claim}, 198.51.100.7") for claim in range(6)] == [False] * 5 + [True]
    assert not is_locked_out("198.51.100.8")


def test_servers_on_one_redis_count_an_address_together(hosted_pair):
    people = [Person(site, **{"X-Forwarded-For": "198.51.100.9"}) for site in hosted_pair] * 3
    assert ["Too many" in each.post("/admin/login/", username="operator").text for each in people] == [False] * 5 + [
        True
    ]


def test_an_ipv6_subscriber_is_one_address():
    assert address_key("2001:db8::1") == address_key("2001:db8::ffff") != address_key("2001:db8:0:1::1")
    assert address_key("::ffff:198.51.100.7") == address_key("198.51.100.7")


def test_each_pupil_has_a_share_of_their_own(db):
    assert all(limits.ROOMS.take(f"pupil {number}", "school") for number in range(150))


@pytest.mark.parametrize("name", sorted(SHARED.keys() - {"WRONG_CODES"}))
def test_an_address_has_room_for_a_school_and_one_pupil_cannot_use_it_up(db, name):
    limit = SHARED[name]
    assert limit.take("greedy", "school", limit.each.most)
    assert (limit.take("greedy", "school"), limit.is_spent_by("greedy")) == (False, True)
    assert limit.address.take("school", SCHOOL)


def test_a_refusal_uses_nothing_and_adds_no_row(db):
    assert limits.ROOMS.address.take("school", limits.ROOMS.address.most - 1)
    assert not limits.ROOMS.take("one", "school", 2)
    assert limits.ROOMS.take("two", "school")
    before = list(Quota.objects.values_list())
    assert not any(limits.ROOMS.take(new_key(), "school") for _ in range(5))
    assert list(Quota.objects.values_list()) == before


def test_right_codes_leave_no_row(db):
    for _ in range(3):
        who = new_key()
        assert limits.WRONG_CODES.take(who, "school")
        limits.WRONG_CODES.give_back(who, "school")
    assert not Quota.objects.exists()


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("/rooms/", limits.ROOMS),
        ("/parties/", limits.PARTIES),
        ("/link/", limits.DEVICE_LINKS),
        ("/name/", limits.NAMES),
    ],
)
def test_new_keys_do_not_get_round_an_addresss_share(db, path, limit):
    def post(address):
        client = Client(REMOTE_ADDR=address)
        client.cookies["speed_key"] = new_key()
        return client.post(path, {"name": "Eve"}).status_code

    limit.address.take(address_key("198.51.100.7"), limit.address.most - 1)
    assert [post(address) == 429 for address in ("198.51.100.7", "198.51.100.7", "198.51.100.8")] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize("wrong_by", [timedelta(hours=-1), timedelta(days=400)], ids=["over", "set by a wrong clock"])
def test_new_saves_are_bounded_until_the_hour_is_over_and_old_ones_still_open(db, wrong_by):
    first = save_slot("first", "school", Mode.LOCAL)
    Quota.objects.update(used=limits.NEW_SAVES.most)
    with pytest.raises(OverLimit):
        save_slot("second", "school", Mode.LOCAL)
    assert save_slot("first", "school", Mode.LOCAL) == first
    Quota.objects.update(resets_at=clock.now() + wrong_by)
    assert save_slot("second", "school", Mode.LOCAL) != first
