"""The database's side of the Redis ordering."""

from contextlib import suppress
from typing import Any

import msgspec
from django.db import connection, transaction
from django.utils import timezone

from ..engine import stored
from ..engine.table import Table
from ..models import StoredTable
from . import replays
from .base import Gone

_EPOCH_SHIFT = 32

# One statement for the batch. It replaces only a lower `seq`, and never brings back a deleted table.
_ROWS = {
    "postgresql": "json_to_recordset(%s::json) AS new (code text, seq bigint, state text, played boolean)",
    "sqlite": "(SELECT {} FROM json_each(%s)) AS new".format(
        ", ".join(f"json_extract(value, '$.{name}') AS {name}" for name in ("code", "seq", "state", "played"))
    ),
}
_UPDATE = """
    UPDATE games_storedtable SET seq = new.seq, state = new.state, played = new.played, last_active = %s
    FROM {} WHERE games_storedtable.code = new.code AND games_storedtable.seq < new.seq
"""


def write(claimed: list[Any]) -> str:
    """Store what CLAIM_DIRTY returned, and answer with the pairs that MARK_CLEAN takes."""
    rows, rounds, done = [], [], []
    for raw_code, flat in claimed:
        code, fields = raw_code.decode(), dict(zip(flat[::2], flat[1::2], strict=True))
        seq, state = int(fields[b"seq"]), fields.get(b"state", b"")
        if table := _readable(state):
            rows.append({"code": code, "seq": seq, "state": state.decode(), "played": table.played})
        done.append(f"{code} {seq}")
        for name, value in fields.items():
            if name.startswith(b"round:"):
                done.append(f"{code} {name.decode()}")
                if finished := _readable(value):
                    rounds.append(replays.row(code, finished))
    if rounds:
        replays.keep(rounds)
    with connection.cursor() as cursor:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute(_UPDATE.format(_ROWS[connection.vendor]), [now, msgspec.json.encode(rows).decode()])
        all_found = cursor.rowcount == len(rows)
    if not all_found:
        codes = {row["code"] for row in rows}
        codes -= set(StoredTable.objects.filter(code__in=codes).values_list("code", flat=True))
        done += [f"{code} deleted" for code in codes]
    return " ".join(done)


@transaction.atomic
def begin_epoch(code: str) -> tuple[int, str, int]:
    """The checkpoint's `seq` and state, and a `seq` above any that this table has had."""
    row = StoredTable.objects.select_for_update().filter(code=code).first()
    if row is None:
        raise Gone
    row.epoch = max(row.epoch, row.seq >> _EPOCH_SHIFT) + 1
    row.save(update_fields=["epoch"])
    return row.seq, row.state, row.epoch << _EPOCH_SHIFT


def _readable(state: bytes) -> Table | None:
    # A damaged table must neither replace its last good checkpoint nor hold up the others.
    with suppress(stored.NewerFormat):
        return stored.load(state)
    return None
