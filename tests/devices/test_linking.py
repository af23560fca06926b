"""One player, two devices."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.test import Client

from games.codes import digest
from games.devices import linking, merging
from games.identity import identify
from games.limits import DEVICES_PER_PLAYER
from games.models import Best, DailyFinish, Device, DeviceLink, Player, Replay, Seat, clock
from games.rooms.opening import open_room
from tests.clients import Game, Person, make_moves, sql, start
from tests.harness.servers import Site, wait_for
from tests.positions import LAST_TWO
from tests.solo.uploads import FINISHED, UNDER_WAY, upload

from .people import link, link_from, rounds_listed, unlink_buttons

KEYS = "a" * 43, "b" * 43
FIRST, SECOND = map(digest, KEYS)
FIREFOX = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"


@pytest.fixture
def histories(db):
    for number, player in enumerate((FIRST, SECOND)):
        Replay.objects.create(id=str(number), format=2, first_player=player)
        open_room(player)
        for figure, score in (("time", 100 + number), ("reaction", 100 - number)):
            Best.objects.create(player=player, kind="easy", figure=figure, score=score, set_at=clock.now())
        DailyFinish.objects.bulk_create(DailyFinish(player=player, day=f"2020-01-0{number + day}") for day in (1, 2))


def owners():
    rows = [model.objects.values_list("player", flat=True) for model in (Seat, Best, DailyFinish)]
    return set(Replay.objects.values_list("first_player", flat=True)).union(*rows)


def test_everything_of_both_survives_and_the_link_works_once(histories):
    Player.objects.create(id=SECOND, name="Ann")
    token = linking.offer(FIRST, "")
    assert linking.accept(token, SECOND) == (SECOND, FIRST)
    assert linking.accept(token, SECOND) == (FIRST, FIRST)
    with pytest.raises(linking.Expired):
        linking.accept(token, "another")
    assert (owners(), Replay.objects.count(), Seat.objects.count()) == ({FIRST}, 2, 2)
    assert dict(Best.objects.values_list("figure", "score")) == {"time": 100, "reaction": 99}
    assert (DailyFinish.objects.count(), Player.objects.get().name) == (3, "Ann")


def test_a_failure_half_way_changes_nothing(histories, monkeypatch):
    token = linking.offer(FIRST, "")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(merging.ownership, "move", lambda *_: 1 / 0)
        linking.accept(token, SECOND)
    assert (owners(), Seat.objects.filter(player=SECOND).count(), Player.objects.count()) == ({FIRST, SECOND}, 1, 0)
    linking.accept(token, SECOND)
    assert identify(KEYS[1]).player == FIRST


def test_opening_it_changes_nothing_and_it_expires(histories):
    path = f"/link/{linking.offer(FIRST, '')}/"
    page = Client().get(path + ".%0Athanks")
    assert "Link this device" in page.text
    assert (len(owners()), Device.objects.count()) == (2, 0)
    DeviceLink.objects.update(expires_at=clock.now())
    assert Client().get(path).status_code == 404


def test_a_player_has_only_so_many_devices(db, client):
    for number in range(1, DEVICES_PER_PLAYER):
        linking.accept(linking.offer(FIRST, ""), f"device {number}")
    client.cookies["speed_key"] = KEYS[1]
    path = f"/link/{linking.offer(FIRST, '')}/"
    assert client.get(path).status_code == client.post(path).status_code == 409
    assert Device.objects.count() == DEVICES_PER_PLAYER


def test_each_device_keeps_its_key_and_its_save_and_they_share_their_rounds(sites):
    first, second = Person(sites[0]), Person(sites[1], **{"User-Agent": FIREFOX})
    keys = [each.http.cookies["speed_key"] for each in (first, second)]
    replay = upload(first, FINISHED).json()["replay"]
    upload(second, UNDER_WAY)
    link(second, first)
    assert [each.http.cookies["speed_key"] for each in (first, second)] == keys
    saves = [each.get("/saves/computer/").json()["record"] for each in (first, second)]
    assert saves == [FINISHED["record"], UNDER_WAY["record"]]
    upload(first, FINISHED)
    assert rounds_listed(first) == rounds_listed(second) == [replay]
    assert all(fact in first.get("/rounds/").text for fact in ("Firefox · Android", "Last seen", "Unlink"))


def test_a_round_that_is_in_play_during_the_link_goes_on_and_is_the_players(sites):
    game, phone = Game(sites, LAST_TWO), Person(sites[0])
    link(game.people[1], phone)
    make_moves(game.sockets)
    replay = game.sockets[1].state["replay"]
    assert wait_for(lambda: rounds_listed(phone), "the round") == rounds_listed(game.people[0]) == [replay]
    assert phone.sit(game.path).state["seat"] == 1


def test_two_devices_that_played_each_other_have_one_seat_one_round_and_no_best(sites):
    game = Game(sites, LAST_TWO)
    first, second = game.people
    make_moves(game.sockets)
    wait_for(lambda: "Longest chain" in first.get("/rounds/").text, "a best")
    path = link_from(second)
    assert "give up its seat" in first.get(path).text
    first.post(path)
    assert game.sockets[0].closed_with() == 4503
    assert game.rejoin(0).state["seat"] == 1
    assert game.sockets[0].state["players"][0]["vacant"]
    assert len(rounds_listed(first)) == 1
    assert "Longest chain" not in first.get("/rounds/").text


def test_a_member_whose_page_is_open_during_the_link_is_still_called_to_their_match(sites):
    host, *members = (Person(sites[number % 2]) for number in range(4))
    party = host.post("/parties/").headers["Location"]
    sockets = [each.come_to(party, f"Pupil {number}") for number, each in enumerate([host, *members])]
    phone = Person(sites[1])
    link(members[0], phone)
    host.post(f"{party}start/")
    while not (match := sockets[1].receive()["match"]):
        pass
    assert phone.sit(match).state["seat"] is not None
    refused = members[1].post(link_from(phone))
    assert refused.status_code == 409
    assert "under way" in refused.text


@pytest.mark.parametrize("leaver", [0, 1], ids=["the link's maker", "the device that joined"])
def test_an_unlinked_device_keeps_its_save_and_loses_the_rest_and_can_be_linked_again(sites, leaver):
    devices = [Person(site) for site in sites]
    gone, stays = devices[leaver], devices[1 - leaver]
    path = link_from(devices[0])
    devices[1].post(path)
    replay, room = upload(gone, FINISHED).json()["replay"], gone.open_room()
    socket = gone.sit(room)
    button = unlink_buttons(gone)[0]
    Person(sites[0]).post(button)
    assert len(unlink_buttons(stays)) == 2
    stays.post(button)
    assert socket.closed_with() == 4503
    assert devices[1].post(path).status_code == 404
    assert (rounds_listed(gone), rounds_listed(stays)) == ([], [replay])
    assert unlink_buttons(gone) == unlink_buttons(stays) == []
    assert gone.get("/saves/computer/").json()["record"] == FINISHED["record"]
    assert [each.sit(f"{room}?watch=1").state["seat"] for each in (gone, stays)] == [None, 0]
    link(stays, gone)
    assert rounds_listed(gone) == [replay]


@pytest.mark.parametrize("begun_by", ["the joining device", "the other"])
def test_the_daily_deal_that_was_begun_is_the_players_one_try_though_no_card_was_laid(site, begun_by):
    joining, other = Person(site), Person(site)
    player, onlooker = (joining, other) if begun_by == "the joining device" else (other, joining)
    path = f"/daily/{clock.now().date()}/"
    onlooker.sit(path).close()
    begun = player.sit(path)
    start(begun)
    begun.ask("pause")
    begun.close()
    link(joining, other)
    assert onlooker.sit(path).state["phase"] == "paused"


def test_links_at_one_moment_make_one_player_whether_in_a_chain_or_crosswise(hosted_pair):
    for pairs in [((0, 1), (1, 2)), ((0, 1), (1, 0), (2, 0))] * 4:
        people = [Person(hosted_pair[number % 2]) for number in range(3)]
        replays = sorted(upload(each, FINISHED).json()["replay"] for each in people)
        links = {maker: link_from(people[maker]) for _, maker in pairs[:2]}
        posts = [(people[joiner], links[maker]) for joiner, maker in pairs[:2]]
        with ThreadPoolExecutor() as threads:
            assert [each.status_code for each in threads.map(lambda post: post[0].post(post[1]), posts)] == [302, 302]
        for joiner, maker in pairs[2:]:
            link(people[joiner], people[maker])
        assert [sorted(rounds_listed(each)) for each in people] == [replays] * 3


def test_what_a_device_stores_while_it_is_being_linked_is_not_stranded(hosted_pair):
    first, second = (Person(site) for site in hosted_pair)
    tab = Person(hosted_pair[0], key=second.http.cookies["speed_key"])
    path, site = link_from(first), hosted_pair[0]
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted HAVING count(*) >= ?"
    with ThreadPoolExecutor() as threads, psycopg.connect(site.env["DATABASE_URL"]) as db:
        db.execute("LOCK games_device IN SHARE MODE")
        linked = threads.submit(second.post, path)
        wait_for(lambda: sql(site, waiting, 1), "the linking to be half done")
        room, round_ = threads.submit(tab.open_room), threads.submit(upload, tab, FINISHED)
        wait_for(lambda: sql(site, waiting, 3), "the others to wait for it")
    assert linked.result().status_code == 302
    assert rounds_listed(first) == [round_.result().json()["replay"]]
    assert room.result() in first.get("/news/").text


def test_a_server_that_is_killed_half_way_changes_nothing_and_the_link_still_works(keep, postgres):
    site = keep(Site(DATABASE_URL=postgres.migrated_database()))
    first, second = Person(site), Person(site)
    room, path = second.open_room(), link_from(first)
    with psycopg.connect(site.env["DATABASE_URL"]) as db, ThreadPoolExecutor() as threads:
        db.execute("LOCK games_dailyfinish IN SHARE MODE")  # The seats are moved before the streaks.
        answer = threads.submit(second.post, path)
        wait_for(lambda: sql(site, "SELECT 1 FROM pg_locks WHERE NOT granted"), "the linking to be half done")
        site.kill()
        assert answer.exception()
    site.start()
    assert [room in each.get("/news/").text for each in (first, second)] == [False, True]
    assert second.post(path).headers["Location"] == "/rounds/"
    assert room in first.get("/news/").text
