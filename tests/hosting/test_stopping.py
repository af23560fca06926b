"""A stop ends, and in good order. `make stops` tries it at random moments."""

import signal
import subprocess
import sys

from tests.clients import Game, make_moves, sql
from tests.harness.servers import Redis, Site, ended, wait_for

from .hasty import HASTY

# Sends the signal before the nth line that the supervisor runs, in whatever module that line is.
SIGNAL_AT_EACH_LINE = """
import faulthandler, itertools, signal, sys
from speedsite.server.supervisor import supervise

for moment in range(25):
    lines = itertools.count()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def trace(frame, event, _):
        if event == "line" and callable(signal.getsignal(signal.SIGINT)) and next(lines) == moment:
            signal.raise_signal(signal.SIGTERM)
        return trace

    faulthandler.dump_traceback_later(20, exit=True)
    sys.settrace(trace)
    assert supervise(None, 0, 1)
    sys.settrace(None)
"""


def test_a_signal_at_any_line_of_the_supervisor_stops_it():
    done = subprocess.run([sys.executable, "-c", SIGNAL_AT_EACH_LINE], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


def test_a_worker_that_cannot_stop_shows_its_threads_and_is_ended(tmp_path):
    handler = "lambda *_: os.write(2, b'stuck') and time.sleep(600)"
    stuck = f"import os, signal, time\nsignal.signal(signal.SIGWINCH, {handler})\n"
    (tmp_path / "stuck_settings.py").write_text(f"from {HASTY['DJANGO_SETTINGS_MODULE']} import *\n{stuck}")
    with Site(DJANGO_SETTINGS_MODULE="stuck_settings", PYTHONPATH=f"{tmp_path}:{HASTY['PYTHONPATH']}") as site:
        [worker] = site.children()
        worker.send_signal(signal.SIGWINCH)
        wait_for(lambda: "stuck" in site.log, "the worker to be stuck")
        site.stop()
        assert (site.process.returncode, ended(worker)) == (1, True), site.log
        assert "has not stopped in 2 seconds" in site.log
        assert 'stuck_settings.py", line 3 in <lambda>' in site.log


def test_workers_are_replaced_stop_together_run_the_supervisors_code_and_never_outlive_it(keep):
    site = keep(Site("--workers", "2", REDIS_URL=keep(Redis()).url))
    wait_for(lambda: sql(site, "SELECT count(*) FROM games_worker") == [(2,)], "both workers")
    first = site.children()
    first[0].kill()
    wait_for(lambda: set(site.children()) - set(first), "a new worker")
    game = Game((site, site))
    make_moves(game.sockets, 5)
    workers = site.children()
    site.signal(signal.SIGTERM)  # to every process, as a terminal or a platform does
    site.stop()
    assert (site.process.returncode, all(map(ended, workers))) == (0, True)
    assert '"phase":"paused"' in sql(site, "SELECT state FROM games_storedtable")[0][0]
    site.arguments = ()
    (site.folder / "uvloop.py").write_text("raise RuntimeError('The current folder is no place to look for code.')")
    site.start()
    [worker] = site.children()
    site.process.kill()
    assert wait_for(lambda: ended(worker), "the worker to follow")
