"""What a browser keeps between visits: the script's words, the manifest and the offline page."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

_catalogue = JavaScriptCatalog.as_view(packages=["games"])


@cache_control(public=True, max_age=365 * 86400, immutable=True)
def words(request: HttpRequest, language: str, version: str) -> HttpResponseBase:
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return _catalogue(request)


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
        "start_url": "/",
        "display": "standalone",
        "background_color": "#0f3d2e",
        "theme_color": "#0f3d2e",
        "icons": icons,
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Its text changes with the styles and the language, which makes the browser fetch the page again."""
    kept = ["/offline/", static("css/site.css")]
    lines = f"// {translation.get_language()}\nself.KEPT = {kept!r};\nimportScripts({static('worker/offline.js')!r});\n"
    return HttpResponse(lines, content_type="text/javascript")


def offline(request: HttpRequest) -> HttpResponse:
    return render(request, "games/offline.html")
