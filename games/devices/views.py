"""The list of linked devices, linking another, and unlinking one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..codes import find_code
from ..consumers.table_access import write_checkpoints
from ..limits import DEVICE_LINKS, DEVICES_PER_PLAYER
from ..pages import errors
from ..pages.browsers import browser_of, note_linked_device
from ..pages.links import absolute, is_only_here
from ..pages.visitor import address_of, device_of, devices_of, player_of, with_key
from . import linking, open_pages
from .forms import OfferForm
from .merging import shared_rooms


@require_safe
def devices(request: HttpRequest) -> HttpResponse:
    note_linked_device(request)
    return with_key(request, render(request, "games/devices/devices.html", {"devices": devices_of(request)}))


@require_POST
def offer(request: HttpRequest) -> HttpResponse:
    if not DEVICE_LINKS.take(player_of(request), address_of(request)):
        return errors.too_many(request)
    token, form = linking.offer(device_of(request), browser_of(request)), OfferForm(request.POST)
    if form.is_valid() and form.cleaned_data["show"]:
        return with_key(request, redirect("link_device", token))
    return with_key(request, _show_link(request, token))


@require_http_methods(["GET", "HEAD", "POST"])
def accept(request: HttpRequest, token: str) -> HttpResponse:
    try:
        response = _link(request, token) if request.method == "POST" else _ask(request, token)
    except linking.Expired:
        text = _("It works once, and only for a few minutes. Make a new one in Your rounds on the other device.")
        response = errors.explain(request, 404, _("This link no longer works"), text)
    except linking.InOneParty:
        text = _("Both devices are playing in one party, which is under way. Link them when it has ended.")
        response = errors.explain(request, 409, _("These devices cannot be linked yet"), text)
    except linking.TooManyDevices:
        # Translators: Why a device cannot be linked. %(most)d is the greatest number of linked devices, such as 20.
        text = _("The limit for linked devices is %(most)d. Unlink one in Your rounds, and try again.")
        heading = _("These devices cannot be linked yet")
        response = errors.explain(request, 409, heading, text % {"most": DEVICES_PER_PLAYER})
    return with_key(request, response)


@require_POST
def unlink(request: HttpRequest, device: str) -> HttpResponse:
    asked_by = device_of(request)
    write_checkpoints()  # A round that has only just ended belongs to the player who played it.
    if move := linking.unlink(device, asked_by=asked_by):
        open_pages.after_unlinking(device, move)
    return with_key(request, redirect("devices"))


def _show_link(request: HttpRequest, token: str) -> HttpResponse:
    link = absolute(reverse("link_device", args=[find_code(token)]), request)
    context = {"link": link, "minutes": linking.MINUTES, "only_here": is_only_here(link)}
    return render(request, "games/devices/offer.html", context | {"devices": devices_of(request)})


def _ask(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link only asks, since a messenger opens it too."""
    link = linking.find(token, device_of(request))
    if link.device == device_of(request) and not link.used_by:
        return _show_link(request, token)
    move = linking.move_for(link, device_of(request))
    if move.old == move.new:
        return render(request, "games/devices/devices.html", {"devices": devices_of(request)})
    context = {"gives_up_seat": bool(shared_rooms(*move)), "brings_others": bool(devices_of(request))}
    return render(request, "games/devices/accept.html", context)


def _link(request: HttpRequest, token: str) -> HttpResponse:
    linking.move_for(linking.find(token, device_of(request)), device_of(request))  # A refusal costs no lock.
    write_checkpoints()  # A round between the two that has only just ended needs both of their seats.
    move = linking.accept(token, device_of(request), browser_of(request))
    open_pages.after_linking(move)
    return redirect("rounds")
