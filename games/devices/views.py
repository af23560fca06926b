"""Linking another device."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from ..codes import FORMER_KEY_COOKIE, KEY_COOKIE
from ..consumers.table_access import write_checkpoints
from ..limits import NEW_ROOMS
from ..pages import errors
from ..pages.links import absolute, is_only_here
from ..pages.visitor import address_of, key_of, player_of, set_key, with_key
from . import linking


@require_POST
def offer(request: HttpRequest) -> HttpResponse:
    if not NEW_ROOMS.take(address_of(request)):
        return errors.too_many(request)
    link = absolute(reverse("link_device", args=[linking.offer(key_of(request))]), request)
    context = {"link": link, "minutes": linking.MINUTES, "only_here": is_only_here(link)}
    return with_key(request, render(request, "games/devices/offer.html", context))


@require_http_methods(["GET", "HEAD", "POST"])
def accept(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link only asks, since a messenger opens it too."""
    player = player_of(request)
    link = linking.find(token, player)
    if link and link.player == player:
        return errors.explain(request, 200, _("This is your own link"), _("Open it on the other device."))
    if link and request.method != "POST":
        return with_key(request, render(request, "games/devices/accept.html"))
    try:
        if link:
            write_checkpoints()  # A round that has only just ended must be in the database, to be moved with the rest.
        key = linking.accept(token, player)
    except linking.AlreadyLinked:
        text = _("Make a link here instead, in Your rounds, and open it on the device that you are adding.")
        return errors.explain(request, 409, _("This device is already linked to another"), text)
    if key is None:
        text = _("It works once, and only for a few minutes. Make a new one in Your rounds on the other device.")
        return errors.explain(request, 404, _("This link no longer works"), text)
    response = with_key(request, redirect("rounds"))
    set_key(response, FORMER_KEY_COOKIE, key_of(request))
    set_key(response, KEY_COOKIE, key)
    return response
