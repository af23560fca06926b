"""A table as it is stored: JSON, with the version of its format."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from . import record
from .table import PausedBy, Phase, Table
from .terms import DAILY

FORMAT = 2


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
    try:
        stored = _decode(state)
        if stored.format == FORMAT:
            return stored.table
        if stored.format == 1:
            return _from_format_1(stored.table)
    except (ValueError, TypeError, RecursionError):
        pass
    try:
        version = msgspec.json.decode(state, type=_Version).format
    except (ValueError, TypeError, RecursionError):
        return None
    if version > FORMAT:
        raise NewerFormat(f"stored in format {version}; this release reads up to {FORMAT}")
    return None


def _from_format_1(table: Table) -> Table:
    """It had no terms, and did not say why it was paused."""
    if table.phase is Phase.PAUSED:
        table = replace(table, pauses=1, paused_by=PausedBy(None, "restart"))
    return replace(table, terms=DAILY) if table.day else table


def with_sound_record(table: Table) -> Table:
    """A record that does not lead to the cards is begun again from them: only the round's history is lost."""
    with suppress(ValueError):
        if list(record.steps(table.record))[-1].position == table.position:
            return table
    return replace(table, record=record.begin(table.position))
