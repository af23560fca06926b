"""The pages that search engines may have."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from ..codes import KEY_COOKIE
from ..models.lifetimes import REPLAY_DAYS, ROOM_DAYS, SAVE_DAYS, UPGRADE_BACKUP_DAYS
from . import languages
from .links import absolute
from .visitor import with_key

# These are the names of routes.
_IN_EVERY_LANGUAGE = ("home", "rules", "privacy")
_AT_ONE_ADDRESS = ("local", "daily")
INDEXED = (*_IN_EVERY_LANGUAGE, *_AT_ONE_ADDRESS, "computer")


class Addresses(NamedTuple):
    canonical: str
    translations: dict[str, str]  # by the value of `hreflang`


def route_of(request: HttpRequest) -> str:
    return (request.resolver_match and request.resolver_match.view_name) or ""


def addresses_of(request: HttpRequest) -> Addresses | None:
    """For the head of a page, if it is a public one."""
    if (route := route_of(request)) not in INDEXED:
        return None
    return _addresses("home" if route == "computer" else route, languages.in_address(request))


def listed() -> list[Addresses]:
    translated = [_addresses(route, language) for route in _IN_EVERY_LANGUAGE for language in languages.codes()]
    return translated + [_addresses(route, settings.LANGUAGE_CODE) for route in _AT_ONE_ADDRESS]


def _addresses(route: str, language: str) -> Addresses:
    if route in _AT_ONE_ADDRESS:
        return Addresses(canonical=reverse(route), translations={})
    translations = {each: languages.address(route, each) for each in languages.codes()}
    return Addresses(canonical=translations[language], translations=translations | {"x-default": reverse(route)})


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return with_key(request, render(request, "games/rules.html", {"room_days": ROOM_DAYS, "replay_days": REPLAY_DAYS}))


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    cookies = {"key": KEY_COOKIE, "csrf": settings.CSRF_COOKIE_NAME, "language": settings.LANGUAGE_COOKIE_NAME}
    context = {
        "cookies": cookies,
        "contact": settings.SPEED_CONTACT,
        "room_days": ROOM_DAYS,
        "replay_days": REPLAY_DAYS,
        "save_days": SAVE_DAYS,
        "backup_days": UPGRADE_BACKUP_DAYS,
    }
    return with_key(request, render(request, "games/privacy.html", context))


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    return render(request, "games/sitemap.xml", {"pages": listed()}, content_type="application/xml")


def robots(request: HttpRequest) -> HttpResponse:
    # Rooms say noindex in a header. Barring them here would stop messengers' previews too.
    text = f"User-agent: *\nDisallow: {reverse('admin:index')}\nSitemap: {absolute(reverse('sitemap'), request)}\n"
    return HttpResponse(text, content_type="text/plain")
