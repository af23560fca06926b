"""Before version 2, linked devices shared one key. The release itself makes this database and these cookies."""

import pytest

from tests.clients import Game, Person, make_moves
from tests.harness.releases import RELEASES
from tests.harness.servers import SPEEDSITE, Site
from tests.solo.uploads import FINISHED, upload

from .people import link, rounds_listed, unlink_buttons

OLD_SAVE = {name: FINISHED[name] for name in ("format", "mode", "record")}


def with_a_round(site):
    person = Person(site)
    return person, upload(person, OLD_SAVE).json()["replay"]


def linked_pair(site):
    (first, one), (second, other) = with_a_round(site), with_a_round(site)
    link(second, first)
    assert second.http.cookies["speed_key"] == first.http.cookies["speed_key"]
    return first, second, sorted([one, other])


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_devices_that_shared_a_key_become_one_player_with_nothing_lost(keep, release, request, database):
    where = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if database == "postgres" else {}
    site = keep(Site(program=release(RELEASES["devices that share a key"]), **where))

    # A round that was in play during the link was stored under the old key, where nobody saw it.
    game, (laptop, at_home) = Game((site, site)), with_a_round(site)
    phone = game.people[1]
    own_key, room = phone.http.cookies["speed_key"], phone.open_room()
    phone.post("/name/", name="Ann")
    link(phone, laptop)
    stranded = game.sockets[0].ask({"type": "resign", "round": 1})["replay"]
    assert rounds_listed(laptop) == [at_home]

    rivals = Game((site, site))
    make_moves(rivals.sockets, 2)
    between_them = rivals.sockets[0].ask({"type": "resign", "round": 1})["replay"]
    link(rivals.people[1], rivals.people[0])

    unlinking, unlinked, kept_rounds = linked_pair(site)
    forgetting, forgotten, _ = linked_pair(site)
    # This one's partner forgot everything, and it played on under the borrowed key.
    partner, played_on, _ = linked_pair(site)
    partner.post("/forget/", scope="everything")
    since_then = upload(played_on, OLD_SAVE).json()["replay"]

    site.stop()
    site.install(SPEEDSITE)
    site.start()

    assert phone.sit(game.path).state["seat"] == 1
    assert "speed_former_key" in phone.http.cookies
    assert sorted(rounds_listed(phone)) == sorted(rounds_listed(laptop)) == sorted([at_home, stranded])
    assert (phone.http.cookies["speed_key"], "speed_former_key" in phone.http.cookies) == (own_key, False)
    assert len(unlink_buttons(phone)) == 2
    assert all(room in each.get("/news/").text for each in (phone, laptop))
    assert 'value="Ann"' in laptop.get("/name/", headers={"HX-Request": "true"}).text

    assert [rounds_listed(each) for each in rivals.people] == [[between_them]] * 2
    assert [each.sit(rivals.path).state["seat"] for each in rivals.people] == [0, 0]

    # Unlinking and forgetting reach a device that has not come back since the upgrade.
    unlinking.post(unlink_buttons(unlinking)[1])
    assert (sorted(rounds_listed(unlinking)), rounds_listed(unlinked)) == (kept_rounds, [])
    forgetting.get("/")
    forgetting.post("/forget/")
    assert "Speed-Forgotten" in forgotten.get("/news/").headers

    assert rounds_listed(played_on) == rounds_listed(played_on) == [since_then]
    assert "speed_former_key" not in played_on.http.cookies
