"""The name that a player's friends see."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django_htmx.http import reswap

from ..identity import hold
from ..limits import NAMES
from ..models import Player, Seat, SeatRequest, clock
from ..pages import errors
from ..pages.visitor import address_of, device_of, is_htmx, player_of
from . import names, notices
from .forms import NameForm


@require_http_methods(["GET", "POST"])
@never_cache
def name(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _set(request)
    if not is_htmx(request):
        return redirect("home")
    player = player_of(request)
    return _form(request, name=names.of_players([player]).get(player, ""))


def _set(request: HttpRequest) -> HttpResponse:
    player, form = player_of(request), NameForm(request.POST)
    if not form.is_valid():
        refused = _form(request, name=request.POST["name"], fault=form.errors["name"][0])
        refused.status_code = 400
        return reswap(refused, "outerHTML")
    if not NAMES.take(player, address_of(request)):
        return errors.too_many(request)
    with transaction.atomic():
        player = hold(device_of(request))
        Player.objects.update_or_create(id=player, defaults={"name": form.cleaned_data["name"], "seen_at": clock.now()})
    places = (model.objects.filter(player=player).values_list("room", flat=True) for model in (Seat, SeatRequest))
    notices.tell_holders([room for rooms in places for room in rooms])
    return _form(request, name=form.cleaned_data["name"], saved=True)


def _form(request: HttpRequest, **context: object) -> HttpResponse:
    """A page may have the form in several places, and each keeps the id of its field."""
    field = slugify(request.GET.get("field", "")[:30]) or "name-field"
    return render(request, "games/parts/name_form.html", {"id": field, **context})
