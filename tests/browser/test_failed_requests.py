"""A request that fails leaves the page as it was, says what happened, and can be made again."""

from playwright.sync_api import expect

from tests.clients import Person, start


def storage_is_down(route):
    route.fulfill(status=503, headers={"Speed-Release": "any"}, body="<p data-message>Storage is down.</p>")


def notice(screen):
    return screen.page.locator(".failure")


def test_a_poll_goes_on_after_failing_and_its_notice_then_goes(visit, site):
    maker = Person(site)
    path = maker.open_room()
    there = maker.sit(path)
    Person(site).sit(path).close()
    there.until(lambda state: state.get("guest") == "freeable")
    screen = visit(path).phase("waiting")
    expect(screen.page.locator("#sockets [ws-connect]")).to_be_attached()
    screen.button("Ask for the seat").click()
    asked = screen.page.locator("#seat-asked")
    expect(asked).to_contain_text("You have asked")
    screen.page.route("**/ask/*", storage_is_down)
    expect(notice(screen)).to_contain_text("Storage is down.")
    expect(asked).to_contain_text("You have asked")
    screen.page.unroute("**/ask/*")
    expect(notice(screen)).to_have_count(0)


def test_a_replay_and_a_sheet_that_fail_to_open_can_be_asked_for_again(visit, site):
    maker = Person(site)
    path = maker.open_room()
    other = maker.sit(path)
    screen = visit(path).phase("waiting")
    expect(screen.page.locator("#sockets [ws-connect]")).to_be_attached()

    screen.page.route("**/handover/", storage_is_down, times=1)
    screen.in_menu("Continue on another device")
    sheet = screen.page.get_by_role("dialog")
    expect(sheet).to_contain_text("Storage is down.")
    sheet.get_by_role("button", name="Try again").click()
    expect(sheet.get_by_label("Link", exact=True)).to_be_visible()
    screen.page.keyboard.press("Escape")

    screen.ready()
    start(other)
    other.ask({"type": "resign", "round": other.state["round"]})
    screen.page.route("**/replay/**", storage_is_down, times=1)
    screen.settled().link("See the replay").click()
    expect(notice(screen)).to_contain_text("Storage is down.")
    expect(screen.link("See the replay")).to_be_visible()
    screen.button("Try again").click()
    screen.page.wait_for_url("**/replay/**")
