"""The short way through Daphne must read and write what the long way would."""

import json

import pytest
from websockets.frames import Frame, Opcode

from games.consumers.link import Link
from speedsite.server.game_protocol import GameProtocol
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


def test_the_round_trip_falls_at_once_and_rises_slowly(monkeypatch):
    protocol, measured = GameProtocol(), []
    protocol.link = Link()
    for sample in (0.3, 0.7, 0.1):
        protocol.pinged_at = 100
        monkeypatch.setattr("speedsite.server.game_protocol.time.monotonic", lambda sample=sample: 100 + sample)
        protocol.onPong(b"")
        measured.append(protocol.link.round_trip)
    monkeypatch.undo()
    assert measured == pytest.approx([0.3, 0.4, 0.1])


def test_a_ping_for_measuring_is_sent_once_and_does_not_shorten_the_patience(monkeypatch):
    protocol, done = GameProtocol(), []
    protocol.link, protocol.state, protocol.heard_at = Link(in_play=True), protocol.STATE_OPEN, 100
    protocol.send_ping, protocol.dropConnection = lambda: done.append("ping"), lambda abort: done.append("drop")
    with monkeypatch.context() as patch:
        patch.setattr("speedsite.server.game_protocol.time.monotonic", lambda: 100.1)
        protocol.measure()
        protocol.measure()
    assert protocol.check_silence(107.8) == pytest.approx(107.9)
    assert done == ["ping"]
    protocol.check_silence(108)
    assert done == ["ping", "drop"]
