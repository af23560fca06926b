import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.consumers.messages import parse, rejected
from tests.clients import Person

BAD = [
    ("", None),
    ("not json", None),
    ("[]", None),
    ("null", None),
    (b'{"type": "ready", "id": "a"}', None),
    ('{"type": "ready"}', None),
    ('{"type": "ready", "id": 7}', None),
    ('{"type": "ready", "id": "\\ud800"}', None),
    (json.dumps({"type": "ready", "id": "x" * 33}), None),
    ("[" * 4000, None),
    ('{"id": "a"}', "a"),
    ('{"type": "cheat", "id": "<b>\\n"}', "<b>\n"),
    ('{"type": ["ready"], "id": "a"}', "a"),
    ('{"type": "Join", "id": "a", "connection": "x", "browser": "y"}', "a"),
    ('{"type": "ready", "id": "a", "seat": 2}', "a"),
    ('{"type": "level", "id": "a", "level": "impossible"}', "a"),
    ('{"type": "play", "id": "a", "round": 1, "card": "??", "pile": 0}', "a"),
    ('{"type": "play", "id": "a", "round": 1, "card": "7H", "pile": true}', "a"),
    ('{"type": "play", "id": "a", "round": "1", "card": "7H", "pile": 0}', "a"),
    ('{"type": "play", "id": "a", "card": "7H", "pile": 0}', "a"),
    ('{"type": "flip", "id": "a", "round": 1e999, "flips": 0}', "a"),
    ('{"type": "flip", "id": "a", "round": 1, "flips": ' + "9" * 3000 + "}", "a"),
]


def test_a_bad_message_is_named_changes_nothing_and_leaves_the_socket_open(site):
    socket = Person(site).sit("/local/")
    seq = socket.state["seq"]
    for text, id_ in BAD:
        socket.ws.send(text)
        assert socket.receive() == {"type": "rejected", "id": id_, "reason": "bad_message"}, text
    assert socket.ask({"type": "pause", "unknown": {"field": 1}})["seq"] == seq


def test_deep_nesting_is_a_bad_message_even_in_a_field_that_is_not_read():
    assert parse('{"type": "ready", "id": "a", "x": ' + "[" * 100 + "]" * 100 + "}") == ("a", None)


def test_a_message_of_four_kibibytes_is_read(site):
    socket = Person(site).sit("/local/")
    socket.ws.send('{"type": "ping", "id": "a"}'.ljust(4096))
    assert socket.receive()["type"] == "pong"


@pytest.mark.parametrize("message", [" " * 4097, [" " * 3000] * 2], ids=["whole", "in fragments"])
def test_a_longer_one_closes_the_socket(site, message):
    socket = Person(site).sit("/local/")
    for index, part in enumerate([message] if isinstance(message, str) else message):
        with socket.ws.send_context():
            send = socket.ws.protocol.send_continuation if index else socket.ws.protocol.send_text
            send(part.encode(), fin=False)
    assert socket.closed_with() == 1009


def test_the_size_is_judged_from_the_header_alone(site):
    socket = Person(site).sit("/local/")
    socket.ws.socket.sendall(b"\x81\xff" + (1 << 30).to_bytes(8) + b"mask")
    assert socket.closed_with() == 1009


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["7H", "hard"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=5,
)
types = st.sampled_from(["ready", "play", "flip", "pause", "new_deal", "keep_deal", "level", "ping"])
fields = dict.fromkeys(["seat", "round", "card", "pile", "flips", "level"], values)


@given(st.text() | st.fixed_dictionaries({"type": types, "id": values}, optional=fields).map(json.dumps))
def test_any_text_is_a_command_or_can_be_refused(text):
    id_, command = parse(text)
    assert command is None or id_ == json.loads(text)["id"]
    assert json.loads(rejected(id_, "bad_message"))["id"] == id_


@pytest.mark.parametrize("ignored", ["[" * 65, '\\"' + "{" * 100, [[]] * 100], ids=["text", "escapes", "side by side"])
def test_many_brackets_that_do_not_nest_are_read(ignored):
    assert parse(json.dumps({"type": "pause", "id": "a", "x": ignored}))[1] is not None
