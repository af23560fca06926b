"""A solo game as a browser keeps it. Nothing in one is believed until its record has been through the rules."""

from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from . import record, rules
from .commands import Level, OwnPace
from .head_start import EVEN, HeadStart, uneven_counts
from .position import Seat
from .table import Mode, Opponent, PausedBy, Phase, Sitter, Table
from .terms import Terms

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
    level_changed: bool = False
    strict: bool = False  # The round has been played under strict play throughout.
    head_start: HeadStart | None = None
    earned: HeadStart = EVEN
    winners: Annotated[tuple[Seat, ...], Meta(max_length=2)] = ()


def save_of(table: Table) -> Save:
    return Save(
        format=1,
        mode=table.mode,
        record=table.record,
        round=table.round,
        level=table.level,
        pace_ms=table.pace_ms,
        easiest=table.easiest,
        begun=table.phase is not Phase.WAITING,
        clock=table.clock,
        beat=table.beat,
        pauses=table.pauses,
        played=table.played,
        level_changed=table.level_changed,
        strict=table.terms.strict,
        head_start=table.terms.head_start,
        earned=table.earned,
        winners=table.winners,
    )


def in_place_of(stored: Table, uploaded: Table) -> Table:
    """A device's own copy of its save is the one that counts. A program that sits at the stored one stays connected."""
    sitter = replace(stored.sitters[0], player=uploaded.sitters[0].player, ready=False)
    return replace(uploaded, sitters=(sitter, uploaded.sitters[1]))


def table_of(save: Save, player: str) -> Table:
    """Paused, if it is under way. Raises a ValueError that names the fault."""
    if save.record.count("\n") > MOST_MOVES:
        raise ValueError(f"it has more than {MOST_MOVES} moves")
    if save.head_start and save.mode is not Mode.LOCAL:
        raise ValueError("the computer gives no head start")
    steps = list(record.steps(save.record))
    position, begun = steps[-1].position, save.begun or len(steps) > 1
    flipped = [before.position for before, after in pairwise(steps) if after.card is None]
    refilled = [each for each in flipped if not all(each.reserves)]
    phase = Phase.WAITING
    if begun:
        phase = Phase.FINISHED if position.over else Phase.PAUSED
    return Table(
        mode=save.mode,
        position=position,
        record=save.record,
        sitters=(Sitter(player=player), Sitter()),
        level=save.level,
        round=save.round,
        phase=phase,
        flips=len(flipped),
        recycled=tuple(sorted({card for each in refilled for card in rules.buried(each)})),
        clock=steps[-1].at if phase is Phase.FINISHED else max(save.clock, steps[-1].at),
        played=save.played or len(steps) > 1,
        terms=Terms(strict=save.strict, head_start=save.head_start),
        pace_ms=save.pace_ms,
        beat=save.beat,
        easiest=save.easiest,
        level_changed=save.level_changed,
        pauses=max(save.pauses, int(phase is Phase.PAUSED)),
        paused_by=PausedBy(0, "left") if phase is Phase.PAUSED else None,
        revealed=begun,
        dealt=uneven_counts(steps[0].position),
        earned=save.earned,
        winners=save.winners,
    )
