"""What must hold for every route. The routes come from the URL configuration, so a new one is covered at once."""

import re
from itertools import cycle, repeat
from urllib.parse import unquote

import pytest
import requests
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.codes import new_key
from tests.clients import Game, Person, make_moves
from tests.harness.servers import ROOT

from .routes import fill, paths_of, reaches, routes

ODD = ["a" * 3000, "%00", "%ff%fe", "%0d%0aX:1", "9" * 30, "%25s", "'", "..%2f..", "%D1%85", "-1"]
ELSEWHERE = [
    {"Origin": "https://elsewhere.example"},
    {"Origin": "http://testserver:8001"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site"},
    {"Referer": "https://elsewhere.example/testserver"},
]
ADMINS_PARAMETERS = ["q", "p", "o", "code", "seq", "expired", "_selected_action"]


def parameters():
    """The names that the site's forms send, and that its views read."""
    found = set()
    for path in (ROOT / "games").rglob("*.html"):
        found.update(re.findall(r'<(?:input|button|select)[^>]*\sname="(\w+)"', path.read_text()))
    for path in (ROOT / "games").rglob("*.py"):
        found.update(re.findall(r'(?:GET|POST)(?:\.get\(|\[)"(\w+)"', path.read_text()))
        found.update(re.findall(r"(\w+) = \w*\.?\w+Field\(", path.read_text()) if "forms" in path.name else ())
    return sorted(found - {"csrfmiddlewaretoken"})


def odd_parameters(template):
    if template.startswith("/admin/auth/"):
        return ["%00", "9" * 30]  # Django's own pages, where only the database could object
    return ODD if "<" in template else []


@pytest.mark.parametrize("has_cookies", [False, True], ids=["as a browser sends it", "with cookies and a token"])
def test_a_post_from_another_site_reaches_no_view_and_sets_no_cookie(db, has_cookies):
    paths, client = [paths_of(*route)[0] for route in routes()], Client(enforce_csrf_checks=True)
    assert {"/join/", "/rooms/", "/language/", "/admin/login/"} <= set(paths)
    token = "t" * 32
    if has_cookies:  # as from another port of the same host
        client.cookies.load({"speed_key": new_key(), "speed_csrf": token})
    form = {"csrfmiddlewaretoken": token, "code": "123456", "language": "ru", "name": "Eve"}
    with CaptureQueriesContext(connection) as queries:
        for number, path in enumerate(paths):
            for headers in (ELSEWHERE[0], ELSEWHERE[1 + number % 4]):
                response = client.post(path, form, headers=headers)
                assert (response.status_code, dict(response.cookies)) == (403, {}), (path, headers)
    assert [query for query in queries if not query["sql"].startswith("SELECT")] == []


@pytest.mark.parametrize("headers", ELSEWHERE, ids=str)
def test_a_view_that_needs_no_token_is_refused_on_any_sign_of_another_site(client, db, headers):
    response = client.post("/join/", {"code": "123456"}, headers=headers)
    assert (response.status_code, dict(response.cookies)) == (403, {})
    assert not apps.get_model("games", "Quota").objects.exists()


def test_no_post_that_came_without_a_key_is_given_one(site):
    token = "t" * 32
    for path in (paths_of(*route)[0] for route in routes()):
        form = {"csrfmiddlewaretoken": token, "code": "123456"}
        answer = requests.post(site.url + path, form, cookies={"speed_csrf": token}, allow_redirects=False, timeout=30)
        assert (answer.status_code < 500, "speed_key" in answer.headers.get("Set-Cookie", "")) == (True, False), path


def test_no_route_gives_500(sites):
    game, names = Game(sites), parameters()
    make_moves(game.sockets)
    player, operator = game.people[0], Person(sites[0]).signed_in()
    party = player.post("/parties/").headers["Location"].split("/")[2]
    codes = {"/p/": party, "/party/": party, "/replay/": game.sockets[0].state["replay"].split("/")[2]}

    def ask(path, odd, names, methods=("GET", "POST")):
        person = operator if path.startswith("/admin/") else player
        fields = "&".join(f"{name}={odd}" for name in names)
        query = fields if len(fields) < 8000 else f"{names[0]}={odd}"
        headers = {"X-CSRFToken": person.token, "Content-Type": "application/x-www-form-urlencoded"}
        url, cookies = f"{person.site.url}{path}?{query}", person.http.cookies.get_dict()
        for method in methods:
            body = fields[:60_000] if method == "POST" else None
            answer = requests.request(method, url, data=body, headers=headers, cookies=cookies, allow_redirects=False)
            assert answer.status_code < 500, (method, path, odd[:30])

    # Whatever ends a session, a seat or a party goes last, so that the other routes still have something to act on.
    in_order = sorted(routes(), key=lambda route: bool(re.search("forget|delete|leave|logout", route[0])))
    odd_in_turn = cycle(ODD)
    for template, view, choices in in_order:
        is_admins = template.startswith("/admin/")
        code = next((code for part, code in codes.items() if part in template), game.code)
        for path in paths_of(template, view, choices, [code]):
            for odd in ("%00", next(odd_in_turn)):
                ask(path, odd, ["next"] if is_admins else names)
        for odd in odd_parameters(template):
            path = fill(template, repeat(odd))
            if reaches(unquote(path), view):
                # The admin's forms look their row up as its pages do.
                ask(path, odd, ["next"], ("GET",) if is_admins and odd != "%00" else ("GET", "POST"))
    operator = Person(sites[0]).signed_in()
    for path in (f"/admin/games/room/?{name}={odd}" for name in ADMINS_PARAMETERS for odd in ODD):
        assert operator.get(path).status_code < 500, path
    for odd in ODD:
        assert operator.get(f"/{odd}").status_code < 500
