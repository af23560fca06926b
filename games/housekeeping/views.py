"""Forgetting a browser, and the metrics."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from ..codes import FORMER_KEY_COOKIE, KEY_COOKIE, former_browser
from ..consumers.table_access import seats_changed, write_checkpoints
from ..devices.linking import former_browsers
from ..pages.visitor import player_of
from . import forgetting
from .metrics import SiteCollector


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    """With `scope=ask`, a linked device is refused with 409. With `scope=device` it only gives up its key."""
    player, scope = player_of(request), request.POST.get("scope")
    formers = former_browsers(player)
    if formers and scope == "ask":
        return HttpResponse(status=409)
    everything = not formers or scope != "device"
    # A round that has only just ended must reach the database first, or it would be kept afterwards.
    write_checkpoints()
    for each in filter(None, [former_browser(request.COOKIES), *[*formers, player] * everything]):
        for room in forgetting.forget(each):
            seats_changed(room)
    write_checkpoints()
    response = HttpResponse(status=204)
    for name in (KEY_COOKIE, FORMER_KEY_COOKIE, settings.LANGUAGE_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
        response.delete_cookie(name, samesite="Lax")
    return response


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.SPEED_METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        raise Http404
    return HttpResponse(generate_latest(SiteCollector()), content_type=CONTENT_TYPE_LATEST)
