"""The machine's own browsers, driven by Playwright."""

from playwright.sync_api import Browser, Playwright

from .tools import need


def chromium(playwright: Playwright) -> Browser:
    # An emulated GPU, and a process for the address bar of every profile, would take a third of the tests' time.
    spare = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,Translate"]
    return playwright.chromium.launch(
        executable_path=need("chromium"), args=["--disable-quic", "--ignore-certificate-errors", *spare]
    )


def firefox(playwright: Playwright) -> Browser:
    return playwright.firefox.launch(channel="moz-firefox", executable_path=need("firefox"))
