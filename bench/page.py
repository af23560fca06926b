"""The page in Chromium, through a delaying proxy: `make bench-page`. docs/performance.md explains the figures."""

import argparse
import time
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from games.engine.commands import Level
from games.engine.computer import PACE_MS
from tests.harness import browsers
from tests.harness.link import PoorLink
from tests.harness.servers import Site, wait_for

from .report import spread, table

# A message posted from an animation frame is handled once that frame has been painted.
_WATCH = """
window.paints = [];
window.computer = [];
const tops = () => String([...document.querySelectorAll("[data-pile] [data-card]")].map((card) => card.dataset.card));
addEventListener("pointerup", (event) => {
  const before = tops();
  requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    const moved = tops() !== before;
    port1.onmessage = () => moved && paints.push(performance.now() - event.timeStamp);
    port2.postMessage(0);
  });
}, true);
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      const { last } = JSON.parse(data);
      if (last) computer.push(last.type === "play" ? (last.seat ? performance.now() : -1) : 0);
    });
  }
};"""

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


def open_page(browser: Browser, url: str) -> Page:
    page = browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True).new_page()
    page.add_init_script(_WATCH)
    page.goto(url)
    page.wait_for_selector("[data-phase=waiting]")
    return page


def act(page: Page, pause: float) -> None:
    x, y, phase = page.evaluate(_NEXT)
    if phase == "waiting":
        page.keyboard.press("Enter")
    page.touchscreen.tap(x, y)
    time.sleep(pause)


def input_to_paint(page: Page, slowdown: int, taps: int) -> list[float]:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    while len(paints := page.evaluate("paints")) < taps:
        act(page, 0.33)
    return sorted(paints)


def computer_wait(page: Page, samples: int) -> float:
    """The usual time between two plays in a row by Hard."""
    page.get_by_role("button", name="Hard").click()
    while True:
        times = [at for at in page.evaluate("computer") if at >= 0]
        gaps = [times[n] - times[n - 1] for n in range(1, len(times)) if times[n] and times[n - 1]]
        if len(gaps := [gap for gap in gaps if gap < min(gaps) + PACE_MS[Level.HARD] / 2]) >= samples:
            return float(median(gaps))
        act(page, 0.9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=60)
    taps, rows, waits = parser.parse_args().taps, [], []
    with sync_playwright() as playwright, Site() as site:
        browser = browsers.chromium(playwright)
        with PoorLink(site.port) as link:
            page = open_page(browser, link.url)
            wait_for(lambda: page.evaluate("navigator.serviceWorker.controller !== null"), "the service worker")
            print(f"A first visit receives {link.bytes_down / 1000:.0f} KB, headers and offline page included.\n")
            page.context.close()
        for round_trip in (0, 300):
            with PoorLink(site.port, round_trip / 1000) as link:
                for slowdown in (1, 4):
                    page = open_page(browser, f"{link.url}/local/")
                    paints = input_to_paint(page, slowdown, taps)
                    figures = spread(paints, 1, 0), f"{paints[int(len(paints) * 0.95)]:.0f}"
                    rows.append([str(round_trip), f"{slowdown}×", *figures])
                    page.context.close()
                page = open_page(browser, link.url)
                waits.append([str(round_trip), f"{computer_wait(page, max(1, taps // 6)):.0f}"])
                page.context.close()
    print(table(["Round trip, ms", "CPU slowed", "Tap to paint: median (range), ms", "95th percentile"], rows))
    print(table(["Round trip, ms", "Hard's wait after its own play, ms"], waits))


if __name__ == "__main__":
    main()
