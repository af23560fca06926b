"""The short code, a place from another browser, and the host's tools."""

import re
from urllib.parse import urlencode

import pytest
import requests

from tests.clients import Person, sql
from tests.harness.servers import wait_for

from .test_parties import gather, places, start_with


def code_of(person, path):
    found = re.search(r"data-join-code>(\d+)<", person.get(path).text)
    return found and found[1]


def everything_sent(person, path, **query):
    """The first message on a page's socket."""
    with person.connect(f"{path}?{urlencode({'language': 'en'} | query)}").ws as socket:
        return socket.recv(20)


def let_everyone_go(site, path):
    code = path.split("/")[2]
    wait_for(lambda: not sql(site, "SELECT 1 FROM games_connection WHERE party_id = ?", code), "all to have gone")
    sql(site, "UPDATE games_member SET seen_at = NULL WHERE party_id = ?", code)
    sql(site, "UPDATE games_party SET host_seen_at = datetime('now', '-61 seconds') WHERE code = ?", code)


def be_away(site, member):
    sql(site, "UPDATE games_member SET seen_at = NULL WHERE id = ?", int(member))


@pytest.mark.parametrize("spelt", ["{}{}", " {} {} ", "{}-{}", "{}\u00a0{}.", "Room 12, at 9:30: {}{}. Bring 2 pens"])
def test_the_code_leads_to_the_party_however_it_is_spaced(site, spelt):
    host, path, _ = gather([site], 0)
    code = code_of(host, path)
    assert Person(site).post("/join/", code=spelt.format(code[:3], code[3:])).headers["Location"] == path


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
    assert "&lt;i&gt;1" not in people[2].get(path).text + host.get(f"{path}screen/").text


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


def test_a_whole_link_in_the_box_for_the_code_leads_to_its_party_and_sets_no_cookie(site):
    _host, path, _ = gather([site], 0)
    for pasted in (f"{site.url}{path}", f"Join us 123456! {site.url}{path}.Quick", f"{path[:9]}\n{path[9:]}"):
        answer = requests.post(f"{site.url}/join/", {"code": pasted}, allow_redirects=False, timeout=30)
        assert (answer.headers["Location"], "Set-Cookie" in answer.headers) == (path, False)
    for stuck in ("%0A", ".", "come", "/come%0Anow"):
        assert Person(site).get(path.rstrip("/") + stuck).url == site.url + path


def test_a_locked_party_takes_nobody_new_but_its_own_people_come_by_the_code(site):
    host, path, [member] = gather([site], 1)
    code, late = code_of(host, path), Person(site)
    host.post(f"{path}lock/", on="1")
    assert (code_of(host, path), late.post("/join/", code=code).status_code) == (None, 404)
    assert late.post(f"{path}join/", name="Late").status_code == 409
    assert [each.post("/join/", code=code).headers["Location"] for each in (host, member)] == [path, path]
    host.post(f"{path}lock/", on="0")
    assert late.post("/join/", code=code_of(host, path)).status_code == 302


def test_a_code_is_live_only_while_its_host_a_member_or_its_big_screen_has_it_open(site):
    host, path, [member] = gather([site], 1)
    code, key = code_of(host, path), host.get(f"{path}screen/").url.split("/")[-2]
    for who, query, status in (
        (Person(site), "", 404),
        (host, "", 302),
        (member, "", 302),
        (Person(site), f"?language=en&html=screen&key={key}", 302),
    ):
        let_everyone_go(site, path)
        with who.connect(path + query).ws as socket:
            socket.recv(20)
            assert Person(site).post("/join/", code=code).status_code == status


def test_names_go_only_to_the_host_the_members_and_the_big_screen(site):
    host, path, people = gather([site], 5)
    host.post(f"{path}remove/", member=places(host, path)[0])
    start_with(host, path, people[1:])
    match, stranger = people[1].connect(path).receive()["match"], Person(site)
    screen = host.get(f"{path}screen/").url.removeprefix(site.url)
    for person, sees in ((host, True), (people[1], True), (people[0], False), (stranger, False)):
        received = [
            person.get(path).text,
            person.get(f"{match}?watch=1").text,
            everything_sent(person, path, html="page"),
            everything_sent(person, path, html="follow", room=match.split("/")[2]),
        ]
        assert [bool(re.search(r"(&lt;|u003[cC])i(&gt;|\\u003[eE])\d", text)) for text in received] == [sees] * 4
    assert "&lt;i&gt;" in stranger.get(screen).text
    assert "&lt;i&gt;" in everything_sent(stranger, path, html="screen", key=screen.split("/")[-2])
    for key in ("", "a" * 16, path.split("/")[2], "я"):
        assert stranger.get(f"{path}screen/{key}").status_code == 403
        assert "&lt;i&gt;" not in everything_sent(stranger, path, html="screen", key=key)


@pytest.mark.parametrize("by", ["name", "member"])
def test_a_place_goes_to_another_browser_when_the_host_agrees(site, by):
    host, path, people = gather([site], 3)
    place, again = places(host, path)[0], Person(site)
    be_away(site, place)
    if by == "member":
        again.post(f"{path}join/", name="<i>0")
    again.post(f"{path}claim/", **{by: {"name": " <I>0 ", "member": place}[by]})
    assert "Let them in" in host.get(path).text
    assert again.post(f"{path}answer/", member=place, on="1").status_code == 403
    host.post(f"{path}answer/", member=place, on="1")
    assert f'data-me="{place}"' in again.get(path).text
    assert "data-me=" not in people[0].get(path).text
    assert len(places(host, path)) == 3


def test_a_claim_does_not_tell_whether_a_name_is_there_and_says_when_it_is_declined(site):
    host, path, _ = gather([site], 1)
    [place], guesser, said = places(host, path), Person(site), []
    be_away(site, place)
    for name in ("Nobody", "<i>0"):
        guesser.post(f"{path}claim/", name=name)
        said.append(re.search(r'id="party-claim".*?</form>', guesser.get(path).text, re.DOTALL)[0])
    assert said[0] == said[1]
    host.post(f"{path}answer/", member=place)
    assert "has declined" in guesser.get(path).text
    assert "Let them in" not in host.get(path).text


@pytest.mark.parametrize("member", ["", "x", "-1", "9" * 30, "1\0"])
def test_a_member_that_is_no_id_is_refused_with_a_reason(site, member):
    host, path, _ = gather([site], 0)
    for action in ("remove", "restore", "rename", "answer", "claim"):
        answer = host.post(f"{path}{action}/", member=member)
        assert (answer.status_code, 'class="fault" role="alert"' in answer.text) == (400, True)
