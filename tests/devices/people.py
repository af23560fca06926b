"""Linking, as a person does it."""

import re


def link_from(person):
    return re.search(r'value="http://[^/]+(/link/\w+/)"', person.post("/link/").text)[1]


def link(joiner, maker):
    assert joiner.post(link_from(maker)).headers["Location"] == "/rounds/"


def unlink_buttons(person):
    """The address behind each Unlink, this device's first."""
    return re.findall(r'formaction="(/devices/\w+/unlink/)"', person.get("/devices/").text)


def rounds_listed(person):
    """The replays in the history, once for each time that they are listed. Bests link to replays too."""
    history = person.get("/rounds/").text.partition("Recent rounds")[2]
    return re.findall(r'href="(/replay/\w+/)"', history)
