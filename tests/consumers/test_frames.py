"""What a network, or a hostile client, can do to a socket's frames."""

import json

import pytest
from websockets.frames import Frame, Opcode

from tests.clients import Person


def ping(id_, length=0):
    return json.dumps({"type": "ping", "id": id_}, ensure_ascii=False).ljust(length).encode()


def frame(data, opcode=Opcode.TEXT, fin=True, mask=True):
    return Frame(opcode, data, fin).serialize(mask=mask)


@pytest.fixture
def socket(site):
    return Person(site).sit("/local/")


def test_frames_of_every_size_and_alphabet_are_read(socket):
    for id_, length in (("a", 0), ("b", 125), ("c", 126), ("пик ♠", 0), ("\n" * 32, 0)):
        socket.ws.socket.sendall(frame(ping(id_, length)))
        assert socket.receive() == {"type": "pong", "id": id_}


def test_frames_are_read_however_the_network_cuts_them(socket):
    first, second = frame(ping("a")), frame(ping("b"))
    for cut in range(len(first + second)):
        socket.ws.socket.sendall(frame(ping("start")) + (first + second)[:cut])
        assert socket.receive()["id"] == "start"
        socket.ws.socket.sendall((first + second)[cut:])
        assert [socket.receive()["id"], socket.receive()["id"]] == ["a", "b"]


def test_a_message_in_fragments_is_put_together(socket):
    socket.ws.send(['{"type": "ping",', ' "id": "a"}'])
    assert socket.receive()["id"] == "a"


@pytest.mark.parametrize(
    ("data", "code"), [(frame(ping("a"), mask=False), 1002), (frame(b"\xff\xfe"), 1007)], ids=["unmasked", "not UTF-8"]
)
def test_a_broken_frame_closes_the_socket(socket, data, code):
    socket.ws.socket.sendall(data)
    assert socket.closed_with() == code


def test_thousands_of_commands_at_once_are_all_answered_in_order(socket):
    socket.ws.socket.sendall(b"".join(frame(ping(str(number))) for number in range(5000)))
    assert [socket.receive()["id"] for _ in range(5000)] == [str(number) for number in range(5000)]


@pytest.mark.parametrize("opcode", [Opcode.PING, Opcode.PONG, Opcode.CONT])
def test_a_flood_of_frames_that_are_no_commands_is_cut_off(socket, opcode):
    socket.ws.socket.sendall(frame(b"{", fin=False) + frame(b"", opcode, fin=opcode is not Opcode.CONT) * 5000)
    assert socket.closed_with() == 4429
