"""A made-up language, added as a volunteer would add one: by one catalogue and one line."""

import re
from math import ceil
from pathlib import Path
from string import ascii_letters

import polib
import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.clients import Person, room_at
from tests.harness.servers import Site
from tests.positions import LAST_TWO, OPENING

from .screen import play_out

MISFITS = Path(__file__).with_name("misfits.js").read_text().partition("\n")[2].rstrip(";\n")
SMALLEST_PHONE = (320, 568)

# It borrows the code and the script of Greek, so that the browser's own dates and lists have no Latin letters either.
CODE = "el"
LETTERS = str.maketrans(ascii_letters, "αβςδεφγηιξκλμνοπθρστυνωχψζΑΒΞΔΕΦΓΗΙΙΚΛΜΝΟΠΘΡΣΤΥΛΩΧΨΖ")
KEPT = re.compile(r"(%%|%(?:\(\w+\))?[sd]|\{\w*\}|<[^>]*>)")
# Names of the game, of keys, of cookies and of the other languages, and addresses.
NOT_ENGLISH = re.compile(r"Speed|Shift|Enter|Esc|\w+_\w+|\S*127\.0\.0\.1\S*")
WORDS = """() => {
  const texts = [document.title];
  const worded = ["aria-label", "aria-valuetext", "title", "alt", "placeholder", "hx-confirm", "content"];
  const selector = "body *:not(script, button[lang], #bests), meta[property$=title], meta[name=description]";
  for (const element of document.querySelectorAll(selector)) {
    for (const name of worded) texts.push(element.getAttribute(name));
    for (const node of element.childNodes) if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
  }
  return texts.filter(Boolean);
}"""


def made_up(english):
    """Half as long again, with each word longer than it was."""

    def longer(word):
        return (word[0] + word[0].lower() * 2)[: ceil(len(word[0]) * 1.5)].translate(LETTERS)

    if len(english) == 1:
        return english.translate(LETTERS)
    parts = KEPT.split(english)
    return "".join(part if index % 2 else re.sub("[A-Za-z]+", longer, part) for index, part in enumerate(parts))


@pytest.fixture
def translated(copy, keep):
    catalogue = polib.pofile(str(copy / "games/locale/django.pot"))
    catalogue.metadata["Plural-Forms"] = "nplurals=2; plural=(n != 1);"
    for entry in catalogue:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: made_up(entry.msgid), 1: made_up(entry.msgid_plural)}
        else:
            entry.msgstr = made_up(entry.msgid)
    (copy / f"games/locale/{CODE}/LC_MESSAGES").mkdir(parents=True)
    catalogue.save(str(copy / f"games/locale/{CODE}/LC_MESSAGES/django.po"))
    settings = copy / "speedsite/settings.py"
    english = '    ("en", "English"),\n'
    settings.write_text(settings.read_text().replace(english, f'{english}    ("{CODE}", "Ψευδο"),\n'))
    return keep(Site(program=str(copy / "run")))


@pytest.fixture
def check(picture):
    faults = []

    def check_(screen, name):
        page = screen.still().page
        expect(page.locator("html")).to_have_attribute("lang", CODE)
        texts = (NOT_ENGLISH.sub("", text).strip() for text in page.evaluate(WORDS))
        faults.extend((name, "English", text) for text in texts if re.search("[A-Za-z]{2}", text))
        faults.extend((name, *each) for each in page.evaluate(MISFITS, [100, False]))
        picture(screen, f"made-up {name}")

    yield check_
    assert not faults, "\n".join(map(str, faults))


def press(screen, english):
    screen.page.get_by_role("button", name=made_up(english), exact=True).filter(visible=True).first.click()


def test_no_english_is_left_and_nothing_is_cut_on_the_smallest_phone(visit, translated, check):
    site = translated
    screen = visit(f"/{CODE}/", site, SMALLEST_PHONE, reduced_motion="reduce").phase("waiting").installed()
    check(screen, "first page")
    assert f"/{CODE}/rules/" in screen.page.request.get(site.url + "/sitemap.xml").text()
    with screen.page.expect_response("**/language/"):
        press(screen, "Invite")
    check(screen, "ways")
    screen.page.keyboard.press("Escape")
    press(screen, "Menu")
    check(screen, "menu")
    screen.page.get_by_label(made_up("This language’s letters on the cards")).click()
    screen.page.keyboard.press("Escape")

    screen.page.goto(site.url + "/computer/")
    screen.lay_out(LAST_TWO, Mode.COMPUTER, level="gentle").ready().phase("playing")
    assert screen.card("KD").locator(".rank").first.get_attribute("href") == "#letterK"
    check(screen, "playing")
    play_out(screen)
    replay = screen.page.locator("[data-do=replay]")
    expect(replay).to_have_attribute("href", re.compile("/replay/"))
    check(screen.settled(), "result")
    replay = replay.get_attribute("href")

    tables = ["/local/", "/daily/", "/stranger/", "/#learn", f"{replay}play/", room_at(site, OPENING)]
    documents = [replay, "/rounds/", "/rules/", "/privacy/", "/join/", "/offline/", "/r/aaaaaaaaaaaaaaaa/", "/nothing/"]
    for number, path in enumerate(tables + documents):
        screen.page.goto(site.url + path)
        expect(screen.page.locator("[data-phase=loading]")).to_have_count(0)
        check(screen, f"{number} {path.replace('/', ' ')[:12]}")

    screen.page.goto(site.url + "/local/")
    press(screen, "Invite")
    press(screen, "Start a party")
    screen.page.wait_for_url("**/p/*/")
    party = screen.path
    guest = visit(party, site, SMALLEST_PHONE, locale=CODE)
    check(guest, "joining")
    press(guest, "Join")
    sockets = [Person(site).come_to(party, name) for name in ("Άννα", "Νίκος", "Ζωή")]
    expect(screen.page.get_by_text("Ζωή").first).to_be_visible()
    check(screen, "lobby")
    press(screen, "Start")
    check(guest.phase("waiting"), "match")
    check(screen, "stage")
    for socket in sockets:
        socket.close()

    screen.provokes("^htmx:")
    guest.provokes("^htmx:")
    site.stop()
    screen.page.goto(f"{site.url}/{CODE}/")
    check(screen.phase("finished"), "offline table")
    site.start()
