from playwright.sync_api import Browser, Playwright

from .tools import need


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=need("chromium"), args=["--disable-quic"])
