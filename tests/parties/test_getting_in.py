"""The short code, a place from another browser, and the host's tools."""

import re

import pytest

from tests.clients import Person, sql
from tests.harness.servers import Site, wait_for

from .test_parties import champion, finished_party, gather, places, start_with


def code_of(person, path):
    found = re.search(r"data-join-code>(\d+)<", person.get(path).text)
    return found and found[1]


def be_away(site, member):
    sql(site, "UPDATE games_member SET seen_at = NULL WHERE id = ?", int(member))


@pytest.mark.parametrize("spelt", ["{}{}", " {} {} ", "{}-{}", "{}\u00a0{}."])
def test_the_code_leads_to_the_party_however_it_is_spaced(site, spelt):
    host, path, _ = gather([site], 0)
    code = code_of(host, path)
    assert Person(site).post("/join/", code=spelt.format(code[:3], code[3:])).headers["Location"] == path


def test_a_locked_party_has_no_code_and_takes_nobody(site):
    host, path, _ = gather([site], 1)
    code, late = code_of(host, path), Person(site)
    host.post(f"{path}lock/", on="1")
    assert (code_of(host, path), late.post("/join/", code=code).status_code) == (None, 404)
    assert late.post(f"{path}join/", name="Late").status_code == 409
    host.post(f"{path}lock/", on="0")
    assert late.post("/join/", code=code_of(host, path)).status_code == 302


def test_guessing_is_limited_without_locking_out_the_rest_of_a_school(keep):
    site = keep(Site(SPEED_RATE_LIMITS="on"))
    host, path, _ = gather([site], 0)
    guesser, code = Person(site), code_of(host, path)
    assert [guesser.post("/join/", code="000000").status_code for _ in range(11)] == [404] * 10 + [429]
    for _ in range(64):
        pupil = Person(site)
        assert [pupil.post("/join/", code=each).status_code for each in ("000001", code)] == [404, 302]


def test_a_place_goes_to_another_browser_when_the_host_agrees(site):
    host, path, people = gather([site], 3)
    place, again = places(host, path)[0], Person(site)
    be_away(site, place)
    again.post(f"{path}join/", name="<i>0")
    again.post(f"{path}claim/", member=place)
    assert "Let them in" in host.get(path).text
    assert again.post(f"{path}answer/", member=place, on="1").status_code == 403
    host.post(f"{path}answer/", member=place, on="1")
    assert f'data-me="{place}"' in again.get(path).text
    assert "data-me=" not in people[0].get(path).text
    assert len(places(host, path)) == 3


def test_someone_away_or_removed_is_not_paired_and_a_removal_can_be_undone(site):
    host, path, people = gather([site], 5)
    away, removed, back, *others = places(host, path)
    sockets = [person.connect(path) for person in people[1:]]
    assert all(socket.receive() for socket in sockets)
    be_away(site, away)
    for action, member in (("remove", removed), ("remove", back), ("restore", back)):
        host.post(f"{path}{action}/", member=member)
    host.post(f"{path}start/")
    paired = sql(site, "SELECT first_id, second_id FROM games_match WHERE party_id = ?", path.split("/")[2])
    assert {str(each) for pair in paired for each in pair if each} == {back, *others}
    assert "&lt;i&gt;1" not in host.get(path).text + host.get(f"{path}screen/").text


def test_both_players_are_told_of_a_removal_and_deleting_ends_the_matches(site):
    host, path, people = gather([site], 4)
    start_with(host, path, people)
    sockets = [person.sit(person.connect(path).receive()["match"]) for person in people]
    host.post(f"{path}remove/", member=min(places(host, path), key=int))
    assert sockets[0].until(phase="finished")["forfeit_reason"] == "removed"
    host.post(f"{path}delete/")
    assert [socket.closed_with() for socket in sockets] == [4404] * 4
    assert sql(site, "SELECT 1 FROM games_member WHERE party_id = ?", path.split("/")[2]) == []


def test_when_the_host_has_gone_everyone_is_told_and_may_start(site):
    _host, path, people = gather([site], 3)
    sql(site, "UPDATE games_party SET host_seen_at = datetime('now', '-61 seconds') WHERE code = ?", path.split("/")[2])
    assert "Any member may now start" in people[0].get(path).text
    assert people[0].post(f"{path}start/").status_code == 302


def test_old_matches_and_replays_still_belong_to_the_party_after_play_again(keep, playing):
    host, path, people = finished_party(site := keep(Site(SPEED_PATIENCE_MS="5000")), playing)
    assert (code_of(host, path), bool(champion(host, path))) == (None, True)
    [(room, replay)] = sql(site, "SELECT room, replay FROM games_match JOIN games_result ON match_id = id LIMIT 1")
    host.post(f"{path}start/")
    wait_for(lambda: not champion(host, path), "the new start")
    for page in (f"/r/{room}/", f"/replay/{replay}/"):
        assert f'href="{path}"' in people[0].get(page).text
    assert "<bdi>&lt;i&gt;" in people[0].get(f"/replay/{replay}/").text
    assert not re.search(f"&lt;i&gt;|{path}", Person(site).get(f"/replay/{replay}/").text)
