"""What tells one release of the pages from another, and how a page of an earlier one is brought up to date."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path

import django
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.templatetags.static import static
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from ..engine.numbers import NUMBERS

_GAMES = Path(__file__).parents[1]


def _entries() -> list[str]:
    folder = Path(settings.STATICFILES_DIRS[0])
    return [str(path.relative_to(folder)) for path in sorted(folder.glob("js/*/main.js"))]


@cache
def release() -> str:
    styles = (f"css/{path.name}" for path in sorted(Path(settings.STATICFILES_DIRS[0]).glob("css/*")))
    names = " ".join(map(static, [*_entries(), *styles, "worker/offline.js"]))
    facts = f"{names} {words_version()} {settings.LANGUAGES} {NUMBERS} {settings.SPEED_COUNTDOWN_MS}"
    return _digest(facts, "templates/**/*.html", "pages/faces.py")


@cache
def words_version() -> str:
    return _digest(django.__version__, "locale/*.pot", "locale/*/*/*.po")


def words_url(language: str) -> str:
    return reverse("words", args=[language, words_version()])


class OtherReleaseMiddleware:
    """A page of another release would not understand this one's fragments, so htmx is told to load it again."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        from_a_page = "HX-Current-URL" in request.headers
        if not from_a_page or settings.DEBUG or request.headers.get("Speed-Release") == release():
            return self.get_response(request)
        # A page asks for its news unprompted, when the site comes back. A round that the server holds is then
        # paused, so nothing is lost by a reload. Any other page may be in mid-round or half filled in.
        held_by_server = "room" in request.GET or "party" in request.GET or request.GET.get("from") == "daily"
        if request.path == reverse("news") and not held_by_server:
            return HttpResponse(status=204)
        return HttpResponseClientRefresh()


def _digest(text: str, *patterns: str) -> str:
    files = (path.read_bytes() for pattern in patterns for path in sorted(_GAMES.glob(pattern)))
    return sha256(b"".join([text.encode(), *files])).hexdigest()[:12]
