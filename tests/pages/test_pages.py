import re
from xml.etree import ElementTree

import polib
import pytest
from django.test import Client

from games.deals import fresh_table
from games.engine.table import Mode
from games.rooms.opening import open_room
from speedsite.bundles import bundle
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
    assert "csrftoken" in response.cookies
    assert client.get(table_path).cookies["speed_key"].value == key.value
    assert "private" in response["Cache-Control"]


def test_each_visitor_can_post_from_the_first_page_though_most_of_it_is_cached():
    for number in range(2):
        visitor = Client(enforce_csrf_checks=True)
        page = visitor.get(f"/?from={number}").text
        [token] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page)
        assert f'name="next" value="/?from={number}"' in page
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


@pytest.mark.parametrize(("path", "english"), [("/ru/", "/"), ("/ru/rules/", "/rules/")])
def test_russian_has_addresses_of_its_own(client, path, english):
    page = client.get(path, headers={"Accept-Language": "en"})
    assert (page["Content-Language"], "X-Robots-Tag" in page) == ("ru", False)
    assert all(words in page.text for words in ("Спид", "Спит", "онлайн с другом", '<html lang="ru"'))
    for tag in ('rel="canonical" href', 'property="og:url" content', 'hreflang="ru" href'):
        assert f'{tag}="http://testserver{path}"' in page.text
    assert f'hreflang="en" href="http://testserver{english}"' in page.text
    assert '<html lang="en"' in client.get(english).text
    assert '<html lang="ru"' in client.get(english, headers={"Accept-Language": "ru"}).text


def test_the_sitemap_has_the_public_pages_alone(client, room):
    found = {element.text for element in ElementTree.fromstring(client.get("/sitemap.xml").text).iter() if element.text}
    paths = {text.removeprefix("http://testserver") for text in found if text.strip()}
    assert paths == {"/", "/ru/", "/rules/", "/ru/rules/", "/privacy/", "/ru/privacy/", "/local/", "/daily/"}
    assert "sitemap.xml" in client.get("/robots.txt").text


def test_the_styles_and_the_script_use_nothing_that_breaks_the_oldest_browsers():
    """Each of these drops a whole rule, or throws, in Safari 15.4, Chrome 108 or Firefox 121."""
    styles = "".join(path.read_text() for path in ROOT.glob("static/css/*.css"))
    script = "".join(path.read_text() for path in ROOT.glob("static/js/**/*.js"))
    assert not re.search(r'content: [^;]*" / "|@container|color-mix\(|light-dark\(|subgrid|^\s*&', styles, re.MULTILINE)
    assert not re.search(
        r"\.requestSubmit\(|requestIdleCallback|AbortSignal\.(timeout|any)|checkVisibility|\(\?<[=!]", script
    )


def test_a_form_of_import_that_cannot_be_bundled_is_refused(tmp_path):
    (tmp_path / "main.js").write_text('import * as all from "./other.js";\n')
    with pytest.raises(ValueError, match="cannot be bundled"):
        bundle(tmp_path / "main.js")


def test_the_rules_need_no_script_and_show_real_cards(client):
    page = client.get("/rules/").text
    assert "<script" not in page
    assert page.count('class="card ') > 10


def test_an_invitations_preview_is_in_its_makers_language_and_the_page_in_its_guests(client):
    path = Client().post("/rooms/", headers={"Accept-Language": "ru"})["Location"]
    page = client.get(path).text
    assert 'og:title" content="Сыграй со мной' in page
    assert ">Ready<" in page


def test_a_page_that_is_rendered_once_has_nothing_of_another_visitors():
    clients = [Client(enforce_csrf_checks=True) for _ in range(2)]
    tokens = [re.search(r'csrfmiddlewaretoken" value="(\w+)', client.get("/").text)[1] for client in clients]
    assert [clients[0].post("/rooms/", {"csrfmiddlewaretoken": token}).status_code for token in tokens] == [302, 403]


def test_the_sheet_of_a_full_or_deleted_room_offers_no_seat(client):
    assert "Both seats are taken" in client.get(f"/r/{open_room('a', 'b').code}/share/").text
    assert client.get("/r/aaaaaaaaaaaaaaaa/share/").status_code == 404
