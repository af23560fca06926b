"""A table as it is stored: JSON, with the version of its format."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from . import record
from .table import Table
from .terms import DAILY

FORMAT = 3
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class NewerFormat(Exception):
    """Written by a later release. It must be left as it is."""


class _Version(msgspec.Struct):
    format: int


class _Stored(msgspec.Struct, gc=False):
    format: int
    table: Table


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Stored).decode


def dump(table: Table) -> str:
    return _encode(_Stored(FORMAT, table)).decode()


def load(state: str | bytes) -> Table | None:
    """The table, or None if the text is damaged."""
    with suppress(*_DAMAGE):
        stored = _decode(state)
        if stored.format == FORMAT:
            return stored.table
    with suppress(*_DAMAGE):
        version = msgspec.json.decode(state, type=_Version).format
        if version > FORMAT:
            raise NewerFormat(f"stored in format {version}; this release reads up to {FORMAT}")
        if version in (1, 2):
            fields = msgspec.json.decode(state)["table"]
            if version == 1:
                _to_format_2(fields)
            _to_format_3(fields)
            return msgspec.convert(fields, Table)
    return None


def _to_format_2(table: dict[str, Any]) -> None:
    """Format 1 had no terms, and did not say why a round was paused."""
    if table.get("phase") == "paused":
        table.update(pauses=1, paused_by={"seat": None, "why": "restart"})
    if table.get("day"):
        table["terms"] = msgspec.to_builtins(DAILY)


def _to_format_3(table: dict[str, Any]) -> None:
    """Format 2 kept a stall and a forfeit's reason in fields of their own, and did not note that play had begun."""
    for sitter in table["sitters"]:
        sitter["player"] = sitter.pop("browser", "")
    if table.pop("stalled", False) and table.get("paused_by"):
        table["paused_by"]["why"] = "stalled"
    if table.get("verdict"):
        table["verdict"]["reason"] = table.pop("forfeit_reason", None)
    ended_by_cards = table.get("phase") == "finished" and not table.get("verdict")
    moved = "\n" in table["record"]
    table["revealed"] = table.get("phase") == "playing" or ended_by_cards or moved or bool(table.get("clock"))


def with_sound_record(table: Table) -> Table:
    """A record that does not lead to the cards is begun again from them: only the round's history is lost."""
    with suppress(ValueError):
        if list(record.steps(table.record))[-1].position == table.position:
            return table
    return replace(table, record=record.begin(table.position))
