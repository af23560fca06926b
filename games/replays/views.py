"""A finished round with its coach, playing its cards again, and a player's list of rounds."""

import json
from contextlib import suppress
from datetime import date, timedelta
from math import ceil

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from msgspec.structs import asdict

from ..codes import find_code
from ..consumers.table_access import keep_replay
from ..deals import may_play
from ..engine import record
from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..models import REPLAY_DAYS, Replay, Room, clock, match_in
from ..ordering.base import Unavailable
from ..pages.errors import explain
from ..pages.links import absolute
from ..pages.tables import table_page
from ..pages.visitor import devices_of, is_htmx, player_of, with_key
from . import bests, challenges, charts, coach, habits, history, people, playback, progress, streaks, summary, wording
from .forms import MomentForm
from .people import Person

_private = cache_control(private=True, no_store=True)  # Back must not show these after Forget.


@require_safe
@_private
@vary_on_headers("HX-Request")
def replay(request: HttpRequest, code: str) -> HttpResponse:
    found = _find(code)
    if found is None:
        return no_replay(request)
    player = player_of(request)
    own = people.seat_of(found, player)
    below, step = _moment(found, own, seat=request.GET.get("seat"), step=request.GET.get("step"))
    if request.path != found.get_absolute_url():
        return redirect(_address(found, below, step))
    played = None if own is None else history.as_played(player, [found])[0]
    party_code, both = _party_and_people(found, player, played)
    context: dict[str, object] = {
        "replay": found,
        "kind": wording.way_of_playing(found),
        "winner": None if found.winner is None else both[found.winner],
        "below": below,
        "path": found.url_from(below),
        "shared_path": found.url_from(own if own is not None and found.personal else below),
        "can_challenge": challenges.can_send(found, player),
        "room": played.room if played else "",
        "party_code": party_code,
        "days": REPLAY_DAYS,
    }
    if _is_secret(found, player):
        return render(request, "games/replay_secret.html", context)
    template = "games/parts/review.html" if is_htmx(request) else "games/replay.html"
    return render(request, template, context | playback.context_for(found, below, both))


@require_safe
def play(request: HttpRequest, code: str) -> HttpResponse:
    """Against the computer, in the page, from the deal or from the step in `?from=`."""
    found, player = _find(code), player_of(request)
    if found is None:
        return no_replay(request)
    if _is_secret(found, player):
        return redirect("daily")
    own = people.seat_of(found, player)
    side, number = _moment(found, own, seat=request.GET.get("seat"), step=request.GET.get("from"))
    steps = list(record.steps(found.record))
    if number >= len(steps) or steps[number].position.over:
        number = 0
    back = _address(found, side, number)
    retry = {
        "record": record.begin(playback.from_side(steps[number].position, side)),
        **asdict(challenges.computer_in(found)),
        "level_changed": found.level_changed,
        "time_ms": found.time_ms - steps[number].at,
        "result": _result_for(found, side),
        "whole": number == 0,
        "against_person": found.mode != Mode.COMPUTER,
        "link": absolute(back, request),
    }
    return table_page(
        request,
        "challenge",
        "games/retry.html",
        mode=Mode.COMPUTER.value,
        challenge=json.dumps(retry),
        back=back,
    )


@require_safe
@_private
def daily_summary(request: HttpRequest, code: str) -> HttpResponse:
    found, player = _find(code), player_of(request)
    if found is None or not found.day or found.first_player != player:
        return no_replay(request)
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
        "bests": bests.shown_to(player),
        "counting": more and progress.unread().filter(finished_at__lt=clock.now() - timedelta(minutes=1)).exists(),
        "line": charts.series(reactions, most) if len(reactions) > 1 else "",
        "most": most,
        "days": REPLAY_DAYS,
        "devices": devices_of(request),
        "habit": None if before else habits.costliest([_for_habits(each) for each in played if each.readable]),
    }
    return with_key(request, render(request, "games/rounds.html", context))


def no_replay(request: HttpRequest) -> HttpResponse:
    # Translators: The page for a replay that does not exist. %(days)d is a number of days, which is 90.
    text = _("Replays are kept for %(days)d days. If the round has only just ended, reload this page.")
    return explain(request, 404, _("There is no such replay"), text % {"days": REPLAY_DAYS})


def _for_habits(played: history.Played) -> habits.Round:
    replay, seat = played.replay, played.seat
    return habits.Round(replay.id, list(record.steps(replay.record)), seat, coach.delays_of(replay.notes)[seat])


def _find(text: str) -> Replay | None:
    code = find_code(text)
    if code is None:
        return None
    replays = Replay.objects.filter(id=code)
    if settings.REDIS_URL and not replays.exists():
        # A round that has only just ended may still be waiting for its checkpoint.
        with suppress(Unavailable):
            keep_replay(code)
    found = replays.first()
    if found:
        progress.read([found])
    return found if found and found.figures else None


def _is_secret(found: Replay, player: str) -> bool:
    """From someone who can still play its daily deal."""
    return bool(found.day) and may_play(player, found.day) and not progress.has_finished(player, found.day)


def _moment(found: Replay, own: Seat | None, **asked: str | None) -> tuple[Seat, int]:
    """The side and the step that an address asks for. Nobody takes the computer's side."""
    form = MomentForm(asked)
    form.is_valid()  # What cannot be read is left out.
    seat, step = form.cleaned_data.get("seat"), form.cleaned_data.get("step") or 0
    if found.mode == Mode.COMPUTER:
        return 0, step
    return (own or 0) if seat is None else BOTH[seat], step


def _result_for(found: Replay, side: Seat) -> str:
    if found.winner is None:
        return "draw"
    return "won" if found.winner == side else "lost"


def _address(found: Replay, side: Seat, step: int) -> str:
    return f"{found.url_from(side)}&step={step}" if step else found.url_from(side)


def _party_and_people(found: Replay, player: str, played: history.Played | None) -> tuple[str, list[Person]]:
    """A party's members and its host see its names in its replays. Nobody else does, or is led to it."""
    own, friend = (played.seat, played.friend) if played else (None, "")
    both = [people.in_seat(found, seat, own, friend) for seat in BOTH]
    match = match_in(found.room) if found.room_kind == Room.Kind.MATCH else None
    names = match.names_for(player) if match else []
    if not match or not any(names):
        return "", both
    return match.party_id, [people.named(name) for name in names]
