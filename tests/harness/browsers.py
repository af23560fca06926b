"""The machine's own browsers, driven by Playwright."""

from playwright.sync_api import Browser, Playwright

from .tools import need


def chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(
        executable_path=need("chromium"), args=["--disable-quic", "--allow-insecure-localhost"]
    )


def firefox(playwright: Playwright) -> Browser:
    return playwright.firefox.launch(channel="moz-firefox", executable_path=need("firefox"))
