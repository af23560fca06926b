"""The pages that search engines may have, each with an address in both languages."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_safe

from ..models import REPLAY_DAYS, ROOM_DAYS, SAVE_DAYS
from .links import absolute

# These are the names of routes.
TRANSLATED = {"home": "home_ru", "rules": "rules_ru", "privacy": "privacy_ru"}
LISTED = (*TRANSLATED, *TRANSLATED.values(), "local", "daily")
INDEXED = (*LISTED, "computer")


def route_of(request: HttpRequest) -> str:
    return (request.resolver_match and request.resolver_match.view_name) or ""


def addresses(route: str) -> dict[str, object]:
    """The canonical address of a page and those of its translations, for its head."""
    canonical = "home" if route == "computer" else route
    pair = next((pair for pair in TRANSLATED.items() if canonical in pair), ())
    return {"canonical": reverse(canonical) if route in INDEXED else "", "translations": [*map(reverse, pair)]}


def in_russian(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def russian(request: HttpRequest) -> HttpResponse:
        translation.activate("ru")
        return view(request)

    return russian


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {"room_days": ROOM_DAYS, "replay_days": REPLAY_DAYS, "home": request.path.removesuffix("rules/")}
    return render(request, "games/rules.html", context | addresses(route_of(request)))


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    days = {"room_days": ROOM_DAYS, "replay_days": REPLAY_DAYS, "save_days": SAVE_DAYS}
    context = {"contact": settings.SPEED_CONTACT, "home": request.path.removesuffix("privacy/"), **days}
    return render(request, "games/privacy.html", context | addresses(route_of(request)))


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    pages = [addresses(route) for route in LISTED]
    return render(request, "games/sitemap.xml", {"pages": pages}, content_type="application/xml")


def robots(request: HttpRequest) -> HttpResponse:
    # Rooms say noindex in a header. Barring them here would stop messengers' previews too.
    text = f"User-agent: *\nDisallow: {reverse('admin:index')}\nSitemap: {absolute(reverse('sitemap'), request)}\n"
    return HttpResponse(text, content_type="text/plain")
