"""A finished round with its coach, and this browser's list of them."""

import json
from contextlib import suppress
from math import ceil

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from ..consumers.hall import current_hall
from ..engine import record
from ..engine.position import BOTH, OTHER, Seat
from ..engine.record import Step
from ..engine.table import Mode
from ..models import REPLAY_DAYS, Replay
from ..ordering.base import Unavailable
from ..replays import charts, coach, history
from .errors import explain
from .visitor import browser_of

_RECENT = 30


@require_safe
def replay(request: HttpRequest, code: str) -> HttpResponse:
    found = Replay.objects.filter(id=code.lower()).first()
    if found is None and settings.REDIS_URL:
        # A round that has only just ended may still be waiting for its checkpoint.
        with suppress(Unavailable):
            current_hall().wait_for(current_hall().ordering.checkpoint())
        found = Replay.objects.filter(id=code.lower()).first()
    if found is None:
        text = _("Replays are kept for %(days)d days. If the round has only just ended, reload this page.")
        return explain(request, 404, _("There is no such replay"), text % {"days": REPLAY_DAYS})
    steps = list(record.steps(found.record))
    own = history.seat_of(found, browser_of(request))
    below = own or 0
    most = max(steps[0].position.cards_left(seat) for seat in BOTH)
    players = [
        {
            "name": _name(found, seat, own),
            "figures": coach.figures(steps, seat),
            "moments": coach.moments(steps, seat),
            "line": charts.cards_left(steps, seat, most),
        }
        for seat in (below, OTHER[below])
    ]
    context = {
        "replay": found,
        "players": players,
        "most": most,
        "time_ms": steps[-1].at,
        "last_step": len(steps) - 1,
        "frames": json.dumps([_frame(step, below) for step in steps], separators=(",", ":")),
        "days": REPLAY_DAYS,
    }
    return render(request, "games/replay.html", context)


@require_safe
def rounds(request: HttpRequest) -> HttpResponse:
    played = history.rounds_of(browser_of(request))
    reactions = [each.mine.reaction_ms for each in played if each.personal and each.mine.reaction_ms is not None]
    reactions = reactions[:100][::-1]
    most = ceil(max(reactions, default=0) / 500) * 500
    context = {
        "rounds": played[:_RECENT],
        "bests": history.bests(played),
        "line": charts.series(reactions, most) if len(reactions) > 1 else "",
        "most": most,
        "days": REPLAY_DAYS,
    }
    return render(request, "games/rounds.html", context)


def _name(found: Replay, seat: Seat, own: Seat | None) -> str:
    if found.mode == Mode.COMPUTER and seat == 1:
        return _("Computer")
    if found.mode == Mode.LOCAL or own is None:
        return _("Player 2") if seat else _("Player 1")
    return _("You") if seat == own else _("Opponent")


def _frame(step: Step, below: Seat) -> dict[str, object]:
    position, sides = step.position, (below, OTHER[below])
    return {
        "at": step.at,
        "hands": [position.hands[seat] for seat in sides],
        "decks": [len(position.decks[seat]) for seat in sides],
        "centre": position.tops,
        "reserves": [len(reserve) for reserve in position.reserves],
        "flipped": step.seat is not None and step.card is None,
    }
