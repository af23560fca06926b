"""A party's pages, and what their buttons do."""

from collections.abc import Callable
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from ..codes import find_code, former_browser
from ..consumers.table_access import seats_changed
from ..consumers.waiting import notify_from_view
from ..engine.table import Mode
from ..limits import NEW_ROOMS, OverLimit
from ..models import ROOM_DAYS, DailyCount, Party
from ..ordering.base import Gone, Unavailable
from ..pages import errors
from ..pages.links import absolute, is_only_here
from ..pages.tables import table_page
from ..pages.visitor import address_of, is_htmx, player_of, with_key
from ..rooms import names
from . import join_codes, members, stages
from .board import Board
from .deleting import delete_parties
from .referee import advance_from_view, party_group
from .state import State, read


def _answer_claim(code: str, member: int, granted: bool) -> None:
    for room in members.answer_claim(code, member, granted):
        seats_changed(room)


# What only the host may do. Each takes the party's code, the form's `member`, and whether its `on` is 1.
HOST_ACTIONS: dict[str, Callable[[str, int, bool], object]] = {
    "strict": lambda code, _member, on: members.change(code, "strict", on),
    "lock": lambda code, _member, on: members.change(code, "locked", on),
    "offered": lambda code, _member, on: members.change(code, "offered_only", on),
    "remove": lambda code, member, _on: members.remove(code, member),
    "restore": lambda code, member, _on: members.restore(code, member),
    "rename": lambda code, member, _on: members.rename(code, member),
    "answer": _answer_claim,
    "end": lambda code, _member, _on: stages.end(code),
    "delete": lambda code, _member, _on: delete_parties(Party.objects.filter(code=code)),
}
ACTIONS = ("join", "leave", "claim", "start", *HOST_ACTIONS)


@require_POST
def new_party(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    join_codes.save_with_code(party := Party(host=player_of(request), language=get_language() or ""))
    DailyCount.note("parties")
    return with_key(request, redirect(party))


@csrf_exempt  # It only leads to a page, and its form is also on pages that are kept for offline use.
@require_http_methods(["GET", "HEAD", "POST"])
def join_by_code(request: HttpRequest) -> HttpResponse:
    typed, fault, status = request.POST.get("code", ""), "", 200
    if request.method == "POST":
        try:
            if found := join_codes.find(typed, player_of(request), address_of(request)):
                return with_key(request, redirect(found))
            fault, status = _("No open party has that code. Check the six digits on the host’s screen."), 404
        except OverLimit:
            fault, status = _("Too many wrong codes. Wait ten minutes, or ask the host for the link."), 429
    return with_key(
        request, render(request, "games/party/join.html", {"fault": fault, "typed": typed[:20]}, status=status)
    )


@require_safe
def party(request: HttpRequest, code: str, view: str = "page") -> HttpResponse:
    try:
        state = read(find_code(code) or "")
        if view == "page" and request.path != state.party.get_absolute_url():
            return redirect(state.party)
        with suppress(Unavailable):
            state, _left = advance_from_view(state)
    except Gone:
        return _no_party(request)
    return _page(request, state, view=view)


@require_safe
def meanwhile(request: HttpRequest, code: str) -> HttpResponse:
    """The computer's table, which goes to the next match by itself."""
    if not Party.objects.filter(code=code).exists():
        return _no_party(request)
    return table_page(request, "solo", mode=Mode.COMPUTER.value, party_code=code)


@require_POST
def act(request: HttpRequest, code: str, action: str) -> HttpResponse:
    player = _known_as(request, code)
    try:
        state = read(code)
        member = {str(each): each for each in state.members}.get(request.POST.get("member", ""), 0)
        if action == "join":
            typed = request.POST.get("name", "")
            if names.is_too_long(name := names.tidied(typed[:1000]) or names.offered(player)):
                return _page(request, state, names.too_long(), 400, typed[:200])
            members.join(code, player, name)
        elif action == "leave":
            members.remove(code, me.id if (me := state.member_of(player)) else 0, left=True)
        elif action == "claim":
            members.claim(code, member if member not in state.here else 0, player)
        elif action == "start" and state.may_start(player):
            stages.start(code)
        elif action in HOST_ACTIONS and player == state.party.host:
            HOST_ACTIONS[action](code, member, request.POST.get("on") == "1")
        else:
            return _page(request, state, _("Only the host can do that."), 403)
    except Gone:
        return _no_party(request)
    except members.Full:
        return _page(request, state, _("This party is full."), 409)
    except members.Locked:
        return _page(request, state, _("The host has locked this party."), 409)
    if player == state.party.host:
        members.note_visit(code, host=True)
    notify_from_view(party_group(code))
    if action == "delete":
        return HttpResponseClientRedirect(reverse("home")) if is_htmx(request) else redirect("home")
    return HttpResponse(status=204) if is_htmx(request) else with_key(request, redirect(state.party))


def _page(
    request: HttpRequest, state: State, fault: str = "", status: int = 200, typed: str = "", view: str = "page"
) -> HttpResponse:
    player, party = _known_as(request, state.party.code), state.party
    link, own_name = absolute(party.get_absolute_url(), request), names.of_players([player]).get(player)
    context = {
        "party": party,
        "view": view,
        "parts": Board(state).parts(player, get_language() or "en", view),
        "joins": state.member_of(player) is None and not (party.finished and player == party.host),
        "longest": names.LONGEST,
        "link": link,
        "only_here": is_only_here(link),
        "host": player == party.host,
        "preview_language": party.language,
        "fault": fault,
        "name": names.offered(player) if party.offered_only else typed or own_name or names.offered(player),
    }
    template = "games/party/screen.html" if view == "screen" else "games/party/party.html"
    return with_key(request, render(request, template, context, status=status))


def _known_as(request: HttpRequest, code: str) -> str:
    return members.known_as(code, player_of(request), former_browser(request.COOKIES))


def _no_party(request: HttpRequest) -> HttpResponse:
    text = _("The link may be cut short, or the party has expired: parties are deleted after %(days)d idle days.")
    return with_key(request, errors.explain(request, 404, _("There is no such party"), text % {"days": ROOM_DAYS}))
