"""A finished round with its coach, playing its cards again, and this browser's list of rounds."""

import json
import re
from contextlib import suppress
from datetime import date, timedelta
from math import ceil

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from ..codes import find_code
from ..consumers.table_access import write_checkpoints
from ..deals import may_play
from ..engine import record
from ..engine.position import BOTH, OTHER, Position, Seat
from ..engine.record import Step
from ..engine.table import Mode
from ..models import REPLAY_DAYS, Replay, clock, match_in
from ..models.parties import NAMELESS
from ..ordering.base import Unavailable
from ..pages.errors import explain
from ..pages.links import absolute
from ..pages.tables import table_page
from ..pages.visitor import player_of, with_key
from . import advice, charts, coach, habits, history, progress, streaks, summary, wording
from .wording import isolated

_private = cache_control(private=True, no_store=True)  # Back must not show these after Forget


@require_safe
@_private
def replay(request: HttpRequest, code: str) -> HttpResponse:
    found = _find(code)
    if found is None:
        return _no_replay(request)
    own = history.seat_of(found, player_of(request))
    below = _side(request, found, own)
    party, names = _party_and_names(found, own, player_of(request))
    if request.path != found.get_absolute_url():
        return redirect(
            found.url_from(below)
            + "".join(f"&step={step}" for step in re.findall(r"^\d{1,4}", request.GET.get("step", "")))
        )
    context: dict[str, object] = {
        "replay": found,
        "kind": wording.kinds().get(wording.kind_of(found)),
        "winner": "" if found.winner is None else names[found.winner],
        "below": below,
        "path": found.url_from(below),
        "shared_path": found.url_from(below if own is None or found.mode == Mode.LOCAL else own),
        "own": own == below and found.mode != Mode.LOCAL,
        "room": found.room if own is not None and history.own_rooms(player_of(request), [found]) else "",
        "party_code": party,
        "days": REPLAY_DAYS,
    }
    if _is_secret(found, request):
        return render(request, "games/replay_secret.html", context)
    steps = list(record.steps(found.record))
    most = max(steps[0].position.cards_left(seat) for seat in BOTH)
    sides, links = (below, OTHER[below]), coach.links_of(found.notes)
    moments = {
        seat: coach.moments(steps, seat, links[seat], found.time_ms) for seat in sides if not _is_computer(found, seat)
    }
    players = [
        {
            "seat": seat,
            "name": names[seat],
            "figures": coach.Figures(*found.figures[seat]),
            "computer": _is_computer(found, seat),
            "moments": moments.get(seat),
            "link": advice.about_link(links[seat], names[seat]),
            "line": charts.cards_left(steps, seat, most),
        }
        for seat in sides
    ]
    context |= {
        "players": players,
        "why": advice.why(
            found, steps, below, (names[below], names[OTHER[below]]), own == below and found.mode != Mode.LOCAL
        ),
        "to_try": advice.to_try(moments[below]),
        "most": most,
        "last_at": steps[-1].at,
        "last_step": len(steps) - 1,
        "frames": json.dumps([_frame(step, below) for step in steps], separators=(",", ":")),
    }
    response = render(request, "games/parts/review.html" if request.htmx else "games/replay.html", context)  # type: ignore[attr-defined]
    patch_vary_headers(response, ["HX-Request"])
    return response


@require_safe
def play(request: HttpRequest, code: str) -> HttpResponse:
    """Against the computer, in the page, from the deal or from the step in `?from=`."""
    found = _find(code)
    if found is None:
        return _no_replay(request)
    if _is_secret(found, request):
        return redirect("daily")
    side = _side(request, found, history.seat_of(found, player_of(request)))
    steps = list(record.steps(found.record))
    playable = {str(number): step for number, step in enumerate(steps) if not step.position.over}
    step = playable.get(request.GET.get("from", ""), steps[0])
    challenge = {
        "record": record.begin(_from_side(step.position, side)),
        "level": "medium" if found.level in ("", "match") else found.level,
        "pace_ms": found.pace_ms,
        "time_ms": found.time_ms - step.at,
        "result": "draw" if found.winner is None else "won" if found.winner == side else "lost",
        "whole": step is steps[0],
    }
    back = found.url_from(side)
    return table_page(
        request,
        "challenge",
        mode=Mode.COMPUTER.value,
        challenge=json.dumps(challenge),
        back=back,
        own_level=found.level,
    )


