"""Every dead end says what happened, and offers a way on."""

import re
import sys
from io import BytesIO
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from ..models import ROOM_DAYS
from ..ordering.database import is_outage
from .public import listed
from .visitor import with_key


def explain(request: HttpRequest, status: int, heading: str, text: str) -> HttpResponse:
    template = "games/sheets/message.html" if "HX-Request" in request.headers else "games/message.html"
    return with_key(request, render(request, template, {"heading": heading, "text": text}, status=status))


def no_room(request: HttpRequest) -> HttpResponse:
    # Translators: The page for a room that does not exist. %(days)d is a number of days, which is 7.
    text = _("The link may be cut short, or the room has expired: rooms are deleted after %(days)d idle days.")
    return explain(request, 404, _("There is no such room"), text % {"days": ROOM_DAYS})


def too_many(request: HttpRequest) -> HttpResponse:
    text = _("That has been done too often. Please try again within the hour.")
    # Translators: The heading of an error page.
    response = explain(request, 429, _("Too many requests"), text)
    response["Retry-After"] = "600"
    return response


def unavailable(request: HttpRequest) -> HttpResponse:
    text = _("The site cannot reach its storage just now. Your games are safe: try again in a moment.")
    return explain(request, 503, _("Back in a moment"), text)


def very_busy(scope: dict[str, Any]) -> str:
    """For a request that is turned away before it reaches Django."""
    language = translation.get_language_from_request(ASGIRequest(scope, BytesIO()), check_path=True)
    with translation.override(language):
        return _("The site is very busy. Try again in a moment.") + "\n"


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # A link in a message picks up the punctuation that follows it.
    meant = re.sub(r"[\W_]*$", "/", request.path[:100].lower(), count=1)
    known = [*(page.canonical for page in listed()), *map(reverse, ("computer", "stranger", "rounds", "join"))]
    if meant != request.path and meant in known:
        return redirect(meant)
    return explain(request, 404, _("There is no such page"), _("Check the link, or start a game."))


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(sys.exception()):
        return unavailable(request)
    # Translators: The heading of an error page.
    return explain(request, 500, _("Something went wrong"), _("The fault is ours. Please try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return csrf_failure(request)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        text = _(
            "It came from an address that this site does not know as its own. If you were on this site, the fault is"
            " in its set-up: its operator should set SPEED_PUBLIC_URL."
        )
        return explain(request, 403, _("That could not be accepted"), text)
    text = _(
        "Speed needs cookies to know your seat and your saves. Allow them for this site,"
        " then reload the page that you came from and try again."
    )
    return explain(request, 403, _("That could not be accepted"), text)
