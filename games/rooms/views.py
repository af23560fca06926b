"""Opening a room, sharing its link, and the ways back to it."""

import json

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..consumers.seating import open_room, renew_saves
from ..limits import NEW_ROOMS
from ..models import Room
from ..pages import errors
from ..pages.tables import is_only_here
from ..pages.visitor import address_of, browser_of, is_known, token_of, with_key
from ..replays import progress
from ..templatetags.speed import absolute, qr_code
from . import friends, strangers


@require_safe
def invite(request: HttpRequest) -> HttpResponse:
    return render(request, "games/sheets/invite.html", {"code": find_code(request.GET.get("room", ""))})


@require_safe
def news(request: HttpRequest) -> HttpResponse:
    """All that a page cannot keep: a CSRF token, how many are waiting, and this browser's rooms and bests."""
    context = {"token": token_of(request), "waiting": cache.get_or_set("waiting", strangers.count_waiting, 1)}
    if is_known(request) and "new" not in request.GET:
        browser = browser_of(request)
        renew_saves([browser])
        context |= {"rooms": friends.rooms_of(browser), "bests": json.dumps(progress.fastest_wins(browser))}
    return with_key(request, render(request, "games/parts/news.html", context))


@require_POST
def new_room(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    language = request.POST.get("language", "")
    language = language if language in dict(settings.LANGUAGES) else get_language() or ""
    return with_key(request, redirect(open_room(browser_of(request), language=language)))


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
