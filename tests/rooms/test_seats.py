"""Requests for a seat, leaving, names, and the notices about them."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count

import psycopg
import pytest
from django.db import connection
from django.test import Client

from games.codes import digest
from games.deals import fresh_table
from games.engine.table import Mode
from games.limits import FORMER_SEATS_PER_ROOM, NAMES
from games.models import Connection, FormerSeat, Player, Seat, Worker, clock
from games.rooms import seat_requests
from games.rooms.opening import open_room
from tests.clients import Person, sql
from tests.harness.servers import wait_for

from .notices import HTMX, Notices, pressed, standing, words


class Asked:
    """The maker is at the table, the guest is away, and a watcher has asked for the seat."""

    def __init__(self, sites):
        self.maker, self.guest, self.asker = Person(sites[0]), Person(sites[1]), Person(sites[1])
        self.path = self.maker.open_room()
        self.at_table = self.maker.sit(self.path)
        self.guest_comes().close()
        self.guest_is(False)
        self.watching, self.notices = self.asker.sit(self.path), Notices(self.maker, self.path)
        pressed(self.asker, f"{self.path}ask/")
        self.answer = self.notices.request()

    def guest_comes(self):
        socket = self.guest.sit(self.path)
        self.guest_is(True)
        return socket

    def guest_is(self, connected):
        self.at_table.until(lambda state: state["players"][1]["connected"] == connected)

    @property
    def standing(self):
        return standing(self.asker, self.path)


def test_a_request_ends_when_the_holder_returns_and_does_not_revive_when_they_go_again(sites):
    room = Asked(sites)
    back = room.guest_comes()
    room.notices.until("seat-call", "")
    wait_for(lambda: "came back" in room.standing, "the asker to be told")
    back.close()
    room.guest_is(False)
    room.maker.post(room.answer, grant="1")
    assert "came back" in room.standing
    assert room.guest.sit(room.path).state["seat"] == 1


@pytest.mark.django_db
def test_the_row_of_a_holder_who_left_just_before_the_asking_does_not_end_the_request():
    room, worker = open_room("maker", "guest"), Worker.objects.create(id="worker")

    def sits(id_, seat):
        return Connection.objects.create(id=id_, worker=worker, table_id=room.code, seat=seat)

    rows = [sits("maker", 0), sits("guest", 1)]
    seat_requests.ask(room.code, "asker", "")
    seat_requests.review(rows)
    assert seat_requests.standing(room.code, "asker") == "waiting"
    seat_requests.review([sits("guest again", 1)])
    assert seat_requests.standing(room.code, "asker") == "returned"


@pytest.mark.django_db
def test_a_grant_in_the_middle_of_the_askers_poll_is_not_called_a_lapse():
    room = open_room("maker", "guest")
    seat_requests.ask(room.code, "asker", "")
    request, queries = seat_requests.first_in([room.code])[room.code], count(1)

    def grant_before_the_second(execute, *query):
        if next(queries) == 2:
            seat_requests.grant(room.code, "maker", request.id, fresh_table(Mode.ONLINE))
        return execute(*query)

    with connection.execute_wrapper(grant_before_the_second):
        assert seat_requests.standing(room.code, "asker") == "granted"


def test_letting_them_in_just_as_the_holder_returns_is_not_called_declining(sites):
    room = Asked(sites)
    back = room.guest_comes()
    room.maker.post(room.answer, grant="1")
    assert "came back" in room.standing
    assert back.ask("ready")["seat"] == 1


def test_a_holder_who_returns_while_the_grant_is_being_stored_is_turned_out(hosted_pair):
    room, site = Asked(hosted_pair), hosted_pair[0]
    with ThreadPoolExecutor() as threads, psycopg.connect(site.env["DATABASE_URL"]) as db:
        db.execute("LOCK games_formerseat IN SHARE MODE")
        granted = threads.submit(room.maker.post, room.answer, grant="1")
        wait_for(lambda: sql(site, "SELECT 1 FROM pg_locks WHERE NOT granted"), "the grant to be half done")
        back = room.guest_comes()
        assert back.state["seat"] == 1
    assert (granted.result().status_code, back.closed_with(), room.standing) == (204, 4503, "granted")
    assert [each.sit(room.path).state["seat"] for each in (room.guest, room.asker)] == [None, 1]


def test_a_request_is_shown_only_while_its_asker_is_there(sites):
    room = Asked(sites)
    room.watching.close()
    room.notices.until("seat-call", "")
    assert 'id="seat-asked"' in room.asker.get(f"/news/?room={room.path.split('/')[2]}").text
    room.watching = room.asker.sit(room.path)
    room.maker.post(room.notices.request())
    assert room.standing == "Your request was declined."


def test_the_answer_to_a_request_leaves_the_page_with_its_reason(site):
    room = Asked((site, site))
    room.maker.post(room.answer)
    poll = re.search(r'hx-get="([^"]+)"', room.asker.get(f"{room.path}ask/", headers=HTMX).text)[1]
    assert room.asker.get(poll, headers=HTMX).status_code == 204
    room.guest.post(f"{room.path}leave/")
    assert room.asker.sit(room.path).state["seat"] == 1
    gone = room.asker.get(poll, headers=HTMX)
    assert (gone.status_code, words(gone.text), "HX-Redirect" in gone.headers) == (200, "", False)


def test_a_request_that_runs_out_leaves_the_page_by_itself(site):
    room = Asked((site, site))
    soon = (clock.now() + timedelta(seconds=1)).replace(tzinfo=None).isoformat(" ")
    sql(site, "UPDATE games_seatrequest SET expires_at = ? WHERE room_id = ?", soon, room.path.split("/")[2])
    room.asker.post("/name/", name="<Bo>")
    room.notices.until("seat-call", "")
    assert "No answer came" in room.standing


def test_of_two_who_ask_one_is_let_in_and_only_a_holder_decides(site):
    room, second = Asked((site, site)), Person(site)
    pressed(second, f"{room.path}ask/")
    assert [each.post(room.answer, grant="1").status_code for each in (second, room.asker)] == [403, 403]
    assert room.maker.post(f"{room.path}ask/{'9' * 30}/", grant="1").status_code == 204
    room.maker.post(room.answer, grant="1")
    assert (room.standing, standing(second, room.path)) == ("granted", "Someone else was let in.")


def test_a_name_reaches_the_open_pages_of_every_room(sites):
    me, friend = Person(sites[0]), Person(sites[1])
    rooms = [me.open_room() for _ in range(7)]
    socket = friend.sit(rooms[0])
    in_room, first_page = Notices(friend, rooms[0]), Notices(friend)
    me.post("/name/", name="<b>Ann")
    assert re.findall("<i>(.*)</i>", in_room.until("names", "&lt;b&gt;Ann")) == ["&lt;b&gt;Ann", ""]
    first_page.until("way-back", "&lt;b&gt;Ann")
    first_page.until("rooms", "Your rooms &lt;b&gt;Ann")
    assert "names" not in Notices(Person(sites[0]), rooms[0]).parts
    socket.close()


def test_the_first_pages_notice_follows_the_friend(sites):
    me, friend = Person(sites[0]), Person(sites[1])
    path = me.open_room()
    page = Notices(me)
    page.until("way-back", "Your friend has not come yet")
    socket = friend.sit(path)
    page.until("way-back", "Your friend is there now")
    socket.close()
    page.until("way-back", "Your friend is not there now")
    friend.post(f"{path}leave/")
    page.until("way-back", "Your friend has left")
    me.post(f"{path}leave/")
    page.until("way-back", "")


def test_the_notice_of_a_round_with_a_stranger_goes_when_the_round_ends(site):
    people = [Person(site), Person(site)]
    searches = [each.sit("/stranger/") for each in people]
    room = wait_for(lambda: searches[0].receive().get("room"), "a room")
    page = Notices(people[0])
    assert room in page.until("way-back", "Your round with a stranger is not over")
    sockets = [each.sit(room) for each in people]
    for socket in sockets:
        socket.ask("ready")
    sockets[1].ask({"type": "resign", "round": 1})
    page.until("way-back", "")


def test_removing_a_room_from_the_list_leaves_the_page_only_if_it_is_that_rooms(site):
    me = Person(site)
    here, other = me.open_room(), me.open_room()
    page = {"HX-Current-URL": site.url + here, "Speed-Release": me.get(here).headers["Speed-Release"]}
    answer = pressed(me, f"{other}leave/", **page)
    listed = me.get("/news/").text
    assert ("HX-Redirect" in answer.headers, here in listed, other in listed) == (False, True, False)
    assert pressed(me, f"{here}leave/", **page).headers["HX-Redirect"] == "/"


def test_the_news_counts_only_others_who_wait_for_a_stranger(site):
    seeker, other = Person(site), Person(site)
    search = seeker.sit("/stranger/")
    wait_for(lambda: "1 person is waiting" in words(other.get("/news/").text), "the count")
    assert "is waiting" not in words(seeker.get("/news/").text)
    search.close()


def test_a_room_remembers_only_its_latest_former_holders(db):
    room = open_room("maker")
    for number in range(FORMER_SEATS_PER_ROOM + 5):
        Seat.objects.create(room=room, number=1, player=str(number))
        seat_requests.give_up(room.code, str(number))
    assert {int(each.player) for each in FormerSeat.objects.all()} == set(range(5, FORMER_SEATS_PER_ROOM + 5))


@pytest.mark.django_db
def test_a_name_is_bounded_in_length_and_in_how_often_it_changes():
    client = Client(headers=HTMX)
    client.cookies["speed_key"] = key = "k" * 43
    refused = client.post("/name/", {"name": "n" * 25})
    assert (refused.status_code, "up to 24" in refused.text, refused["HX-Reswap"]) == (400, True, "outerHTML")
    answers = [client.post("/name/", {"name": str(number)}).status_code for number in range(NAMES.each.most + 1)]
    assert answers == [200] * NAMES.each.most + [429]
    assert list(Player.objects.values_list("id", "name")) == [(digest(key), str(NAMES.each.most - 1))]
