"""Challenge a friend."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from games.engine.table import Mode
from tests.positions import LAST_TWO


def win(screen):
    screen.phase("playing")
    for key in "sf":
        screen.page.keyboard.press(key)
    return screen.phase("finished").settled()


def link_in(place):
    field = place.get_by_label("Link", exact=True)
    expect(field).to_have_value(re.compile("/challenge/"))
    return urlsplit(field.input_value()).path


def challenge_from(screen):
    win(screen.lay_out(LAST_TWO, Mode.COMPUTER, level="gentle").ready())
    screen.button("Challenge a friend").click()
    return link_in(screen.page.locator("#challenge"))


def test_a_challenge_goes_there_and_back(visit):
    ann = visit()
    path = challenge_from(ann)
    sheet = ann.page.locator("#challenge")
    sheet.get_by_label("Your name").fill("Ann")
    with ann.page.expect_response(re.compile("/name/")):
        sheet.get_by_label("Your name").press("Enter")

    bob = visit().phase("waiting")
    own_game = bob.saved()
    bob.page.goto(bob.page.url.rstrip("/") + path)
    expect(bob.page.locator(".challenge")).to_contain_text(
        re.compile(r"Ann challenges you\.\s+Ann beat the computer in")
    )
    assert bob.phase("waiting").cards() == {"top": [], "bottom": [], "centre": []}
    bob.ready().phase("playing")
    assert bob.cards()["bottom"] == ["7H", "6C"]
    expect(bob.page.locator("[data-side=theirs] + b")).to_have_text("0")
    expect(bob.page.locator("[data-side=own] + b")).to_have_text("2")
    expect(win(bob).result).to_contain_text(re.compile(r"The round took [\s\S]*Ann beat .*(quicker|level)"))
    expect(bob.page.locator(".announcer")).to_contain_text(re.compile("quicker|level"))
    back = link_in(bob.result)
    bob.page.reload()
    assert link_in(bob.phase("finished").result) == back

    bob.button("Rematch").click()
    expect(bob.page.locator(".challenge")).to_contain_text("Try number 2")
    expect(win(bob).result).to_contain_text("That was a later try, number 2")
    assert (link_in(bob.result), bob.saved()) == (back, own_game)

    ann.page.goto(ann.page.url.rstrip("/") + back)
    expect(ann.page.locator(".challenge")).to_contain_text(re.compile("You beat the computer .* Your friend beat"))


def test_a_try_outlasts_a_reload_and_a_lost_network(visit):
    bob = visit(challenge_from(visit())).phase("waiting").provokes("htmx:(sendError|afterRequest)")
    bob.page.context.set_offline(True)
    bob.ready()
    expect(bob.status).to_contain_text("The site did not answer")
    bob.page.context.set_offline(False)
    bob.ready().phase("playing")
    bob.page.reload()
    bob.phase("paused").ready().phase("playing")
    bob.page.context.set_offline(True)
    expect(win(bob).result).to_contain_text("The comparison will come when the network is back.")
    bob.page.context.set_offline(False)
    expect(bob.result).to_contain_text(re.compile("That round had 1 pause.*quicker|level"))
    expect(bob.result).not_to_contain_text("later try")


def test_a_try_that_ended_with_no_network_is_sent_from_another_page(visit, site):
    bob = visit(challenge_from(visit()), service_workers="block").provokes("htmx:(sendError|afterRequest)")
    bob.phase("waiting").ready().phase("playing").page.route("**/*", lambda route: route.abort())
    expect(win(bob).result).to_contain_text("The comparison will come when the network is back.")
    later = bob.page.context.new_page()
    bob.page.close()
    later.goto(f"{site.url}/rounds/")
    expect(later.locator(".list > a")).to_have_count(1)


def test_a_network_that_fails_only_as_the_try_is_sent_is_named(visit):
    bob = (
        visit(challenge_from(visit()), service_workers="block")
        .phase("waiting")
        .provokes("htmx:(sendError|afterRequest)")
    )
    bob.ready().phase("playing").until("'htmx' in window && document.querySelector('.htmx-request') === null")
    bob.page.route("**/*", lambda route: route.abort())
    expect(win(bob).result).to_contain_text("The comparison will come when the network is back.")
    bob.page.unroute("**/*")
    expect(bob.result).to_contain_text(re.compile("quicker|level"))
