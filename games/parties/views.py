"""A party's pages, and the ways to them."""

from contextlib import suppress
from secrets import compare_digest

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from .. import identity
from ..codes import find_code, find_short_codes
from ..engine.table import Mode
from ..limits import PARTIES, OverLimit
from ..models import ROOM_DAYS, DailyCount, Party, Room
from ..ordering.base import Gone, Unavailable
from ..pages import errors
from ..pages.links import absolute, is_only_here
from ..pages.tables import table_page
from ..pages.visitor import address_of, device_of, identity_of, is_known, player_of, with_key
from ..rooms import names
from . import join_codes
from .board import Board, Parts
from .forms import CodeForm
from .outlook import Outlook, outlook_of
from .referee import advance_from_view
from .state import State, read


@require_POST
def new_party(request: HttpRequest) -> HttpResponse:
    if not PARTIES.take(player_of(request), address_of(request)):
        return errors.too_many(request)
    with transaction.atomic():
        party = Party(host=identity.hold(device_of(request)), language=get_language() or "")
        join_codes.save_with_code(party)
    DailyCount.note("parties")
    return with_key(request, redirect(party))


@csrf_exempt  # It only leads to a page, and its form is also on pages that are kept for offline use.
@require_http_methods(["GET", "HEAD", "POST"])
def join_by_code(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return with_key(request, render(request, "games/party/join.html"))
    form = CodeForm(request.POST)
    typed = form.cleaned_data["code"] if form.is_valid() else ""
    try:
        if found := _find(request, typed):
            return redirect(found)
        fault = _(
            "That code lets nobody in just now. Check the digits, or ask the host whether the party is open and"
            " unlocked."
        )
        status = 404
    except OverLimit:
        fault, status = _("Too many wrong codes. Check the digits and wait ten minutes, or ask for the link."), 429
    # No cookie is set here: a form that another site posts comes without the key, and would replace it.
    return render(request, "games/party/join.html", {"fault": fault, "typed": typed}, status=status)


def _find(request: HttpRequest, typed: str) -> Party | Room | None:
    """Whoever has a whole link needs no code."""
    if code := find_code(typed):
        linked = Party.objects.filter(code=code).first() or Room.objects.filter(code=code).defer("state").first()
        if linked:
            return linked
    visitor = identity_of(request) if is_known(request) else None
    return join_codes.find(find_short_codes(typed), visitor, address_of(request))


@require_safe
def party(request: HttpRequest, code: str) -> HttpResponse:
    try:
        state = read(find_code(code) or "")
        if request.path != state.party.get_absolute_url():
            return redirect(state.party)
        return party_page(request, _up_to_date(state))
    except Gone:
        return no_party(request)


@require_safe
def screen(request: HttpRequest, code: str, key: str = "") -> HttpResponse:
    """It shows the names to whoever has its key, so that it can be opened on any projector's computer."""
    try:
        state = read(code)
        party = state.party
        if not (compare_digest(find_code(key) or "", party.screen_key) or player_of(request) == party.host):
            text = _("The big screen has an address of its own. The host opens it from the party’s page.")
            return errors.explain(request, 403, _("This address is not complete"), text)
        if request.path != party.screen_url:
            return redirect(party.screen_url)
        parts = Board(_up_to_date(state)).screen(_language())
    except Gone:
        return no_party(request)
    return _render(request, "games/party/screen.html", party, parts)


@require_safe
def meanwhile(request: HttpRequest, code: str) -> HttpResponse:
    """The computer's table, which goes to the next match by itself."""
    if not Party.objects.filter(code=code).exists():
        return no_party(request)
    return table_page(request, "solo", mode=Mode.COMPUTER.value, party_code=code)


def party_page(request: HttpRequest, state: State, fault: str = "", status: int = 200) -> HttpResponse:
    player = player_of(request)
    own_name = request.POST.get("name", "")[:200] or names.of_players([player]).get(player, "")
    outlook = outlook_of(state, player)
    stay = outlook.room if _has_been_at_match(request, state, outlook) else ""
    parts = Board(state).page(player, _language(), own_name, stay)
    context = {"fault": fault, "hosts": outlook.hosts, "stay": stay}
    return _render(request, "games/party/party.html", state.party, parts, status, **context)


def no_party(request: HttpRequest) -> HttpResponse:
    # Translators: The page for a party that does not exist. %(days)d is a number of days, which is 7.
    text = _("The link may be cut short, or the party has been deleted: by its host, or after %(days)d idle days.")
    return errors.explain(request, 404, _("There is no such party"), text % {"days": ROOM_DAYS})


def _render(
    request: HttpRequest, template: str, party: Party, parts: Parts, status: int = 200, **more: object
) -> HttpResponse:
    link = absolute(party.get_absolute_url(), request)
    context = {
        "party": party,
        "parts": {id_.removeprefix("party-"): html for id_, html in parts.items()},
        "link": link,
        "only_here": is_only_here(link),
        "preview_language": party.language,
    }
    return with_key(request, render(request, template, context | more, status=status))


def _has_been_at_match(request: HttpRequest, state: State, outlook: Outlook) -> bool:
    """Whoever comes from their match would be sent straight back, and a second page would take the first one's seat.

    A match's link has `?stay`. The page then puts the room into its address, so that a reload stays out of that alone.
    """
    is_there = outlook.me is not None and outlook.me.id in state.at_tables
    return is_there or request.GET.get("stay") in ("", outlook.room)


def _up_to_date(state: State) -> State:
    """A step may be due that no socket was open to take."""
    with suppress(Unavailable):
        if state.party.under_way:
            state, _left = advance_from_view(state)
    return state


def _language() -> str:
    return get_language() or settings.LANGUAGE_CODE
