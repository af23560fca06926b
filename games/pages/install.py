"""What a browser keeps between visits: the script's words, the manifest and the pages for offline use."""

import json
from functools import cache
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from .release import release, words_url, words_version

_FOR_EVER = {"public": True, "max_age": 365 * 86400, "immutable": True}
_KEPT_OFFLINE = [
    *("css/site.css", "css/cards.css", "css/table.css", "art/icon.svg"),
    *("js/solo/main.js", "js/lesson/main.js", "js/offline/main.js"),
    *("django_htmx/htmx-2.min.js", "django_htmx/ext/hx-ws-2.min.js"),
]


def words(request: HttpRequest, language: str, version: str) -> HttpResponseBase:
    """Another release's page gets these words too, but must not keep them under its own version."""
    if language not in dict(settings.LANGUAGES):
        raise Http404
    response = HttpResponse(_words(language), content_type='text/javascript; charset="utf-8"')
    patch_cache_control(response, **(_FOR_EVER if version == words_version() else {"no_store": True}))
    return response


@cache
def _words(language: str) -> bytes:
    request = HttpRequest()
    request.method = "GET"
    with translation.override(language):
        response: Any = JavaScriptCatalog.as_view(packages=["games"])(request)
    return bytes(response.content)


@cache_control(max_age=86400)
def manifest(request: HttpRequest) -> HttpResponse:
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
    language = request.GET.get("language", "")
    language = language if language in dict(settings.LANGUAGES) else translation.get_language() or "en"
    kept = {
        "release": release(),
        "language": language,
        "files": [*map(static, _KEPT_OFFLINE), words_url(language)],
    }
    lines = f"self.KEPT = {json.dumps(kept)};\nimportScripts({json.dumps(static('worker/offline.js'))});\n"
    return HttpResponse(lines, content_type="text/javascript")


def offline(request: HttpRequest) -> HttpResponse:
    """The pages that the service worker keeps, in the language that it asks for."""
    if (language := request.GET.get("language", "")) in dict(settings.LANGUAGES):
        translation.activate(language)
    if "table" in request.GET:
        context = {"kind": "solo", "entry": "solo", "mode": "computer", "known": True, "csrf_token": ""}
        return render(request, "games/table.html", context)
    return render(request, "games/offline.html", {"csrf_token": ""})
