import json
import re

import pytest
from django.test import Client

from games.deals import fresh_table
from games.engine.table import Mode
from games.rooms.opening import open_room
from tests.harness.servers import ROOT

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    return open_room("maker")


@pytest.fixture(params=["/", "/computer/", "/local/", "/daily/", "/stranger/", "room"])
def table_path(request, room):
    return room.get_absolute_url() if request.param == "room" else request.param


def test_a_table_page_sets_both_cookies_and_writes_nothing(client, table_path, django_assert_max_num_queries):
    with django_assert_max_num_queries(3) as queries:
        response = client.get(table_path)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    key = response.cookies["speed_key"]
    assert (key["httponly"], key["samesite"], key["max-age"]) == (True, "Lax", 400 * 86400)
    assert "speed_csrf" in response.cookies
    assert client.get(table_path).cookies["speed_key"].value == key.value
    assert "private" in response["Cache-Control"]


def test_each_visitor_can_post_from_the_first_page_though_most_of_it_is_cached():
    for number in range(2):
        visitor = Client(enforce_csrf_checks=True)
        page = visitor.get(f"/?from={number}").text
        [token] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page)
        assert f'value="/?from={number}"' in page
        assert visitor.post("/rooms/", {"csrfmiddlewaretoken": token}).status_code == 302


def test_nothing_is_inline_or_from_another_site(client, table_path):
    response = client.get(table_path)
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["Referrer-Policy"] == "same-origin"
    assert not re.search(
        r'<script(?![^>]*src="/)|<style|\sstyle=|\son\w+=|(src|href)="(https?:)?//(?!testserver/)', response.text
    )


def test_a_room_unfurls_and_is_not_indexed(client, room):
    response = client.get(room.get_absolute_url())
    assert "noindex" in response["X-Robots-Tag"]
    assert "X-Robots-Tag" not in client.get("/")
    assert 'property="og:title" content="Play Speed with me"' in response.text
    assert re.search(r'og:image" content="http://testserver/static/art/preview\.\w+\.png', response.text)


@pytest.mark.parametrize(
    "link",
    ["/r/{code}/?utm_source=x", "/r/{code}", "/R/{CODE}/", "/r/{CODE}/", "/r/{code}.", "/r/{code}/).", "/r/{code}/."],
)
def test_a_mangled_link_still_opens_the_room(client, room, link):
    response = client.get(link.format(code=room.code, CODE=room.code.upper()), follow=True)
    assert f'data-socket="/ws/r/{room.code}/"' in response.text


@pytest.mark.parametrize("path", ["/r/aaaaaaaaaaaaaaaa/", "/r/%00/", "/r/<script>alert(1)</script>/"])
def test_an_unknown_room_is_explained_with_a_way_on(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "There is no such room" in response.text
    assert "Play with a friend" in response.text
    assert "alert(" not in response.text


@pytest.mark.parametrize("path", ["/rooms/", "/parties/", "/name/", "/move/aaaaaaaaaaaaaaaa/"])
def test_a_post_without_cookies_is_refused_and_explained(path):
    response = Client(enforce_csrf_checks=True).post(path)
    assert response.status_code == 403
    assert "needs cookies" in response.text


def test_the_daily_deal_is_the_days_and_depends_on_the_secret(settings):
    deal = fresh_table(Mode.COMPUTER, "2030-01-01")
    assert (deal, deal.level) == (fresh_table(Mode.COMPUTER, "2030-01-01"), "medium")
    assert deal.position != fresh_table(Mode.COMPUTER, "2030-01-02").position
    settings.SECRET_KEY = "another"
    assert deal.position != fresh_table(Mode.COMPUTER, "2030-01-01").position


def test_the_styles_and_the_script_use_nothing_that_breaks_the_oldest_browsers():
    """Each of these drops a whole rule, or throws, in Safari 15.4, Chrome 108 or Firefox 121."""
    styles = "".join(path.read_text() for path in ROOT.glob("static/css/*.css"))
    script = "".join(path.read_text() for path in ROOT.glob("static/js/**/*.js"))
    assert not re.search(r'content: [^;]*" / "|@container|color-mix\(|light-dark\(|subgrid|^\s*&', styles, re.MULTILINE)
    assert not re.search(
        r"\.requestSubmit\(|requestIdleCallback|AbortSignal\.(timeout|any)|checkVisibility|\(\?<[=!]", script
    )


def test_the_rules_need_no_script_and_show_real_cards(client):
    page = client.get("/rules/").text
    assert "<script" not in page
    assert page.count('class="card ') > 10


def test_a_page_that_is_rendered_once_has_nothing_of_another_visitors():
    clients = [Client(enforce_csrf_checks=True) for _ in range(2)]
    tokens = [re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get("/").text)[1] for client in clients]
    assert [clients[0].post("/rooms/", {"csrfmiddlewaretoken": token}).status_code for token in tokens] == [302, 403]


def test_the_sheet_of_a_full_or_deleted_room_offers_no_seat(client):
    assert "Both seats are taken" in client.get(f"/r/{open_room('a', 'b').code}/share/").text
    assert client.get("/r/aaaaaaaaaaaaaaaa/share/").status_code == 404


def test_the_privacy_page_names_each_cookie_that_a_visitor_is_given_and_no_other(client):
    for path in ("/", "/daily/", "/news/"):
        client.get(path)
    client.post("/language/", {"language": "en"})
    client.get(client.post("/rooms/")["Location"])
    assert set(re.findall(r"<dt>\s*(\w+_\w+)\s*</dt>", client.get("/privacy/").text)) == set(client.cookies)


@pytest.mark.parametrize(
    ("path", "status", "reloads"),
    [
        ("/news/?from=room&room=aaaaaaaaaaaaaaaa", 200, True),
        ("/news/?from=party&party=aaaaaaaaaaaaaaaa", 200, True),
        ("/news/?from=daily", 200, True),
        ("/news/?from=home&solo", 204, False),
        ("/name/", 200, True),
    ],
)
def test_a_page_of_another_release_is_given_no_fragment(client, path, status, reloads):
    from_a_page = {"HX-Request": "true", "HX-Current-URL": "http://testserver/"}
    ours = json.loads(re.search("hx-headers='(.*?)'", client.get("/").text)[1])
    assert "HX-Refresh" not in client.get(path, headers=from_a_page | ours)
    for theirs in ({}, {"Speed-Release": "another"}):
        response = client.get(path, headers=from_a_page | theirs)
        assert (response.status_code, "HX-Refresh" in response, response.text) == (status, reloads, "")