@require_safe
@_private
def daily_summary(request: HttpRequest, code: str) -> HttpResponse:
    found, player = _find(code), player_of(request)
    if found is None or not found.day or found.first_player != player:
        return _no_replay(request)
    streak = streaks.before(streaks.finishes_of(player), date.fromisoformat(found.day)) + 1
    text = "\n".join(summary.lines(found, streak, absolute(reverse("daily"), request)))
    return JsonResponse({"text": text, "streak": streak})


@require_safe
@_private
def rounds(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    before = Replay.objects.filter(id=code).first() if (code := find_code(request.GET.get("before", ""))) else None
    played, more = history.rounds_of(player, before)
    reactions = [each.reaction_ms for each in reversed(played) if each.reaction_ms is not None]
    most = ceil(max(reactions, default=0) / 500) * 500
    context = {
        "rounds": played,
        "later_page": before is not None,
        "older": played[-1].replay.id if more else "",
        "bests": history.bests(player),
        "counting": more and progress.unread().filter(finished_at__lt=clock.now() - timedelta(minutes=1)).exists(),
        "line": charts.series(reactions, most) if len(reactions) > 1 else "",
        "most": most,
        "days": REPLAY_DAYS,
        "habit": None if before else habits.costliest([_for_habits(each) for each in played if each.readable]),
    }
    return with_key(request, render(request, "games/rounds.html", context))


def _for_habits(played: history.Played) -> habits.Round:
    replay, seat = played.replay, played.seat
    return habits.Round(replay.id, list(record.steps(replay.record)), seat, coach.links_of(replay.notes)[seat])


def _find(text: str) -> Replay | None:
    replays = Replay.objects.filter(id=find_code(text) or "")
    if settings.REDIS_URL and not replays.exists():
        # A round that has only just ended may still be waiting for its checkpoint.
        with suppress(Unavailable):
            write_checkpoints()
    progress.read(found := list(replays))
    return found[0] if found and found[0].figures else None


def _no_replay(request: HttpRequest) -> HttpResponse:
    text = _("Replays are kept for %(days)d days. If the round has only just ended, reload this page.")
    return explain(request, 404, _("There is no such replay"), text % {"days": REPLAY_DAYS})


def _is_secret(found: Replay, request: HttpRequest) -> bool:
    """From someone who can still play its daily deal."""
    player = player_of(request)
    return bool(found.day) and may_play(player, found.day) and not progress.has_finished(player, found.day)


def _is_computer(found: Replay, seat: Seat) -> bool:
    return found.mode == Mode.COMPUTER and seat == 1


def _side(request: HttpRequest, found: Replay, own: Seat | None) -> Seat:
    asked = request.GET.get("seat", "")[:1]
    seat = BOTH[int(asked)] if asked in ("0", "1") else own or 0
    return 0 if _is_computer(found, seat) else seat


def _from_side(position: Position, side: Seat) -> Position:
    return (
        Position(position.hands[::-1], position.decks[::-1], position.centre, position.reserves) if side else position
    )


def _party_and_names(found: Replay, own: Seat | None, player: str) -> tuple[str, list[str]]:
    """A party's members and its host see its names in its replays. Nobody else does, or is led to it."""
    match = None if found.between_friends else match_in(found.room)
    if not match or not (
        player == match.party.host or match.party.members.filter(player=player, removed=False).exists()
    ):
        return "", [_name(found, seat, own) for seat in BOTH]
    return match.party_id, [isolated(each.shown_name if each else NAMELESS) for each in (match.first, match.second)]


def _name(found: Replay, seat: Seat, own: Seat | None) -> str:
    if _is_computer(found, seat):
        return _("Computer")
    if found.mode == Mode.LOCAL or own is None:
        return _("Player 2") if seat else _("Player 1")
    return _("You") if seat == own else _("Opponent")


def _frame(step: Step, below: Seat) -> dict[str, object]:
    position = _from_side(step.position, below)
    return {
        "at": step.at,
        "hands": position.hands,
        "decks": [len(deck) for deck in position.decks],
        "centre": position.tops,
        "reserves": [len(reserve) for reserve in position.reserves],
        "flipped": step.seat is not None and step.card is None,
    }
