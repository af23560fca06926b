"""A party's page, and what its buttons do."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..consumers.waiting import notify_from_view
from ..engine.table import Mode
from ..limits import NEW_ROOMS
from ..models import ROOM_DAYS, Party
from ..ordering.base import Gone, Unavailable
from ..pages import errors
from ..pages.links import absolute, is_only_here
from ..pages.tables import table_page
from ..pages.visitor import address_of, browser_of, with_key
from ..rooms import names
from . import members, stages
from .board import Board
from .referee import advance_from_view, party_group


@require_POST
def new_party(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    return with_key(request, redirect(Party.objects.create(host=browser_of(request), language=get_language() or "")))


@require_safe
def party(request: HttpRequest, code: str) -> HttpResponse:
    try:
        state = stages.read(find_code(code) or "")
        if request.path != state.party.get_absolute_url():
            return redirect(state.party)
        if state.party.stage and not state.party.finished:
            with suppress(Unavailable):
                state, _left = advance_from_view(state)
    except Gone:
        return _no_party(request)
    return _page(request, state)


@require_safe
def meanwhile(request: HttpRequest, code: str) -> HttpResponse:
    """The computer's table, which goes to the next match by itself."""
    if not Party.objects.filter(code=code).exists():
        return _no_party(request)
    return table_page(request, "solo", mode=Mode.COMPUTER.value, party_code=code)


@require_POST
def act(request: HttpRequest, code: str, action: str) -> HttpResponse:
    browser = browser_of(request)
    try:
        state = stages.read(code)
        if action == "join":
            typed = request.POST.get("name", "")
            if len(name := names.tidied(typed[:1000]) or names.offered(browser)) > names.LONGEST:
                fault = _("A name may have up to %(most)d characters.") % {"most": names.LONGEST}
                return _page(request, state, fault, 400, typed[:200])
            members.join(code, browser, name)
        elif not (state.may_start(browser) if action == "start" else browser == state.party.host):
            return _page(request, state, _("Only the host can do that."), 403)
        elif action == "start":
            stages.start(code)
        elif action == "strict":
            members.set_strict(code, request.POST.get("on") == "1")
        elif member := {str(each): each for each in state.members}.get(request.POST.get("member", "")):
            members.remove(code, member)
    except Gone:
        return _no_party(request)
    except members.Full:
        return _page(request, state, _("This party is full."), 409)
    if browser == state.party.host:
        stages.note_visit(code, host=True)
    notify_from_view(party_group(code))
    return with_key(request, redirect(state.party))


def _page(
    request: HttpRequest, state: stages.State, fault: str = "", status: int = 200, typed: str = ""
) -> HttpResponse:
    link = absolute(state.party.get_absolute_url(), request)
    context = {
        "party": state.party,
        "parts": Board(state).parts(browser_of(request), get_language() or "en"),
        "joins": state.member_of(browser_of(request)) is None,
        "longest": names.LONGEST,
        "link": link,
        "only_here": is_only_here(link),
        "host": browser_of(request) == state.party.host,
        "preview_language": state.party.language,
        "fault": fault,
        "name": typed or names.offered(browser_of(request)),
    }
    return with_key(request, render(request, "games/party/party.html", context, status=status))


def _no_party(request: HttpRequest) -> HttpResponse:
    text = _("The link may be cut short, or the party has expired: parties are deleted after %(days)d idle days.")
    return with_key(request, errors.explain(request, 404, _("There is no such party"), text % {"days": ROOM_DAYS}))
