"""The JSON that crosses a socket."""

from enum import IntEnum
from typing import Annotated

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
    nudges: bool = False  # asks for NUDGE, which a client that has not asked might not expect


NUDGE = '{"type":"nudge"}'


class _Envelope(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(max_length=32)]


_MOST_BRACKETS = 64  # no command nests at all; this leaves room for fields that are ignored

_read_envelope = msgspec.json.Decoder(_Envelope).decode
_read_command = msgspec.json.Decoder(PlayerCommand | Ping).decode
_encode = msgspec.json.Encoder().encode


def parse(text: str | None) -> tuple[str | None, PlayerCommand | Ping | None]:
    """The id and the command, as far as each can be read. `text` is None for a binary frame."""
    id_ = None
    try:
        id_ = _read_envelope(text or "").id
        if text is None or text.count("[") + text.count("{") > _MOST_BRACKETS:
            return id_, None
        return id_, _read_command(text)
    except (ValueError, RecursionError):
        return id_, None


def state(view: View, seq: int, ack: str | None, replay: str | None) -> str:
    head = {"type": "state", "seq": seq, "ack": ack}
    if replay:
        head["replay"] = replay
    return (_encode(head)[:-1] + b"," + _encode(view)[1:]).decode()


def rejected(id_: str | None, reason: Refusal) -> str:
    return _encode({"type": "rejected", "id": id_, "reason": reason}).decode()


def pong(id_: str | None) -> str:
    return _encode({"type": "pong", "id": id_}).decode()
