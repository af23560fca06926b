"""Workers on one listening socket, each replaced if it dies."""

import logging
import signal
import socket
import subprocess
import sys
import threading
import time

logger = logging.getLogger(__name__)

_STOP_SECONDS = 10


def supervise(listener: socket.socket, workers: int) -> None:
    """Keep that many running until SIGTERM or SIGINT, then stop them."""
    stopping = threading.Event()
    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, lambda *_: stopping.set())

    def start() -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "speedsite.server.worker", str(listener.fileno())]
        return subprocess.Popen(command, pass_fds=[listener.fileno()], stdin=subprocess.PIPE)

    running = [start() for _ in range(workers)]
    while not stopping.wait(0.2):
        for index, worker in enumerate(running):
            if worker.poll() is not None:
                logger.warning("Worker %d ended with status %d; starting another", worker.pid, worker.returncode)
                worker.communicate()
                running[index] = start()
    for worker in running:
        worker.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for worker in running:
        try:
            worker.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()
