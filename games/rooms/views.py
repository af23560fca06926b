"""A room's page, opening one, and sharing its link."""

import json

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..engine.table import Mode
from ..identity import hold
from ..limits import ROOMS
from ..models import DailyCount, Room, match_in
from ..pages import errors
from ..pages.links import absolute, is_only_here, qr_code, socket_of
from ..pages.tables import table_page
from ..pages.visitor import address_of, device_of, is_known, player_of, with_key
from .forms import NewRoomForm
from .opening import open_room


@require_safe
def room(request: HttpRequest, code: str) -> HttpResponse:
    try:
        found = Room.objects.only("kind", "party", "language").get(code=find_code(code) or "")
    except Room.DoesNotExist:
        return errors.no_room(request)
    asked_to_watch = request.GET.get("watch") == "1"
    if request.path != found.get_absolute_url():
        return redirect(found.get_absolute_url() + ("?watch=1" if asked_to_watch else ""))
    watch = _how_seat_was_lost(request, found) or ("asked" if asked_to_watch else "")
    link = absolute(request.path, request)
    context: dict[str, object] = {
        "mode": Mode.ONLINE.value,
        "socket": socket_of(request.path),
        "room": found,
        "watch": watch,
        "preview_language": found.language,
        "link": link,
        "only_here": is_only_here(link),
    }
    if found.kind == Room.Kind.MATCH:
        match = match_in(found.code)
        context["party_code"] = found.party_id
        context["names"] = json.dumps(match.names_for(player_of(request)) if match else ["", ""])
    response = table_page(request, found.kind, "games/table.html", **context)
    response["Speed-Watch"] = watch  # A page that has lost its seat asks why.
    return response


def _how_seat_was_lost(request: HttpRequest, room: Room) -> str | None:
    if not is_known(request):
        return None
    return room.former_seats.filter(player=player_of(request)).values_list("how", flat=True).first()


@require_POST
def new_room(request: HttpRequest) -> HttpResponse:
    if not ROOMS.take(player_of(request), address_of(request)):
        return errors.too_many(request)
    form = NewRoomForm(request.POST)
    language = form.cleaned_data["language"] if form.is_valid() else get_language() or ""
    with transaction.atomic():
        opened = open_room(hold(device_of(request)), language=language)
    DailyCount.note("rooms")
    return with_key(request, redirect(opened))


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
