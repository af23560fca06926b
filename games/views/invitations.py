"""Opening a room, and sharing its link."""

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..limits import NEW_ROOMS
from ..seating import open_room
from ..templatetags.speed import absolute
from . import errors
from .visitor import address_of, browser_of, with_key


@require_safe
def invite(request: HttpRequest) -> HttpResponse:
    return render(request, "games/sheets/invite.html", {"code": find_code(request.GET.get("room", ""))})


@require_POST
def new_room(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    return with_key(request, redirect(open_room(browser_of(request), language=get_language() or "")))


@require_safe
def share(request: HttpRequest, code: str) -> HttpResponse:
    if find_code(code) != code.lower():
        return errors.no_room(request)
    link = absolute(reverse("room", args=[code.lower()]), request)
    only_here = split_domain_port(link.split("/")[2])[0] in ("localhost", "127.0.0.1", "[::1]")
    return render(request, "games/sheets/share.html", {"link": link, "only_here": only_here})
