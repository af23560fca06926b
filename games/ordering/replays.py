"""Keeping a finished round."""

from collections.abc import Iterable
from hashlib import sha256

from ..codes import as_code
from ..engine import slow_links
from ..engine.stored import FORMAT
from ..engine.table import Mode, Table
from ..models import Replay


def replay_id(code: str, table: Table) -> str:
    """Known to the table once its round is over, and useless for finding the room."""
    return as_code(sha256(f"{code} {table.round} {table.record}".encode()).digest())


def replay_of(code: str, table: Table) -> Replay:
    easiest = (table.easiest or table.opponent) if table.mode is Mode.COMPUTER else None
    return Replay(
        id=replay_id(code, table),
        format=FORMAT,
        record=table.record,
        mode=table.mode.value,
        level=easiest.name if easiest else "",
        pace_ms=easiest.pace_ms if easiest else None,
        day=table.day,
        room=code if table.mode is Mode.ONLINE else "",
        ended=table.outcome.ended,
        winner=table.outcome.winner,
        time_ms=table.clock,
        pauses=table.pauses,
        between_friends=table.mode is Mode.ONLINE and not table.terms.fixed,
        notes={"lags": slow_links.lags(table), "stalls": slow_links.stalls(table), "forfeit": table.forfeit_reason},
        coached=0,
        first_player=table.sitters[0].browser,
        second_player=table.sitters[1].browser,
    )


def keep(replays: Iterable[Replay]) -> None:
    """A round that is kept already stays as it is."""
    Replay.objects.bulk_create(replays, ignore_conflicts=True)
