"""A solo game as a browser keeps it. Nothing in one is believed until its record has been through the rules."""

from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from . import record, rules
from .commands import Level, OwnPace
from .table import Mode, Opponent, PausedBy, Phase, Sitter, Table

MOST_MOVES = 1000

_Count: TypeAlias = Annotated[int, Meta(ge=0, lt=10**9)]


class Save(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    mode: Mode
    record: str
    round: Annotated[int, Meta(ge=1, lt=10**9)] = 1
    level: Level = Level.EASY
    pace_ms: OwnPace | None = None
    easiest: Opponent | None = None
    begun: bool = False
    clock: _Count = 0
    beat: _Count = 0
    pauses: _Count = 0
    played: bool = False


def save_of(table: Table) -> Save:
    return Save(
        *(1, table.mode, table.record, table.round, table.level, table.pace_ms, table.easiest),
        *(table.phase is not Phase.WAITING, table.clock, table.beat, table.pauses, table.played),
    )


def table_of(save: Save, browser: str) -> Table:
    """Paused, if it is under way. Raises a ValueError that names the fault."""
    if save.record.count("\n") > MOST_MOVES:
        raise ValueError(f"it has more than {MOST_MOVES} moves")
    steps = list(record.steps(save.record))
    position, begun = steps[-1].position, save.begun or len(steps) > 1
    flipped = [before.position for before, after in pairwise(steps) if after.card is None]
    phase = Phase.WAITING if not begun else Phase.FINISHED if position.over else Phase.PAUSED
    return Table(
        save.mode,
        position,
        save.record,
        (Sitter(browser=browser), Sitter()),
        save.level,
        round=save.round,
        phase=phase,
        flips=len(flipped),
        recycled=tuple(sorted({card for each in flipped if not all(each.reserves) for card in rules.buried(each)})),
        clock=steps[-1].at if phase is Phase.FINISHED else max(save.clock, steps[-1].at),
        played=save.played or len(steps) > 1,
        pace_ms=save.pace_ms,
        beat=save.beat,
        easiest=save.easiest,
        pauses=max(save.pauses, int(phase is Phase.PAUSED)),
        paused_by=PausedBy(0, "left") if phase is Phase.PAUSED else None,
    )
