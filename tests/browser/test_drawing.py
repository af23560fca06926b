"""How much of the table the browser works on when a little of it changes."""

import json

from tests.positions import OPENING

from .screen import against_socket


def test_a_move_does_not_restyle_every_card(visit, site):
    screen, _ = against_socket(visit, site, OPENING)
    browser = screen.still().page.context.browser
    browser.start_tracing(page=screen.page, categories=["disabled-by-default-blink.debug"])
    screen.tap("7H")
    screen.centre("7H KD")
    screen.still()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    stats = [event["args"]["selector_stats"] for event in events if "selector_stats" in event["args"]]
    matches = sum(row["match_count"] for each in stats for row in each["selector_timings"] if "rank" in row["selector"])
    assert 0 < matches < screen.page.locator(".card .rank").count()
