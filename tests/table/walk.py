"""Every state that the engine can bring a table to, as each person who can be looking at it is shown it."""

import subprocess
from collections import deque
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from games.engine import commands as do
from games.engine.lifecycle import apply, next_tick
from games.engine.numbers import NUMBERS
from games.engine.table import Mode, Phase, Table, new_table
from games.engine.terms import PLAIN, Terms
from games.engine.view import view
from games.models import Party, Room
from tests.positions import BLOCKED, DEALER, DRAWN, OPENING, position

NAMES = ["Ann", "Bob"]
ROOMS = ("friends", "strangers", "match")
FAULTS = ("connecting", "lost", "no_key", "gone", "superseded", "too_much", "blocked")
LAST_CARD = [
    position(("7H -- -- -- --", "7C 2D 9H TC --"), "8S KD"),
    position(("7C 2D 9H TC --", "7H -- -- -- --"), "8S KD"),
]
ONLY_ONE_CAN_PLAY = position(("7H 6C 5C QD QH", "9C 9D 9S TC TD"), "5S 2H")
_DEALER = DEALER._replace(countdown_ms=3000)


@dataclass
class Case:
    table: Table
    seat: int | None
    viewer: dict
    shown: dict = field(default_factory=dict)

    @property
    def kind(self):
        return self.viewer["kind"]

    @property
    def parts(self):
        return self.shown["parts"]

    @property
    def connection(self):
        return self.viewer.get("connection", "open")

    @property
    def state(self):
        state = msgspec.to_builtins(view(self.table, self.seat, self.table.clock_at))
        if self.table.phase is Phase.FINISHED and not self.viewer.get("offline"):
            state["replay"] = "/replay/any/"
        return None if self.connection == "connecting" else state

    def __str__(self):
        return f"{self.viewer} at {self.state} is shown {self.shown}"


def after(table, seat, command):
    return apply(table, seat, command, max(1, table.clock_at), _DEALER)


def _passing_time(table):
    if (due := next_tick(table)) is not None:
        yield apply(table, 0, do.Tick(), max(1, due), _DEALER)
    if table.phase is Phase.COUNTDOWN and not table.pauses:
        yield after(replace(table, position=DRAWN), 0, do.Tick())


def _playing(table):
    for seat in filter(table.connected, table.owners):
        yield after(table, seat, do.Ready(seat))
        yield after(table, seat, do.NewDeal(table.round))
    if table.mode is Mode.LOCAL and table.connected(0):
        yield after(table, 0, do.Ready(1))
    if table.phase is Phase.PLAYING:
        yield from (replace(table, position=cards) for cards in (BLOCKED, ONLY_ONE_CAN_PLAY))
        for seat, cards in enumerate(LAST_CARD):
            yield after(replace(table, position=cards), seat, do.Play(table.round, "7H", None))


def _interrupting(table):
    for seat in filter(table.connected, table.owners):
        sitter = table.sitters[seat]
        for command in (do.Pause(), do.Pause("hidden"), do.Resign(table.round), do.KeepDeal(), do.FreeSeat()):
            yield after(table, seat, command)
        if table.mode is Mode.ONLINE:
            yield after(table, seat, do.Leave(sitter.connection, lapsed=True))
        yield from (after(table, seat, do.Leave(sitter.connection, why=why)) for why in ("left", "dropped"))


def _stalling(table):
    for seat, sitter in enumerate(table.sitters):
        yield from (after(table, seat, do.Stall(sitter.connection, ms)) for ms in (2000, 0))
        yield after(table, seat, do.Pause())


def _sit(table, seat):
    """Its holder comes back, or else somebody new takes it."""
    sitter = table.sitters[seat]
    tenancy = sitter.tenancy or sitter.evicted + 1
    return after(table, seat, do.Join(f"connection {seat}", f"player {seat}", tenancy, signals=True))


def _returning(table):
    return (_sit(table, seat) for seat in table.owners)


def _leaving_for_good(table):
    known = table.tenancies
    return (after(table, 0, do.Mend(known, held, PLAIN)) for held in ((0, known[1]), (known[0], 0)))


def _switching(table):
    yield after(table, 0, do.SetStrict(on=not table.terms.strict))
    yield from (after(table, 0, do.SetHeadStart(on=on)) for on in (True, False))
    yield after(table, 0, do.Fumbled(table.round))


def _choosing_a_level(table):
    yield from (after(table, 0, do.SetLevel(level)) for level in do.Level)
    yield after(table, 0, do.SetLevel(do.Level.MEDIUM, 1200))


def _hosting(table):
    yield after(table, 0, do.CallOff())
    yield from (after(table, seat, do.Forfeit(why)) for seat in (0, 1) for why in ("removed", "left"))


def _likeness(table, runs_matter):
    """Tables that differ only in their cards, their times or how long they have gone on are one state."""
    seen = view(table, None, table.clock_at)
    can_play = [table.position.can_play(seat) for seat in (0, 1)] if table.phase is Phase.PLAYING else None
    head_start = seen.head_start and (seen.head_start.seat, seen.head_start.cards > 0)
    return str(
        (
            [(each.ready, each.connected, each.wants_deal, each.away, each.stalled) for each in seen.players],
            [(each.vacant, each.newcomer) for each in seen.players],
            (seen.phase, seen.paused_by, seen.guest, seen.ended, seen.winner, seen.forfeit_reason, can_play),
            (seen.strict, head_start, runs_matter and seen.won_twice, seen.fumbled, seen.level, seen.pace_ms),
            table.round == 1 and table.phase is Phase.WAITING,
            table.winners[-1:] if runs_matter else (),
        )
    )


