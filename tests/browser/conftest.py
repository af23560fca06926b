import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness import browsers

from .screen import PHONE, Screen

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def chromium(playwright):
    return browsers.chromium(playwright)


@pytest.fixture(scope="package")
def firefox(playwright):
    return browsers.firefox(playwright)


@pytest.fixture
def visit(request, site):
    """Opens a path in a new browser profile. An error on any of its pages fails the test."""
    browser, screens = request.getfixturevalue(getattr(request, "param", "chromium")), []

    def open_(path="/", at=site, size=PHONE, script="", **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        if script:
            context.add_init_script(script)
        screens.append(Screen(context.new_page()))
        screens[-1].page.goto(at.url + path)
        return screens[-1]

    yield open_
    for screen in screens:
        screen.page.context.close()
    assert [error for screen in screens for error in screen.errors] == []


@pytest.fixture
def picture():
    """Keeps a screenshot, if `SCREENSHOTS` names a folder."""
    folder = os.environ.get("SCREENSHOTS")
    return lambda screen, name: folder and screen.page.screenshot(path=f"{folder}/{name}.png")
