import re

import polib
import pytest
from django.test import Client

from games.deals import fresh_table
from games.engine.table import Mode
from games.seating import open_room
from tests.harness.servers import ROOT

pytestmark = pytest.mark.django_db


@pytest.fixture
def room():
    return open_room("maker")


@pytest.fixture(params=["/", "/computer/", "/local/", "/daily/", "/stranger/", "room"])
def table_path(request, room):
    return room.get_absolute_url() if request.param == "room" else request.param


def test_a_table_page_sets_both_cookies_and_writes_nothing(client, table_path, django_assert_max_num_queries):
    with django_assert_max_num_queries(1) as queries:
        response = client.get(table_path)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    key = response.cookies["speed_key"]
    assert (key["httponly"], key["samesite"], key["max-age"]) == (True, "Lax", 400 * 86400)
    assert "csrftoken" in response.cookies
    assert client.get(table_path).cookies["speed_key"].value == key.value
    assert "private" in response["Cache-Control"]


def test_nothing_is_inline_or_from_another_site(client, table_path):
    response = client.get(table_path)
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["Referrer-Policy"] == "same-origin"
    assert not re.search(r'<script(?![^>]*src="/)|<style|\sstyle=|\son\w+=|(src|href)="(https?:)?//', response.text)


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
    assert "alert" not in response.text


@pytest.mark.parametrize("path", ["/rooms/", "/computer/level/", "/stranger/seek/", "/move/aaaaaaaaaaaaaaaa/"])
def test_a_post_without_cookies_is_refused_and_explained(path):
    response = Client(enforce_csrf_checks=True).post(path)
    assert response.status_code == 403
    assert "needs cookies" in response.text


def test_a_wrong_level_is_refused(client):
    assert client.post("/computer/level/", {"level": "<b>"}).status_code == 400


def test_htmx_gets_only_the_table(client):
    response = client.get("/local/", headers={"HX-Request": "true"})
    assert "<html" not in response.text
    assert "HX-Request" in response["Vary"]


def test_the_daily_deal_is_the_days_and_depends_on_the_secret(settings):
    deal = fresh_table(Mode.COMPUTER, "2030-01-01")
    assert (deal, deal.level) == (fresh_table(Mode.COMPUTER, "2030-01-01"), "medium")
    assert deal.position != fresh_table(Mode.COMPUTER, "2030-01-02").position
    settings.SECRET_KEY = "another"
    assert deal.position != fresh_table(Mode.COMPUTER, "2030-01-01").position


@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_the_russian_catalogue_is_complete_and_compiled(domain):
    folder = ROOT / "games/locale/ru/LC_MESSAGES"
    source, compiled = polib.pofile(folder / f"{domain}.po"), polib.mofile(str(folder / f"{domain}.mo"))
    assert source.percent_translated() == 100

    def texts(catalogue):
        return {entry.msgid: entry.msgstr or entry.msgstr_plural for entry in catalogue}

    assert texts(source) == texts(compiled)
    patterns = {"django": ["games/**/*.html", "games/**/*.py"], "djangojs": ["static/js/**/*.js"]}[domain]
    code = "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    marked = {text for _, text in re.findall(r"""(?:translate |gettext\(\s*|\b_\(\s*)(["'])(.+?)\1(?!\s*["'])""", code)}
    assert len(marked) > 50
    assert {text for text in marked if not any(known.startswith(text) for known in texts(source))} == set()
