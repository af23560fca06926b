"""Everything that has a language follows from `settings.LANGUAGES` and the catalogues."""

import json
import re
from xml.etree import ElementTree

import pytest
from django.conf import settings
from django.test import Client
from django.utils import translation

from games.pages.errors import very_busy
from games.pages.languages import codes
from games.rooms.opening import open_room
from tests.harness.servers import ROOT

pytestmark = pytest.mark.django_db

PREFIXES = {code: "" if code == "en" else f"/{code}" for code in codes()}
TRANSLATED = codes()[1:]


def said(language, english):
    with translation.override(language):
        text = translation.gettext(english)
    assert text != english
    return text


@pytest.mark.parametrize("language", TRANSLATED)
@pytest.mark.parametrize("path", ["/", "/rules/", "/privacy/"])
def test_a_public_page_has_an_address_in_each_language(client, language, path):
    page = client.get(f"/{language}{path}", headers={"Accept-Language": "en"})
    assert (page["Content-Language"], "X-Robots-Tag" in page) == (language, False)
    text = " ".join(page.text.split())
    assert f'<html lang="{language}"' in text
    for tag in ('rel="canonical" href', 'property="og:url" content'):
        assert f'{tag}="http://testserver/{language}{path}"' in text
    alternates = dict(re.findall(r'hreflang="([\w-]+)" href="http://testserver([^"]+)"', text))
    assert alternates == {code: prefix + path for code, prefix in PREFIXES.items()} | {"x-default": path}
    assert re.findall(r'formaction="/language/" name="language" value="([\w-]+)"', text) == codes()
    assert f'name="next" value="{path}"' in text


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("ru-RU", "ru"),
        ("es", "es"),
        ("es-MX,en;q=0.5", "es"),
        ("es-419", "es"),
        ("de, es-AR;q=0.8", "es"),
        ("de", "en"),
    ],
)
def test_an_address_without_a_prefix_follows_the_visitor(client, accepted, language):
    for path in ("/", "/rules/"):
        assert f'<html lang="{language}"' in client.get(path, headers={"Accept-Language": accepted}).text


def test_a_chosen_language_outranks_the_browsers(client):
    client.post("/language/", {"language": "es", "next": "/"})
    assert '<html lang="es"' in client.get("/", headers={"Accept-Language": "ru"}).text


def test_only_a_listed_language_has_a_prefix_and_a_mangled_one_is_mended(client):
    assert [client.get(path).status_code for path in ("/de/", "/de/rules/", "/en/", "/es/local/")] == [404] * 4
    assert [client.get(path)["Location"] for path in ("/es", "/ES/rules/).")] == ["/es/", "/es/rules/"]


def test_the_sitemap_has_the_public_pages_alone(client):
    open_room("maker")
    found = {element.text for element in ElementTree.fromstring(client.get("/sitemap.xml").text).iter() if element.text}
    paths = {text.removeprefix("http://testserver") for text in found if text.strip()}
    translated = {prefix + path for prefix in PREFIXES.values() for path in ("/", "/rules/", "/privacy/")}
    assert paths == translated | {"/local/", "/daily/"}
    assert "sitemap.xml" in client.get("/robots.txt").text


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_manifest_is_in_the_pages_language_though_it_is_fetched_without_cookies(client, language):
    [address] = re.findall(r'rel="manifest"\s+href="([^"]+)"', client.get(f"/{language}/").text)
    manifest = Client().get(address).json()
    assert (manifest["lang"], manifest["description"]) == (language, said(language, "The card race with no turns."))


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_visitor_downloads_the_scripts_words_in_their_own_language_only(client, language):
    [address] = re.findall(r'src="(/words/[^"]+)"', client.get(f"/{language}/").text)
    kept = json.loads(re.search(r"KEPT = (.*);", client.get(f"/sw.js?language={language}").text)[1])
    assert [path for path in kept["files"] if path.startswith("/words/")] == [address]
    words = client.get(address).text
    for each in TRANSLATED:
        assert (json.dumps(said(each, "%s of hearts")) in words) == (each == language)
    assert "What this site keeps" not in words


@pytest.mark.parametrize("language", TRANSLATED)
def test_an_invitations_preview_is_in_its_makers_language_and_the_page_in_its_guests(client, language):
    maker = Client(headers={"Accept-Language": language})
    maker.get("/")
    page = " ".join(client.get(maker.post("/rooms/")["Location"]).text.split())
    assert f'og:title" content="{said(language, "Play Speed with me")}"' in page
    assert '<html lang="en"' in page


@pytest.mark.parametrize(
    ("path", "header", "language"),
    [
        ("/", (b"accept-language", b"es-MX"), "es"),
        ("/", (b"cookie", b"django_language=ru"), "ru"),
        ("/es/", None, "es"),
    ],
)
def test_a_visitor_who_is_turned_away_is_told_in_their_language(path, header, language):
    scope = {"type": "http", "method": "GET", "path": path, "headers": [header] if header else []}
    assert very_busy(scope).strip() == said(language, "The site is very busy. Try again in a moment.")


def test_no_source_file_but_the_settings_names_a_language():
    names = [*(name for _code, name in settings.LANGUAGES[1:]), "Russian", "Spanish"]
    code = "|".join(TRANSLATED)
    naming = re.compile(rf"""{"|".join(names)}|["'/_]({code})["'/]""", re.IGNORECASE)
    patterns = ("games/**/*.py", "games/templates/**/*.*", "speedsite/**/*.py", "static/**/*.js", "static/**/*.css")
    sources = (path for pattern in patterns for path in ROOT.glob(pattern))
    assert [str(path.relative_to(ROOT)) for path in sources if naming.search(path.read_text())] == [
        "speedsite/settings.py"
    ]
