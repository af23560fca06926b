"""Asking for a seat, answering that, leaving a room for good, and a browser's name."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from ..consumers.table_access import read_table, seats_changed
from ..consumers.waiting import friends_group, notify_from_view
from ..limits import OverLimit
from ..models import Player, Room, Seat, clock
from ..pages import errors
from ..pages.visitor import address_of, is_htmx, player_of
from . import names, seat_requests


@require_http_methods(["GET", "POST"])
@never_cache
def ask(request: HttpRequest, code: str) -> HttpResponse:
    """A POST asks. The notice that it returns then polls with GET until there is an answer."""
    if not Room.objects.filter(code=code).exists():
        return errors.no_room(request)
    player, state = player_of(request), ""
    if request.method == "POST":
        number = seat_requests.seat_to_ask_for(read_table(code))
        try:
            if number is not None and (holder := seat_requests.ask(code, number, player, address_of(request))):
                notify_from_view(friends_group(holder))
        except OverLimit:
            state = "too_many"
    state = state or seat_requests.state_of(code, player)
    if state == "granted" or not is_htmx(request):
        return _go(request, reverse("room", args=[code]))
    if state == "waiting" and request.method == "GET":
        return HttpResponse(status=204)
    return render(request, "games/parts/seat_asked.html", {"code": code, "state": state})


@require_POST
def answer(request: HttpRequest, code: str, number: int) -> HttpResponse:
    if not Room.objects.filter(code=code).exists():
        return errors.no_room(request)
    # The holder may have come back since, and then keeps the seat.
    seat = seat_requests.seat_to_ask_for(read_table(code)) if request.POST.get("grant") else None
    if not seat_requests.decide(code, player_of(request), min(number, 2**31), seat):
        return HttpResponse(status=403)
    notify_from_view(friends_group(player_of(request)))
    return HttpResponse(status=204)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    seat_requests.give_up(code, player_of(request))
    if Room.objects.filter(code=code).exists():
        seats_changed(code)
    return _go(request, reverse("home"))


@require_http_methods(["GET", "POST"])
@never_cache
def name(request: HttpRequest) -> HttpResponse:
    if not is_htmx(request) and request.method == "GET":
        return redirect("home")
    player, context = player_of(request), {"id": "name-asked" if "asked" in request.GET else "name-field"}
    typed = names.tidied(request.POST.get("name", "")[:1000])
    if request.method == "GET":
        typed = names.of_players([player]).get(player, "")
    elif names.is_too_long(typed):
        context["fault"] = names.too_long()
    else:
        Player.objects.update_or_create(id=player, defaults={"name": typed, "set_at": clock.now()})
        context["saved"] = "yes"
        latest = Seat.objects.filter(player=player).order_by("-room__last_active").values_list("room", flat=True)[:5]
        for each in set(Seat.objects.filter(room__in=list(latest)).values_list("player", flat=True)):
            notify_from_view(friends_group(each))
    return render(
        request, "games/parts/name_form.html", context | {"name": typed}, status=400 if "fault" in context else 200
    )


def _go(request: HttpRequest, path: str) -> HttpResponse:
    return HttpResponseClientRedirect(path) if is_htmx(request) else redirect(path)
