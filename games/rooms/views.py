"""A room's page, opening one, sharing its link, and the ways back to it."""

import json
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..consumers.save_slots import renew_saves
from ..engine.table import Mode
from ..limits import NEW_ROOMS
from ..models import DailyCount, FormerSeat, Member, Room, clock, match_in
from ..models.parties import NAMELESS
from ..pages import errors
from ..pages.links import absolute, is_only_here, qr_code, socket_of
from ..pages.tables import table_page
from ..pages.visitor import address_of, is_known, player_of, with_key
from ..replays import progress
from . import friends, strangers
from .opening import open_room

_LATELY = timedelta(hours=1)


@require_safe
def room(request: HttpRequest, code: str) -> HttpResponse:
    found = Room.objects.filter(code=find_code(code) or "").defer("state").first()
    if found is None:
        return errors.no_room(request)
    asked_to_watch = request.GET.get("watch") == "1"
    if request.path != found.get_absolute_url():
        return redirect(found.get_absolute_url() + "?watch=1" * asked_to_watch)
    former = FormerSeat.objects.filter(room=found, player=player_of(request)).first() if is_known(request) else None
    watch = (former.how or ("moved" if former.moved else "freed")) if former else "asked" * asked_to_watch
    link = absolute(request.path, request)
    context: dict[str, Any] = {
        "mode": Mode.ONLINE.value,
        "socket": socket_of(request.path),
        "room": found,
        "watch": watch,
        "preview_language": found.language,
        "link": link,
        "only_here": is_only_here(link),
    }
    match = match_in(found.code) if found.kind == Room.Kind.MATCH else None
    if match is None:
        response = table_page(request, "friends" if found.kind == Room.Kind.FRIENDS else "strangers", **context)
        response["Speed-Watch"] = watch  # A page that has lost its seat asks why.
        return response
    names = json.dumps([each.shown_name if each else NAMELESS for each in (match.first, match.second)])
    return table_page(request, "match", party_code=match.party_id, names=names, **context)


@require_safe
def news(request: HttpRequest) -> HttpResponse:
    """All that a page cannot keep: a CSRF token, how many are waiting, and this browser's rooms and bests."""
    context: dict[str, Any] = {
        "token": get_token(request),
        "waiting": cache.get_or_set("waiting", strangers.count_waiting, 1),
    }
    if is_known(request) and "new" not in request.GET:
        player = player_of(request)
        renew_saves([player])
        context |= {"rooms": friends.rooms_of(player), "bests": json.dumps(progress.fastest_wins(player))}
        context |= {"this_room": find_code(request.GET.get("room", "")) or "", "solo": "solo" in request.GET}
        context["stranger_room"] = None if context["this_room"] else friends.round_with_a_stranger(player)
    context |= _party_of(request)
    response = render(request, "games/parts/news.html", context)
    response["Speed-Token"] = context["token"]
    return with_key(request, response)


def _party_of(request: HttpRequest) -> dict[str, object]:
    """The party that this page should listen to. A page that was reached from one follows it to each match."""
    room, view = find_code(request.GET.get("room", "")), request.GET.get("view", "")
    here = reverse("room", args=[room]) if room else ""
    if party := find_code(request.GET.get("party", "")):
        return {"party": party, "shown": view if view in ("page", "screen") else "follow", "here": here}
    if not is_known(request) or "new" in request.GET:
        return {}
    mine = Member.objects.filter(player=player_of(request), removed=False, party__last_active__gt=clock.now() - _LATELY)
    return {
        "party": mine.order_by("-party__last_active").values_list("party", flat=True).first(),
        "shown": "call",
        "here": here,
    }


@require_POST
def new_room(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    language = request.POST.get("language", "")
    language = language if language in dict(settings.LANGUAGES) else get_language() or ""
    DailyCount.note("rooms")
    return with_key(request, redirect(open_room(player_of(request), language=language)))


@require_safe
def share(request: HttpRequest, code: str) -> HttpResponse:
    room = Room.objects.filter(code=find_code(code) or "").first()
    if room is None:
        return errors.no_room(request)
    link = absolute(room.get_absolute_url(), request)
    context = {"link": link, "only_here": is_only_here(link), "full": room.seats.count() == 2}
    return render(request, "games/sheets/share.html", context)


@require_safe
@cache_control(private=True, max_age=86400)
def qr(request: HttpRequest, code: str) -> HttpResponse:
    if find_code(code) != code:
        return errors.no_room(request)
    picture = qr_code(absolute(reverse("room", args=[code]), request))
    return HttpResponse(picture.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'), "image/svg+xml")
