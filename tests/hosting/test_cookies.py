"""The site's cookies: beside a neighbour's, behind a proxy, and across the change of their names."""

import logging

import pytest
import requests
from django.test import Client

from speedsite.logs import Discreet

NEIGHBOURS = {"csrftoken": "n" * 32, "sessionid": "theirs", "messages": "theirs"}


def test_a_neighbours_cookies_neither_break_ours_nor_are_replaced(admin_user):
    client = Client(enforce_csrf_checks=True)
    client.cookies.load(NEIGHBOURS)
    client.get("/")

    def post(path, **form):
        return client.post(path, {"csrfmiddlewaretoken": client.cookies["speed_csrf"].value, **form})

    assert post("/rooms/").status_code == 302
    assert post("/admin/login/", username="admin", password="password").status_code == 302
    assert post("/admin/games/room/delete-expired/").status_code == 302
    assert "Deleted 0 expired rooms" in client.get("/admin/").text
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    assert cookies.items() >= NEIGHBOURS.items()
    assert cookies.keys() - NEIGHBOURS.keys() == {"speed_key", "speed_csrf", "speed_session"}


@pytest.mark.parametrize("renewed", [{}, {"speed_csrf": "r" * 32}], ids=["at once", "after a new page has loaded"])
def test_a_page_from_before_the_cookie_was_renamed_still_gets_its_saves_through(db, renewed):
    client = Client(enforce_csrf_checks=True)
    client.cookies.load({"speed_key": "k" * 20, "csrftoken": "o" * 32, **renewed})

    def upload(token, origin="http://testserver"):
        return client.post("/saves/", "{}", "application/json", headers={"X-CSRFToken": token, "Origin": origin})

    assert upload("o" * 32).json()["reason"] == "bad_save"  # which only the view says
    assert upload("x" * 32).status_code == upload("o" * 32, "http://testserver:8001").status_code == 403


@pytest.mark.parametrize(("scheme", "secure"), [("https", True), ("http", False)])
def test_behind_a_proxy_on_loopback_cookies_are_secure_when_its_visitors_use_https(site, scheme, secure):
    answer = requests.get(site.url, headers={"X-Forwarded-Proto": scheme}, timeout=30)
    assert {cookie.name: cookie.secure for cookie in answer.cookies} == {"speed_key": secure, "speed_csrf": secure}


@pytest.mark.parametrize(
    "peer", ["tcp4:198.51.100.7:5000", "tcp6:2001:db8::7:5000", "['198.51.100.7', 1]", "2001:db8:1:2:3:4:5:7", "::7"]
)
def test_a_librarys_warning_loses_the_visitors_address(peer):
    record = logging.makeLogRecord({"name": "twisted", "msg": "at 10:00:00, dropping peer %s now", "args": (peer,)})
    line = Discreet().format(record)
    assert line.startswith("at 10:00:00, dropping peer ")
    assert ("7" in line, "198" in line, "db8" in line) == (False, False, False)
