"""Full collections are rare, so what a socket leaves behind must be freed without one."""

import signal

from tests.clients import Game, Person, make_moves
from tests.harness.servers import Site, wait_for

SETTINGS = """
import gc, os, signal
from speedsite.settings import *

def count(*_):
    kinds = ("GameProtocol", "BoundedChannel", "TableConsumer", "StrangerConsumer", "FriendsConsumer", "PartyConsumer")
    left = [type(each).__name__ for each in gc.get_objects() if type(each).__name__ in kinds]
    os.write(2, f"left behind: {left}\\n".encode())

gc.disable()
signal.signal(signal.SIGWINCH, count)
"""


def test_closed_sockets_are_freed_with_the_collector_off(keep, tmp_path):
    (tmp_path / "counting_settings.py").write_text(SETTINGS)
    site = keep(Site(DJANGO_SETTINGS_MODULE="counting_settings", PYTHONPATH=str(tmp_path)))
    game, person = Game((site, site)), Person(site)
    make_moves(game.sockets, 5)
    paths = "/stranger/", "/friends/?language=en", person.post("/parties/").headers["Location"]
    waiting = [person.connect(path) for path in paths]
    for socket in waiting:
        socket.ws.recv(20)
    [worker] = site.children()
    worker.send_signal(signal.SIGWINCH)
    wait_for(lambda: site.log.count("GameProtocol") == 5, "the open sockets to be counted")
    for socket in (*game, *waiting):
        socket.close()
    wait_for(lambda: worker.send_signal(signal.SIGWINCH) or "left behind: []" in site.log, "all to be freed")
