"""Continuing on another device."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from ..codes import find_code
from ..models import Handover
from ..pages.errors import explain
from ..pages.links import absolute
from ..pages.visitor import device_of, player_of, with_key
from . import handover, notices


@require_POST
def offer(request: HttpRequest, code: str) -> HttpResponse:
    token = handover.offer(find_code(code) or "", player_of(request))
    if token is None:
        return explain(request, 403, _("You have no seat here"), _("Only a player can move their own seat."))
    link = absolute(reverse("handover", args=[token]), request)
    return render(request, "games/sheets/handover.html", {"link": link, "minutes": handover.MINUTES})


@require_http_methods(["GET", "HEAD", "POST"])
def accept(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link only asks, since a messenger opens it too."""
    found, player = handover.find(token), player_of(request)
    if found is None or (found.used and found.seat.player != player):
        response = _no_longer_works(request)
    elif found.used:
        response = redirect("room", found.seat.room_id)
    elif request.method == "POST":
        response = _move(request, found)
    else:
        response = render(request, "games/handover.html")
    return with_key(request, response)


def _move(request: HttpRequest, found: Handover) -> HttpResponse:
    try:
        if not handover.accept(found, device_of(request)):
            return _no_longer_works(request)
    except handover.AlreadySeated:
        text = _("This browser holds the other seat in that room. Open the link in a different one.")
        return explain(request, 409, _("You are already at that table"), text)
    notices.tell_holders([found.seat.room_id], also=[found.seat.player])
    return redirect("room", found.seat.room_id)


def _no_longer_works(request: HttpRequest) -> HttpResponse:
    text = _("It works once, and only for a few minutes. Make a new one on the device that has the seat.")
    return explain(request, 404, _("This link no longer works"), text)
