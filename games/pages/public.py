"""The pages that search engines may have, each with an address in both languages."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe

from ..models import REPLAY_DAYS, ROOM_DAYS
from ..templatetags.speed import absolute

TRANSLATED = {"/": "/ru/", "/rules/": "/ru/rules/"}
LISTED = (*TRANSLATED, *TRANSLATED.values(), "/local/", "/daily/")
INDEXED = (*LISTED, "/computer/")


def addresses(path: str) -> dict[str, object]:
    """For the head of a page."""
    canonical = "/" if path == "/computer/" else path
    pair = next((pair for pair in TRANSLATED.items() if canonical in pair), None)
    return {"canonical": canonical if path in INDEXED else "", "translations": pair}


def in_russian(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def russian(request: HttpRequest) -> HttpResponse:
        translation.activate("ru")
        return view(request)

    return russian


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {"room_days": ROOM_DAYS, "replay_days": REPLAY_DAYS, "home": request.path.removesuffix("rules/")}
    return render(request, "games/rules.html", context | addresses(request.path))


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    pages = [addresses(path) for path in LISTED]
    return render(request, "games/sitemap.xml", {"pages": pages}, content_type="application/xml")


def robots(request: HttpRequest) -> HttpResponse:
    # Rooms say noindex in a header. Barring them here would stop messengers' previews too.
    text = f"User-agent: *\nDisallow: /admin/\nSitemap: {absolute('/sitemap.xml', request)}\n"
    return HttpResponse(text, content_type="text/plain")
