"""Whole parties, played by programs against real processes."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.clients import Person, sql
from tests.harness.servers import Redis, Site, wait_for


def gather(sites, count):
    host = Person(sites[0])
    path = host.post("/parties/").headers["Location"]
    people = [Person(sites[number % len(sites)]) for number in range(count)]
    for number, person in enumerate(people):
        assert person.post(f"{path}join/", name=f"<i>{number}").status_code == 302
    return host, path, people


def start_with(host, path, people):
    """Those people count as here, however long ago they joined."""
    sockets = [person.sit(path) for person in people]
    assert host.post(f"{path}start/").status_code == 302
    for socket in sockets:
        socket.close()


def champion(person, path):
    found = re.search(r"data-champion>(.*?)<", person.get(path).text)
    return found and found[1]


@pytest.mark.slow
def test_sixty_four_play_through_kills_of_workers(keep, postgres, playing):
    settings = {
        "DATABASE_URL": postgres.migrated_database(),
        "REDIS_URL": keep(Redis()).url,
        "SPEED_PATIENCE_MS": "20000",
    }
    sites = [keep(Site(**settings, SPEED_RATE_LIMITS="on")) for _ in range(2)]
    host, path, people = gather(sites, 64)
    assert Person(sites[0]).post(f"{path}join/", name="one more").status_code == 409
    running = playing(people, path, 0.05)
    host.post(f"{path}start/")
    for results, site in ((10, 0), (64, 1), (110, 0)):
        wait_for(lambda n=results: sql(sites[0], "SELECT count(*) FROM games_result")[0][0] >= n, "results", 120)
        sites[site].children()[0].kill()
    for each in running:
        each.result(200)
    rows = "SELECT stage, first_id, second_id, winner, r.replay FROM games_match JOIN games_result r ON match_id = id"
    matches = sql(sites[0], rows)
    assert Counter(stage for stage, *_ in matches) == dict.fromkeys(range(1, 7), 32)
    beaten = {pair[1 - winner] for _, *pair, winner, _ in matches}
    [(name,)] = sql(sites[0], "SELECT name FROM games_member WHERE NOT id = ANY(?)", list(beaten))
    assert champion(host, path) == name.replace("<i>", "&lt;i&gt;")
    assert host.get(path).text.count('class="match"') == 6 * 32
    wait_for(lambda: sql(sites[0], "SELECT count(*) FROM games_replay")[0][0] >= len(matches), "the last replays")
    winners = dict(sql(sites[0], "SELECT id, winner FROM games_replay"))
    assert [winners[replay] for *_, replay in matches] == [winner for *_, winner, _ in matches]


@pytest.fixture(scope="module")
def brisk():
    """Its breath between stages is short."""
    with Site(SPEED_PATIENCE_MS="7000") as site:
        yield site
        assert "Traceback" not in site.log, site.log


@pytest.fixture(scope="module")
def hasty():
    with Site(SPEED_PATIENCE_MS="1500") as site:
        yield site
        assert "Traceback" not in site.log, site.log


def test_a_party_that_nobody_plays_has_no_champion_and_waits_for_people(hasty, playing):
    host, path, people = gather([hasty], 3)
    assert people[0].post(f"{path}start/").status_code == 403
    assert [host.post(f"{path}start/").status_code for _ in range(2)] == [302, 302]
    wait_for(lambda: re.search("party is waiting|has no champion", host.get(path).text), "it to wait or end")
    assert not champion(host, path)
    host.post(f"{path}end/")
    host.post(f"{path}start/")
    for each in playing(people, path):
        each.result(60)
    assert champion(host, path)


def test_with_fewer_than_two_here_it_waits_and_goes_on_by_itself(hasty):
    host, path, people = gather([hasty], 3)
    sql(hasty, "UPDATE games_member SET seen_at = NULL WHERE party_id = ?", path.split("/")[2])
    first = people[0].sit(path)
    host.post(f"{path}start/")
    assert "party is waiting" in people[0].get(path).text
    second = people[1].sit(path)
    while not (match := first.receive()["match"]):
        pass
    assert people[1].sit(match).state["seat"] is not None
    second.close()


def test_a_latecomer_plays_outside_the_title_and_someone_removed_forfeits(brisk, playing):
    site = brisk
    host, path, people = gather([site], 4)
    start_with(host, path, people)
    late = Person(site)
    late.post(f"{path}join/", name="Late")
    host.post(f"{path}remove/", member=min(places(host, path), key=int))
    for each in playing([*people[1:], late], path):
        each.result(60)
    assert champion(host, path) not in ("Late", "&lt;i&gt;0", None)
    assert host.get(path).text.count("the loser was removed") == 1
    of_late = "SELECT min(stage) FROM games_match JOIN games_member m ON m.id IN (first_id, second_id) AND late"
    assert sql(site, of_late) == [(2,)]
    people[0].post(f"{path}join/", name="Back")
    assert "has removed you" in people[0].get(path).text


@pytest.mark.slow
def test_a_party_outlives_its_whole_server(keep, playing):
    site = keep(Site(SPEED_PATIENCE_MS="8000"))
    host, path, people = gather([site], 5)
    running = playing(people, path, 0.05)
    host.post(f"{path}start/")
    wait_for(lambda: sql(site, "SELECT 1 FROM games_result"), "a result")
    site.kill()
    site.start()
    for each in running:
        each.result(90)
    assert champion(host, path)
    assert sql(site, "SELECT DISTINCT how FROM games_result") == [("cards",)]


def finished_party(site, playing):
    host, path, people = gather([site], 4)
    running = playing(people, path)
    host.post(f"{path}start/")
    for each in running:
        each.result(60)
    return host, path, people


def places(person, path):
    return re.findall(r'data-member="(\d+)"', person.get(path).text)


def test_old_matches_and_replays_still_belong_to_the_party_after_play_again(brisk, playing):
    host, path, people = finished_party(brisk, playing)
    assert "data-join-code" not in host.get(path).text
    played = "SELECT room_id, replay FROM games_match JOIN games_result ON match_id = id WHERE party_id = ? LIMIT 1"
    [(room, replay)] = sql(brisk, played, path.split("/")[2])
    host.post(f"{path}start/")
    assert not champion(host, path)
    for page in (f"/r/{room}/", f"/replay/{replay}/"):
        assert f'href="{path}"' in people[0].get(page).text
    assert "<bdi>&lt;i&gt;" in people[0].get(f"/replay/{replay}/").text
    assert not re.search(f"&lt;i&gt;|{path}", Person(brisk).get(f"/replay/{replay}/").text)
    host.post(f"{path}remove/", member=min(places(host, path), key=int))
    assert "&lt;i&gt;" not in people[0].get(f"/replay/{replay}/").text


def test_a_finished_partys_result_stands_whoever_is_removed_forgotten_or_joins(brisk, playing):
    host, path, people = finished_party(brisk, playing)
    before = places(host, path)
    host.post(f"{path}remove/", member=before[0])
    Person(brisk).post(f"{path}join/", name="After the end")
    assert places(host, path) == before
    for person in people:
        person.post("/forget/")
    assert places(host, path) == before
    assert "/replay/" not in host.get(path).text


def test_joining_and_forgetting_over_and_over_adds_no_rows(site):
    host, path, _ = gather([site], 1)
    for _ in range(5):
        visitor = Person(site)
        visitor.post(f"{path}join/", name="Again")
        visitor.post("/forget/")
    assert sql(site, "SELECT count(*) FROM games_member WHERE party_id = ?", path.split("/")[2]) == [(1,)]
    assert len(places(host, path)) == 1


def test_a_damaged_match_is_dealt_again_on_the_partys_terms(site):
    host, path, people = gather([site], 4)
    host.post(f"{path}strict/", on="0")
    start_with(host, path, people)
    match = people[0].connect(path).receive()["match"]
    sql(site, "UPDATE games_storedtable SET state = '{', seq = seq + 1 WHERE code = ?", match.split("/")[2])
    socket = people[0].sit(match)
    state = socket.ask({"type": "new_deal", "round": socket.until(damaged=True)["round"]})
    assert (state.get("strict"), state["hidden_start"]) == (None, True)
    assert socket.ask({"type": "new_deal", "round": state["round"]})["reason"] == "not_allowed"


@pytest.mark.slow
def test_one_partys_fault_stops_no_other():
    with Site() as site:
        (host, broken, people), (_, sound, others) = gather([site], 3), gather([site], 1)
        start_with(host, broken, people)
        broken_rows = "SELECT id, 7, 'cards', 0, '', datetime(), 1 FROM games_match WHERE room_id > ''"
        sql(site, f"INSERT INTO games_result (match_id, winner, how, margin, replay, at, played) {broken_rows}")
        listening = [person.connect(broken) for person in people]
        listening.append(others[0].connect(f"{sound}?language=en&html=page"))
        wait_for(lambda: "IndexError" in site.log, "the fault to be logged")
        for number in range(5):
            Person(site).post(f"{sound}join/", name=f"Newcomer {number}")
            while f"Newcomer {number}" not in listening[-1].ws.recv(20):
                pass


@pytest.mark.parametrize("action", ["start", "strict", "remove", "rename", "lock", "offered", "delete"])
def test_a_member_and_an_outsider_cannot_do_what_is_the_hosts(site, action):
    host, path, people = gather([site], 3)
    rows = "games_party JOIN games_member ON party_id = code"
    stored = f"SELECT stage, strict, removed, name, locked FROM {rows} WHERE code = ?"
    before, fields = (
        sql(site, stored, code := path.split("/")[2]),
        {"on": "0" if action == "strict" else "1", "member": places(host, path)[1]},
    )
    assert [each.post(f"{path}{action}/", **fields).status_code for each in (people[0], Person(site))] == [403, 403]
    assert sql(site, stored, code) == before
    assert host.post(f"{path}{action}/", **fields).status_code == 302
    assert sql(site, stored, code) != before


def test_a_name_is_text_and_has_a_stated_length(site):
    host, path, _ = gather([site], 2)
    host.post(f"{path}start/")
    assert "A party of Speed" in host.get(path).text
    refused = host.post(f"{path}join/", name="я" * 25)
    assert (refused.status_code, "up to 24" in refused.text) == (400, True)
    host.post(f"{path}join/", name="<I>0")
    assert "&lt;I&gt;0 2" in host.get(f"{path.upper()}).").text
    assert "no such party" in host.get("/p/aaaaaaaaaaaaaaaa/").text


def test_the_end_reaches_the_matches_under_way_on_every_worker(sites):
    host, path, people = gather(sites, 4)
    start_with(host, path, people)
    sockets = [person.sit(person.connect(path).receive()["match"]) for person in people]
    host.post(f"{path}end/")
    assert [socket.until(phase="finished")["ended"] for socket in sockets] == ["called_off"] * 4
    assert host.get(path).text.count("not finished") == 2


def test_a_party_that_is_deleted_while_it_starts_leaves_nothing_behind(sites):
    for _ in range(5):
        host, path, _ = gather(sites, 6)
        with ThreadPoolExecutor() as pool:
            presses = [
                pool.submit(host.post, f"{path}{action}/", at)
                for action, at in zip(("start", "delete"), sites, strict=True)
            ]
        assert [each.result().status_code for each in presses] in ([302, 302], [404, 302])
        assert sql(sites[0], "SELECT 1 FROM games_room WHERE party_id = ?", path.split("/")[2]) == []
    owned = "SELECT storedtable_ptr_id FROM games_room UNION SELECT storedtable_ptr_id FROM games_saveslot"
    assert sql(sites[0], f"SELECT code FROM games_storedtable WHERE code NOT IN ({owned})") == []
