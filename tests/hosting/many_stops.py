"""Stops a busy server at random moments, and reports each stop that was slow or untidy.

python -m tests.hosting.many_stops [STOPS] [SEED]
"""

import os
import random
import signal
import sys
import threading
import time
from contextlib import suppress

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from websockets.exceptions import WebSocketException  # noqa: E402 (needs the apps to be loaded)

from tests.clients import Game, make_moves  # noqa: E402
from tests.harness.servers import Site  # noqa: E402


def keep_busy(site, stopped):
    while not stopped.is_set():
        with suppress(OSError, WebSocketException, KeyError):
            make_moves(Game((site, site)).sockets)
        stopped.wait(0.01)


def stop_once(site, chance):
    """Returns how many seconds the stop took."""
    stopped = threading.Event()
    players = [threading.Thread(target=keep_busy, args=(site, stopped)) for _ in range(3)]
    for player in players:
        player.start()
    time.sleep(chance.uniform(0, 0.6))
    began = time.monotonic()
    if chance.random() < 0.5:
        site.signal(signal.SIGTERM)  # to every process, as a terminal or a platform does
    try:
        site.stop()
        return time.monotonic() - began
    finally:
        stopped.set()
        for player in players:
            player.join()


def main(stops=2000, seed=0):
    chance, slowest, untidy = random.Random(seed), 0, 0
    with Site() as site:
        for number in range(1, stops + 1):
            seconds = stop_once(site, chance)
            slowest = max(slowest, seconds)
            if site.process.returncode or "Traceback" in site.log:
                untidy += 1
                print(f"Stop {number} took {seconds:.1f} s, with status {site.process.returncode}:\n{site.log}")
            if number % 10 == 0 or number == stops:
                print(f"{number} stops, {untidy} untidy; the slowest took {slowest:.1f} s.", flush=True)
            (site.folder / "log").write_text("")
            site.start()
    return untidy > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
