"""Workers on one listening socket, each replaced if it dies."""

import faulthandler
import logging
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

logger = logging.getLogger(__name__)

SHOW_STACKS = signal.SIGUSR1  # A worker logs every thread's stack, and ends.


def supervise(listener: socket.socket, workers: int, stop_seconds: float) -> bool:
    """Keep that many running until SIGTERM or SIGINT, then stop them. Returns whether all stopped in time."""
    stopping = False

    def begin_to_stop(*_: object) -> None:
        # A handler interrupts this same thread, so it must take no lock. `threading.Event.set` takes the
        # one that `wait` holds for a moment, and a signal in that moment would hang the process for good.
        nonlocal stopping
        if not stopping:
            stopping = True
            faulthandler.dump_traceback_later(stop_seconds + 2, exit=True)

    def start() -> subprocess.Popen[bytes]:
        # With this process's own paths. Without -P, whatever code lies in the current folder would come first.
        command = [sys.executable, "-P", "-m", "speedsite.server.worker", str(listener.fileno())]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.Popen(command, env=env, pass_fds=[listener.fileno()], stdin=subprocess.PIPE)

    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, begin_to_stop)
    running = [start() for _ in range(workers)]
    while not stopping:
        select.select([], [], [], 0.1)  # `time.sleep` fails under libfaketime, with which a wrong date is tested.
        for index, worker in enumerate(running):
            if worker.poll() is not None and not stopping:
                logger.warning("Worker %d ended with status %d; starting another", worker.pid, worker.returncode)
                worker.communicate()
                running[index] = start()
    return _stop(running, stop_seconds)


def _stop(workers: list[subprocess.Popen[bytes]], seconds: float) -> bool:
    for worker in workers:
        worker.terminate()
    late = _still_running(workers, seconds)
    for worker in late:
        logger.error("Worker %d has not stopped in %d seconds. Its threads are here:", worker.pid, seconds)
        worker.send_signal(SHOW_STACKS)
    for worker in _still_running(late, 1):
        worker.kill()
        worker.wait()
    return not late


def _still_running(workers: list[subprocess.Popen[bytes]], seconds: float) -> list[subprocess.Popen[bytes]]:
    deadline = time.monotonic() + seconds
    for worker in workers:
        with suppress(subprocess.TimeoutExpired):
            worker.wait(max(0, deadline - time.monotonic()))
    return [worker for worker in workers if worker.returncode is None]
