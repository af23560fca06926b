"""Forgetting a player, or one of their devices."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.middleware.csrf import rotate_token
from django.views.decorators.http import require_POST

from ..codes import FORMER_KEY_COOKIE, KEY_COOKIE
from ..consumers.table_access import write_checkpoints
from ..identity import players_of
from ..models import ForgottenDevice
from ..pages.visitor import device_of, devices_of, with_key
from . import forgetting, linking, open_pages
from .forms import ForgetForm


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    """A linked device is refused with 409 under `scope=ask`, and leaves its player to the others under `device`."""
    device, form = device_of(request), ForgetForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("scope must be ask, device or everything", content_type="text/plain")
    scope = form.cleaned_data["scope"]
    if scope == "ask" and devices_of(request):
        return HttpResponse(status=409)
    write_checkpoints()  # A round that has only just ended stays the other player's.
    if scope == "device" and (move := linking.unlink(device, asked_by=device)):
        open_pages.after_unlinking(device, move)
    places = open_pages.places_of(players_of([device])[device])
    open_pages.after_forgetting(forgetting.forget(device), places)
    write_checkpoints()  # The stored tables still name whoever sat at them.
    response = HttpResponse(status=204)
    for name in (KEY_COOKIE, FORMER_KEY_COOKIE, settings.LANGUAGE_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
        response.delete_cookie(name, samesite="Lax")
    return response


@require_POST
def emptied(request: HttpRequest) -> HttpResponse:
    """A device whose player was forgotten elsewhere has emptied its storage, and may upload again."""
    device, response = device_of(request), HttpResponse(status=204)
    deleted, _ = ForgottenDevice.objects.of(device).delete()
    if deleted:
        rotate_token(request)  # by which a page that Back restores from memory knows to reload
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
    return with_key(request, response)