def _together(table):
    return table.connected(0) and table.connected(1)


def _reachable(start, *happenings):
    likeness = partial(_likeness, runs_matter=_switching in happenings)
    found, queue = {likeness(start): start}, deque([start])
    while queue:
        table = queue.popleft()
        for happening in (_passing_time, _playing, *happenings):
            for each in happening(table):
                if isinstance(each, Table) and each is not table and found.setdefault(likeness(each), each) is each:
                    queue.append(each)
    return list(found.values())


def _seated(mode, terms: Terms = PLAIN, **more):
    table = new_table(mode, OPENING, terms=terms, **more)
    for seat in table.owners:
        table = _sit(table, seat)
    return table


def _tables():
    """Switches and stalls are walked apart from coming and going, which keeps the walk to a few seconds."""
    coming_and_going = (_interrupting, _returning)
    strangers = Room(kind=Room.Kind.STRANGERS).terms()
    match = Room(kind=Room.Kind.MATCH, party=Party()).terms()
    tables = {
        "friends": _reachable(new_table(Mode.ONLINE, OPENING), *coming_and_going, _leaving_for_good)
        + _reachable(_seated(Mode.ONLINE), _switching)
        + _reachable(_seated(Mode.ONLINE), _stalling),
        "strangers": _reachable(_seated(Mode.ONLINE, strangers), *coming_and_going)
        + _reachable(_seated(Mode.ONLINE, strangers), _stalling),
        "match": _reachable(_seated(Mode.ONLINE, match), *coming_and_going, _hosting),
        "daily": _reachable(_seated(Mode.COMPUTER, day="2026-01-01"), *coming_and_going),
        "computer": _reachable(_seated(Mode.COMPUTER), *coming_and_going, _choosing_a_level),
        "challenge": _reachable(_seated(Mode.COMPUTER), *coming_and_going),
        "local": _reachable(_seated(Mode.LOCAL), *coming_and_going, _switching),
    }
    # The lesson begins in play, and cannot be paused.
    tables["lesson"] = [each for each in tables["challenge"] if each.phase in (Phase.PLAYING, Phase.FINISHED)]
    for kind in ("friends", "computer"):
        tables[kind].append(replace(_seated(tables[kind][0].mode), damaged=True))
    return tables


def _viewers(kind, table, seat):
    """What else their page may know that bears on this state."""
    yield {}
    if kind in ("friends", "match"):
        yield {"names": [name if tenancy else "" for name, tenancy in zip(NAMES, table.tenancies, strict=True)]}
    if table.phase is Phase.PLAYING:
        yield {"nudged": True}
        if table.terms.patience_ms:
            yield {"hurry": True}


def _rarer_viewers(kind, table, seat):
    """These are tried at one table of each phase and outcome."""
    if kind in ROOMS or kind == "daily":
        yield from ({"connection": fault} for fault in FAULTS)
        yield {"stalled": True}
    elif kind != "lesson":
        yield {"connection": "superseded"}
    if seat is None:
        reasons = {"friends": ("moved", "freed", "given", "left", "asked"), "strangers": ("moved",), "match": ()}
        yield from ({"watch": why} for why in reasons[kind])
        return
    yield {"firstVisit": True, "keptGame": True}
    yield {"fumbled": True, "nameDue": True, "dailyDue": True}
    yield {"nameDue": True, "dailyDue": True, "trayOpen": True, "turned": True}
    yield {"offline": True, "dailyDue": True, "muted": True}
    if kind == "daily":
        yield {"newDay": True}
    if kind == "computer":
        yield from ({"search": how, "firstVisit": True} for how in ("open", "alone", *FAULTS))
        yield {"run": {"level": table.level, "clearWins": 2, "losses": 0}}
        yield {"run": {"level": table.level, "clearWins": 0, "losses": 3}}


def presented(cases):
    given = {"numbers": NUMBERS, "cases": [{"state": each.state, "viewer": each.viewer} for each in cases]}
    script = Path(__file__).with_name("present.js")
    done = subprocess.run(["node", script], input=msgspec.json.encode(given), stdout=subprocess.PIPE, check=True)
    # A name comes between isolating marks, and a figure is tied to its unit.
    text = done.stdout.decode().replace("\u2068", "").replace("\u00a0", " ")
    for case, shown in zip(cases, msgspec.json.decode(text), strict=True):
        case.shown = shown
    return cases


@cache
def every_case():
    cases, tried = [], set()
    for kind, tables in _tables().items():
        for table in tables:
            seats = list(filter(table.connected, table.owners))
            for seat in [*seats, None] if kind in ROOMS else seats:
                viewers = list(_viewers(kind, table, seat))
                winner = table.phase is Phase.FINISHED and table.outcome.winner
                sample = (kind, seat is None, table.phase, winner, table.level, _together(table))
                if sample not in tried:
                    tried.add(sample)
                    viewers += _rarer_viewers(kind, table, seat)
                cases += [Case(table, seat, {"kind": kind, **viewer}) for viewer in viewers]
    return presented(cases)
