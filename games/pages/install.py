"""What a browser keeps between visits: the script's words, the manifest and the pages for offline use."""

import json
import re
from functools import cache
from typing import Any

import brotli  # type: ignore[import-untyped]
from django.conf import settings
from django.core.cache import cache as fragments
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from . import languages
from .release import release, words_url, words_version

_FOR_EVER = {"public": True, "max_age": 365 * 86400, "immutable": True}


def words(request: HttpRequest, language: str, version: str) -> HttpResponseBase:
    """Another release's page gets these words too, but must not keep them under its own version."""
    if language not in languages.codes():
        raise Http404
    response = HttpResponse(_words(language), content_type='text/javascript; charset="utf-8"')
    if "br" in request.headers.get("Accept-Encoding", ""):
        response.content = _compressed_words(language)
        response["Content-Encoding"] = "br"
    patch_vary_headers(response, ["Accept-Encoding"])
    patch_cache_control(response, **(_FOR_EVER if version == words_version() else {"no_store": True}))
    return response


class _Catalogue(JavaScriptCatalog):
    packages = ["games"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """The script leaves dates and numbers to the browser, so it needs none of Django's formats."""
        return super().get_context_data(**kwargs) | {"formats": {}}


@cache
def _words(language: str) -> bytes:
    request = HttpRequest()
    request.method = "GET"
    with translation.override(language):
        response: Any = _Catalogue.as_view()(request)
    return bytes(response.content)


@cache
def _compressed_words(language: str) -> bytes:
    """As the static files are. It is a fifth smaller than with the middleware's gzip."""
    return bytes(brotli.compress(_words(language)))


@cache_control(max_age=86400)
def manifest(request: HttpRequest) -> HttpResponse:
    translation.activate(languages.asked_for(request))
    icons = [
        {
            "src": static(f"art/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    fields = {
        "name": "Speed",
        "short_name": "Speed",
        "lang": translation.get_language(),
        "description": _("The card race with no turns."),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#0f3d2e",
        "theme_color": "#0f3d2e",
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Its text names a release's files, so a new release makes the browser install it again."""
    language = languages.asked_for(request)
    translation.activate(language)
    files = fragments.get_or_set("kept-files", lambda: _files_of_kept_pages(request), timeout=None) or []
    tables = {languages.address("home", each): each for each in languages.codes()}
    tables |= {reverse(route): language for route in ("home", "computer", "local")}
    kept = {"release": release(), "language": language, "files": [*files, words_url(language)], "tables": tables}
    lines = f"self.KEPT = {json.dumps(kept)};\nimportScripts({json.dumps(static('worker/offline.js'))});\n"
    return HttpResponse(lines, content_type="text/javascript")


def offline(request: HttpRequest) -> HttpResponse:
    """The pages that the service worker keeps, in the language that it asks for."""
    translation.activate(languages.asked_for(request))
    return HttpResponse(_kept_page(request, table="table" in request.GET))


def _kept_page(request: HttpRequest, table: bool) -> str:
    if table:
        context = {"kind": "solo", "entry": "solo", "mode": "computer", "known": True, "csrf_token": ""}
        return render_to_string("games/table.html", context, request)
    return render_to_string("games/offline.html", {"csrf_token": ""}, request)


def _files_of_kept_pages(request: HttpRequest) -> list[str]:
    """Each style, script and drawing of ours that they name. htmx is left out: it does nothing without the network."""
    pages = _kept_page(request, table=True) + _kept_page(request, table=False)
    return sorted(set(re.findall(rf'"({settings.STATIC_URL}(?:art|css|js)/[\w./-]+\.(?:css|js|svg))"', pages)))
