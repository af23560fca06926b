"""The database's side of the Redis ordering."""

from pathlib import Path
from typing import Any

import msgspec
from django.db import connection, transaction

from ..codes import digest, new_code
from ..engine import stored
from ..models import Fact, StoredTable, clock
from . import replays
from .base import Gone, due_time

EPOCH_SHIFT = 32

# One statement for the batch. It replaces only a lower `seq`, and never brings back a deleted table.
_COLUMNS = {"code": "text", "seq": "bigint", "state": "text", "played": "boolean", "due_at": "bigint"}
_ROWS = {
    "postgresql": "json_to_recordset(%s::json) AS new ({})".format(
        ", ".join(f"{name} {kind}" for name, kind in _COLUMNS.items())
    ),
    "sqlite": "(SELECT {} FROM json_each(%s)) AS new".format(
        ", ".join(f"json_extract(value, '$.{name}') AS {name}" for name in _COLUMNS)
    ),
}
_UPDATE = """
    UPDATE games_storedtable
    SET seq = new.seq, state = new.state, played = new.played, due_at = new.due_at, last_active = %s
    FROM {} WHERE games_storedtable.code = new.code AND games_storedtable.seq < new.seq
"""


def write(claimed: list[Any]) -> str:
    """Store what CLAIM_DIRTY returned, and answer with the pairs that MARK_CLEAN takes."""
    rows, rounds, done = [], [], []
    for raw_code, flat in claimed:
        code, fields = raw_code.decode(), dict(zip(flat[::2], flat[1::2], strict=True))
        seq, state = int(fields[b"seq"]), fields.get(b"state", b"")
        try:
            table = stored.load(state)
            ended = {name.decode(): stored.load(each) for name, each in fields.items() if name.startswith(b"round:")}
        except stored.NewerFormat:
            continue  # It stays dirty, for a worker that can read it.
        # A damaged table must neither replace its last good checkpoint nor hold up the others.
        if table:
            rows.append(
                {"code": code, "seq": seq, "state": state.decode(), "played": table.played, "due_at": due_time(table)}
            )
        rounds += [(code, each) for each in ended.values() if each]
        done += [f"{code} {mark}" for mark in (seq, *ended)]
    codes = {row["code"] for row in rows}
    with transaction.atomic(), connection.cursor() as cursor:
        existing = set(StoredTable.objects.lock(codes.union(code for code, _ in rounds)))
        replays.keep_rounds([(code, table) for code, table in rounds if code in existing])
        done += [f"{code} deleted" for code in codes - existing]
        now = connection.ops.adapt_datetimefield_value(clock.now())
        cursor.execute(_UPDATE.format(_ROWS[connection.vendor]), [now, msgspec.json.encode(rows).decode()])
    return " ".join(done)


@transaction.atomic
def begin_epoch(code: str, seen: int) -> tuple[int, str, int]:
    """The checkpoint's `seq` and state, and a `seq` above any that this table has had."""
    row = StoredTable.objects.select_for_update().filter(code=code).values_list("seq", "state", "epoch").first()
    if row is None:
        raise Gone
    seq, state, epoch = row
    epoch = max(epoch, max(seq, seen) >> EPOCH_SHIFT) + 1
    StoredTable.objects.filter(code=code).update(epoch=epoch)
    return seq, state, epoch << EPOCH_SHIFT


def site() -> tuple[str, str]:
    """The id that this database was given, which a copy of it shares, and a name for where it lies."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT system_identifier || current_database() FROM pg_control_system()")
            [place] = cursor.fetchone()
    else:
        place = str(Path(connection.settings_dict["NAME"]).resolve())
    return Fact.objects.get_or_create(name="site", defaults={"value": new_code()})[0].value, digest(place)
