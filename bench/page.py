"""The page in Chromium, through a delaying proxy: `make bench-page`. docs/performance.md explains the figures."""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from tests.harness import browsers
from tests.harness.link import PoorLink
from tests.harness.releases import latest_release
from tests.harness.servers import Site, wait_for

from .report import spread, table

# A message posted from an animation frame is handled once that frame has been painted.
_WATCH = """
window.paints = [];
const seen = () => [...document.querySelectorAll("[data-pile] [data-card], #box")].map((c) => c.dataset.card).join();
addEventListener("pointerup", (event) => {
  const before = seen();
  requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    const moved = seen() !== before;
    port1.onmessage = () => moved && paints.push(performance.now() - event.timeStamp);
    port2.postMessage(0);
  });
}, true);"""

_BLANK = """<meta name="viewport" content="width=device-width">
<div id="box" style="position: absolute; width: 70px; height: 98px; background: green"></div>
<script>
let taps = 0;
addEventListener("pointerup", () => { box.dataset.card = ++taps; box.style.top = `${taps % 2 * 300}px`; });
</script>"""

_READY = """
new MutationObserver(() => {
  if (document.querySelector("[data-do=ready]:not([hidden])")) window.readyAt ??= performance.now();
}).observe(document, { subtree: true, attributes: true });"""

_NEXT = """() => {
  const rank = (card) => "A23456789TJQK".indexOf(card.dataset.card[0]);
  const tops = [...document.querySelectorAll("[data-pile] [data-card]")];
  const card = [...document.querySelectorAll(".slot [data-card]")]
    .find((card) => tops.some((top) => [1, 12].includes(Math.abs(rank(card) - rank(top)))));
  const table = document.querySelector(".table");
  const turn = table.dataset.phase === "playing" && card?.parentElement;
  const button = document.querySelector(".blocked [data-do=flip], .result:not([hidden]) [data-do=again]");
  const { x, y, width, height } = (turn || button || document.querySelector(".status")).getBoundingClientRect();
  return [x + width / 2, y + height / 2, table.dataset.phase];
}"""


def open_page(browser: Browser, url: str, slowdown: int = 1) -> Page:
    page = browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).new_page()
    page.add_init_script(_WATCH)
    page.goto(url)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    return page


def tap(page: Page, x: float, y: float) -> None:
    """A finger rests for a moment before it lifts."""
    session = page.context.new_cdp_session(page)
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    time.sleep(0.07)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    time.sleep(0.4)


def side_by_side(ours: Page, released: Page, blank: Page, taps: int) -> list[str]:
    """A tap on each in turn."""
    while min(page.evaluate("paints.length") for page in (ours, released)) < taps:
        for page in (ours, released):
            x, y, phase = page.evaluate(_NEXT)
            if phase == "waiting":
                page.keyboard.press("Enter")
            tap(page, x, y)
        tap(blank, 200, 600)
    paints = [page.evaluate("paints") for page in (ours, released, blank)]
    return [*(spread(each, 1, 0) for each in paints), f"{median(paints[0]) / median(paints[1]):.2f}"]


def seconds_to_play(browser: Browser, url: str) -> float:
    """On a first visit, from asking for the page until Ready can be pressed."""
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        page = context.new_page()
        page.add_init_script(_READY)
        page.goto(url, wait_until="commit")
        page.wait_for_selector("[data-do=ready]:not([hidden])")
        return float(page.evaluate("window.readyAt")) / 1000


def open_room(browser: Browser, site: Site) -> str:
    """The path of a room whose maker has left, opened as any release lets a person open one."""
    with browser.new_context(viewport={"width": 390, "height": 844}, service_workers="block") as context:
        page = context.new_page()
        page.goto(site.url)
        page.wait_for_selector("[data-phase=waiting]")
        page.get_by_role("button", name="Invite", exact=True).click()
        page.get_by_role("button", name="Play with a friend").click()
        page.wait_for_url("**/r/*/")
        return urlsplit(page.url).path


def first_visits(browser: Browser, sites: list[Site], visits: int) -> str:
    """This checkout and the last release take turns."""
    with ExitStack() as stack:
        links = [stack.enter_context(PoorLink(site.port, 0.15)) for site in sites]
        rows = []
        for name in ("The first page", "A friend's room"):
            times: list[list[float]] = [[], []]
            for _ in range(visits):
                for site, link, taken in zip(sites, links, times, strict=True):
                    path = "/" if name == "The first page" else open_room(browser, site)
                    taken.append(seconds_to_play(browser, link.url + path))
            rows.append([name, *(spread(each, 1, 2) for each in times), f"{median(times[0]) / median(times[1]):.2f}"])
    return table(["", "Until it can be played, s", "The last release, s", "Ratio to the last release"], rows)


def tap_to_paint(browser: Browser, sites: list[Site], taps: int) -> str:
    rows = []
    for round_trip, slowdown in ((0, 1), (0, 4), (300, 4)):
        with ExitStack() as stack:
            links = [stack.enter_context(PoorLink(site.port, round_trip / 1000)) for site in sites]
            ours, released = (open_page(browser, f"{link.url}/local/", slowdown) for link in links)
            blank = open_page(browser, f"data:text/html,{quote(_BLANK)}", slowdown)
            for page in (ours, released, blank):
                stack.callback(page.context.close)
            for page in (ours, released):
                page.wait_for_selector("[data-phase=waiting]")
            figures = side_by_side(ours, released, blank, taps)
        rows.append([f"CPU slowed {slowdown}×, {round_trip} ms round trip", *figures])
    titles = "Tap to paint, ms", "The last release, ms", "A blank page that moves one box, ms"
    return table(["", *titles, "Ratio to the last release"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=40)
    taps = parser.parse_args().taps
    with (
        sync_playwright() as playwright,
        TemporaryDirectory() as folder,
        Site() as site,
        Site(program=latest_release(Path(folder))) as released,
    ):
        browser = browsers.chromium(playwright)
        with PoorLink(site.port) as link:
            page = open_page(browser, link.url)
            wait_for(lambda: page.evaluate("navigator.serviceWorker.controller !== null"), "the service worker")
            print(f"A first visit receives {link.bytes_down / 1000:.0f} KB, with headers and all that is kept.\n")
            page.context.close()
        print(first_visits(browser, [site, released], max(1, taps // 2)))
        print(tap_to_paint(browser, [site, released], taps))


if __name__ == "__main__":
    main()
