"""The JSON that crosses a socket."""

import re
from enum import IntEnum
from itertools import accumulate
from typing import Annotated, Literal

import msgspec

from ..engine.commands import PlayerCommand, Refusal
from ..engine.view import View


class Close(IntEnum):
    NO_KEY = 4401
    NO_TABLE = 4404
    SUPERSEDED = 4409
    TOO_MUCH = 4429
    RECONNECT = 4503


class Ping(msgspec.Struct, tag="ping"):
    pass


class React(msgspec.Struct, tag="react"):
    reaction: Literal["hello", "nice", "wow", "oops", "close", "thanks"]


NUDGE = '{"type":"nudge"}'


class _Envelope(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(max_length=32)]


_DEEPEST = 64  # no command nests at all; this leaves room for fields that are ignored
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')

_read_envelope = msgspec.json.Decoder(_Envelope).decode
_read_command = msgspec.json.Decoder(PlayerCommand | Ping | React).decode
_encode = msgspec.json.Encoder(enc_hook=lambda safe: str.__str__(safe)).encode  # Templates give a subclass of str.


def parse(text: str | None) -> tuple[str | None, PlayerCommand | Ping | React | None]:
    """The id and the command, as far as each can be read. `text` is None for a binary frame."""
    id_ = None
    try:
        id_ = _read_envelope(text or "").id
        if text is None or _too_deep(text):
            return id_, None
        return id_, _read_command(text)
    except (ValueError, RecursionError):
        return id_, None


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= _DEEPEST:
        return False
    brackets = re.findall(r"[][{}]", _STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > _DEEPEST


def encoded(message: object) -> str:
    return _encode(message).decode()


def state(view: View, seq: int, ack: str | None, replay: str | None) -> str:
    head = {"type": "state", "seq": seq, "ack": ack}
    if replay:
        head["replay"] = replay
    return (_encode(head)[:-1] + b"," + _encode(view)[1:]).decode()


def rejected(id_: str | None, reason: Refusal) -> str:
    return encoded({"type": "rejected", "id": id_, "reason": reason})


def pong(id_: str | None) -> str:
    return encoded({"type": "pong", "id": id_})


def reaction(seat: int, command: React) -> str:
    return encoded({"type": "reaction", "seat": seat, "reaction": command.reaction})


def delay(seat: int, ms: int) -> str:
    return encoded({"type": "delay", "seat": seat, "ms": ms})
