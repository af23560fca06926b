"""Joins a room from its link and plays one round: `python docs/bot.py LINK`. Needs `websockets`."""

import json
import sys
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlsplit
from urllib.request import urlopen

from websockets.sync.client import connect
from websockets.typing import Origin

RANKS = "A23456789TJQK"
THINKING_SECONDS = 0.6


def fits(card: str, top: str) -> bool:
    return (RANKS.index(card[0]) - RANKS.index(top[0])) % 13 in (1, 12)


def choose(state: dict[str, Any]) -> dict[str, Any] | None:
    me = state["players"][state["seat"]]
    if state["phase"] in ("waiting", "paused") and not me["ready"]:
        return {"type": "ready"}
    if state["phase"] != "playing":
        return None
    if state["blocked"]:
        return {"type": "flip", "round": state["round"], "flips": state["flips"]}
    for card in filter(None, me["hand"]):
        if any(fits(card, top) for top in state["centre"]):
            return {"type": "play", "round": state["round"], "card": card, "pile": None}
    return None


def play(link: str, thinking: float) -> str:
    with urlopen(link) as page:
        key = SimpleCookie("; ".join(page.headers.get_all("Set-Cookie")))["speed_key"].value
        url = urlsplit(page.url)
    origin = Origin(f"{url.scheme}://{url.netloc}")
    address = f"ws{origin.removeprefix('http')}/ws{url.path}"
    with connect(address, origin=origin, additional_headers={"Cookie": f"speed_key={key}"}) as socket:
        state, sent, waiting = json.loads(socket.recv()), 0, False
        if state["seat"] is None:
            return "Both seats are taken."
        while state["phase"] != "finished":
            command = None if waiting else choose(state)
            try:
                message = json.loads(socket.recv(thinking if command else None))
            except TimeoutError:
                sent, waiting = sent + 1, True
                socket.send(json.dumps({**(command or {}), "id": str(sent)}))
                continue
            if message["type"] == "state":
                state = message
            if str(sent) in (message.get("ack"), message.get("id")):
                waiting = False
    return "A draw." if state["winner"] is None else "I won." if state["winner"] == state["seat"] else "I lost."


if __name__ == "__main__":
    print(play(sys.argv[1], float(sys.argv[2]) if len(sys.argv) > 2 else THINKING_SECONDS))
