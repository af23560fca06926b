"""What is sent to a client that reads slowly, through Twisted's own buffer."""

import pytest
from twisted.internet.abstract import FileDescriptor
from twisted.internet.main import CONNECTION_DONE
from twisted.internet.testing import MemoryReactor

from speedsite.server.outflow import Outflow


class NarrowSocket(FileDescriptor):
    connected = True
    aborted = False
    received = b""
    room = 0  # what the kernel would still take

    def writeSomeData(self, data):
        taken = bytes(data[: self.room])
        self.room -= len(taken)
        self.received += taken
        return len(taken)

    def abortConnection(self):
        self.aborted = True

    def drain(self):
        """Returns Twisted's reason for closing, if it has one."""
        self.room = 10**9
        while self in self.reactor.getWriters():
            if reason := self.doWrite():
                return reason
        return None


@pytest.fixture
def socket():
    return NarrowSocket(MemoryReactor())


@pytest.fixture
def outflow(socket):
    opened = Outflow(socket)
    opened.send(b"handshake ")
    socket.drain()
    return opened


def test_nothing_overtakes_what_is_waiting_and_afterwards_messages_go_at_once(socket, outflow):
    socket.room = 2
    outflow.send(b"first ")
    socket.room = 100
    outflow.send(b"second ")
    socket.drain()
    outflow.send(b"third")
    assert socket.received == b"handshake first second third"


def test_a_socket_that_is_closed_with_data_waiting_sends_it_and_then_closes(socket, outflow):
    socket.room = 0
    outflow.send(b"farewell")
    socket.loseConnection()
    assert (socket.drain(), socket.received) == (CONNECTION_DONE, b"handshake farewell")


def test_only_a_client_that_falls_256_kib_behind_is_dropped(socket, outflow):
    for _ in range(3):
        socket.room = 0
        outflow.send(b"x" * 256 * 1024)
        socket.drain()
    assert not socket.aborted
    socket.room = 0
    outflow.send(b"x" * (256 * 1024 + 1))
    assert socket.aborted
