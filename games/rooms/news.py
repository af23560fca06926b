"""All that a page cannot keep: a CSRF token, how many are waiting, and this player's rooms, parties and bests."""

import json

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ..codes import find_code
from ..models import Party
from ..pages.browsers import note_linked_device
from ..pages.visitor import FORGOTTEN_HEADER, is_known, player_of, was_forgotten, with_key
from ..replays import progress
from . import notices, seat_requests, strangers


@require_safe
def news(request: HttpRequest) -> HttpResponse:
    """With `?new`, the page only wants to know that the site answers, and to have its cookies renewed."""
    player = player_of(request)
    page = notices.Page(player, room=find_code(request.GET.get("room", "")) or "", solo="solo" in request.GET)
    context = {"token": get_token(request), "waiting": strangers.count_others(player), "page": page}
    if is_known(request) and "new" not in request.GET:
        note_linked_device(request)
        context |= _own_news(page)
    response = render(request, "games/parts/news.html", context)
    response["Speed-Token"] = get_token(request)
    if was_forgotten(request):
        response[FORGOTTEN_HEADER] = "1"
    return with_key(request, response)


def _own_news(page: notices.Page) -> dict[str, object]:
    [told] = notices.read([page])
    return {
        "notices": told,
        "bests": json.dumps(progress.fastest_wins(page.player)),
        "parties": Party.objects.calling(page.player),
        "asking": bool(page.room) and seat_requests.is_asking(page.room, page.player),
    }
