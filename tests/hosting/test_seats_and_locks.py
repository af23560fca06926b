"""No fault loses a move or a seat, and no two transactions wait for each other."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from tests.clients import Game, Person, make_moves, sql, start
from tests.harness.servers import Redis, Site, wait_for
from tests.ordering import breakable
from tests.positions import OPENING, play

hosted, shared_pair = breakable.hosted, breakable.shared_pair


def test_sigterm_writes_the_last_checkpoint(keep):
    site = keep(Site(REDIS_URL=keep(Redis()).url))
    for _ in range(3):
        socket = Person(site).sit("/local/")
        start(socket)
        make_moves([socket], 3)
        site.stop()
        assert (
            sql(site, "SELECT max(seq) FROM games_storedtable WHERE state LIKE '%restart%'")[0][0] > socket.state["seq"]
        )
        sql(site, "UPDATE games_storedtable SET state = replace(state, 'restart', 'pause')")
        site.start()


def test_a_redis_that_refuses_to_publish_still_stores_and_tells(hosted):
    first, second = Game(hosted.sites, OPENING)
    with hosted.redis.client() as redis:
        redis.execute_command("ACL", "SETUSER", "default", "resetchannels")
        try:
            assert first.ask(play("AS"))["centre"] == ["8S", "AS"]
            second.until(centre=["8S", "AS"])
            wait_for(lambda: "cannot hear each other" in hosted.sites[0].log, "a warning")
        finally:
            redis.execute_command("ACL", "SETUSER", "default", "allchannels")


def test_a_seat_that_was_given_while_redis_was_down_can_be_freed_and_taken(hosted):
    maker = Person(hosted.sites[0])
    path = maker.open_room()
    host, lost = maker.sit(path), Person(hosted.sites[0])
    hosted.redis.kill()
    assert lost.connect(path).closed_with() == 4503
    hosted.redis.start()
    host.until(guest="freeable")
    assert host.ask("free_seat")["guest"] == "free"
    assert lost.post(f"{path}handover/").status_code == 403
    assert lost.sit(f"{path}?watch=former").state["seat"] is None
    assert Person(hosted.sites[1]).sit(path).state["seat"] == 1


def deadlocks(postgres):
    return postgres.log.count("deadlock detected")


def test_the_cleanup_races_players_who_return_to_expired_rooms(hosted, postgres):
    site, before = hosted.sites[0], deadlocks(postgres)
    people = [Person(hosted.sites[number % 2]) for number in range(10)]
    visits = [(person, person.open_room()) for person in people for _ in range(15)]
    sql(site, "UPDATE games_storedtable SET last_active = '2020-01-01'")

    [(rooms,)] = sql(site, "SELECT count(*) FROM games_room")

    def come_back(person, path):
        socket = person.connect(path)
        try:
            socket.receive()
        except ConnectionClosed as closed:
            return closed.rcvd.code
        socket.ask("ready")
        socket.close()
        return person.get(path).status_code

    with ThreadPoolExecutor(9) as pool:
        cleaning = pool.submit(site.run, "cleanup")
        ran = f"SELECT 1 FROM games_room HAVING count(*) < {rooms}"
        wait_for(lambda: cleaning.done() or sql(site, ran), "the cleanup to begin")
        answers = set(pool.map(lambda visit: come_back(*visit), reversed(visits)))
    assert cleaning.result().returncode == 0, cleaning.result().stderr
    assert answers <= {200, 4404}
    assert deadlocks(postgres) == before


def test_deleting_freeing_joining_and_handing_over_race_without_an_error(hosted, postgres):
    operator, before = Person(hosted.sites[0]).signed_in(), deadlocks(postgres)
    maker, guest, third = (Person(hosted.sites[number % 2]) for number in range(3))

    def quietly(work, *arguments):
        with suppress(ConnectionClosed):
            work(*arguments)

    with ThreadPoolExecutor(4) as pool:
        for number in range(20):
            path = maker.open_room()
            host = maker.sit(path)
            guest.sit(path).close()
            host.until(guest="freeable")
            link = re.search(r"/move/\w+", guest.post(f"{path}handover/").text)[0]
            posts = [pool.submit(guest.post, f"{path}handover/"), pool.submit(third.post, link)]
            if number % 2:
                posts.append(pool.submit(operator.post, f"/admin/games/room/{path[3:]}delete/", post="yes"))
            pool.submit(quietly, maker.sit, path)
            quietly(host.ask, "free_seat")
            assert all(post.result().status_code < 500 for post in posts)
    assert deadlocks(postgres) == before


def test_sigterm_does_not_wait_for_a_long_cleanup(keep):
    site = keep(Site())
    site.stop()
    make = "from games.rooms.opening import open_room; from django.db import transaction\n"
    site.run("shell", "-c", make + "with transaction.atomic(): [open_room() for _ in range(3000)]")
    sql(site, "UPDATE games_storedtable SET last_active = '2020-01-01 00:00:00'")
    sql(site, "DELETE FROM games_quota")
    sql(site, "DELETE FROM games_fact WHERE name = 'cleanup'")
    site.start()
    wait_for(lambda: sql(site, "SELECT count(*) FROM games_room")[0][0] < 3000, "the cleanup to begin")
    site.stop()
    assert site.process.returncode == 0
    assert sql(site, "SELECT count(*) FROM games_room")[0][0] > 0
