"""Asking for a seat, answering that, and leaving a room for good."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from ..consumers.table_access import read_table, seats_changed
from ..limits import OverLimit
from ..models import Room
from ..ordering.base import Gone
from ..pages import errors
from ..pages.visitor import address_of, device_of, is_htmx, player_of
from . import notices, seat_requests
from .forms import AnswerForm

_ANSWERS = ("declined", "taken", "vacant")  # The asker's notice says these for as long as they are true,
_PASSING = ("returned", "lapsed", "too_many")  # and these only for long enough to be read.


def _in_a_room(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
        try:
            if Room.objects.filter(code=code).exists():
                return view(request, code, **arguments)
        except Gone:
            pass  # It was deleted just now.
        return errors.no_room(request)

    return checked


@require_http_methods(["GET", "POST"])
@never_cache
@_in_a_room
def ask(request: HttpRequest, code: str) -> HttpResponse:
    """A POST asks. The notice that it returns then polls with GET, and is replaced when it has more to say."""
    player = player_of(request)
    standing = _ask(request, code) if request.method == "POST" else seat_requests.standing(code, player)
    shown = request.GET.get("shown")
    if shown in _PASSING or (shown in _ANSWERS and standing != shown):
        return render(request, "games/parts/seat_not_asked.html")
    if standing == "granted" or not is_htmx(request):
        return _go(request, reverse("room", args=[code]))
    if standing == shown:
        return HttpResponse(status=204)
    context = {"code": code, "standing": standing, "passing": standing in _PASSING}
    return render(request, "games/parts/seat_asked.html", context)


def _ask(request: HttpRequest, code: str) -> str:
    if seat_requests.both_here(read_table(code)):
        return "returned"
    try:
        seat_requests.ask(code, device_of(request), address_of(request))
    except OverLimit:
        return "too_many"
    notices.tell_holders([code])
    return seat_requests.standing(code, player_of(request))


@require_POST
@_in_a_room
def answer(request: HttpRequest, code: str, number: int) -> HttpResponse:
    form, holders = AnswerForm(request.POST), notices.holders_of([code])
    try:
        if form.is_valid() and form.cleaned_data["grant"]:
            seat_requests.grant(code, device_of(request), number, read_table(code))
            seats_changed(code)
        else:
            seat_requests.decline(code, device_of(request), number)
    except seat_requests.NotSeated:
        return errors.explain(
            request, 403, _("You have no seat here"), _("Only a player in this room can decide that.")
        )
    notices.tell_holders([code], also=holders)
    return HttpResponse(status=204)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    """From the list of rooms, the page stays where it is unless it is that room's."""
    player = player_of(request)
    seat_requests.give_up(code, device_of(request))
    if Room.objects.filter(code=code).exists():
        seats_changed(code)
    notices.tell_holders([code], also=[player])
    if not is_htmx(request) or reverse("room", args=[code]) in request.headers.get("HX-Current-URL", ""):
        return _go(request, reverse("home"))
    # The page reads its news again. It is not sent the list, since its socket may have replaced the button by now.
    return trigger_client_event(HttpResponse(status=204), "refresh", {"target": "#news"})


def _go(request: HttpRequest, path: str) -> HttpResponse:
    return HttpResponseClientRedirect(path) if is_htmx(request) else redirect(path)
