from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.encoding import escape_uri_path

from games.pages.public import INDEXED, route_of
from games.pages.release import release

_POLICY = (
    "default-src 'self'; connect-src 'self' ws://{host} wss://{host};"  # to Safari 15, a socket is never 'self'
    " base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
)


class SiteMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path == "/metrics":
            # A scraper calls by any inner name, such as a container's. Its token is what admits it.
            request.META["HTTP_HOST"] = "localhost"
        host = settings.SPEED_PUBLIC_URL.partition("//")[2] or request.get_host()
        response = self.get_response(request)
        if response.status_code == 405 and request.method == "GET":
            # Back or a reload can land a person on a form's own address. The page above it is where they came from.
            response = HttpResponseRedirect(escape_uri_path(request.path.rstrip("/").rpartition("/")[0] + "/"))
        if not (settings.DEBUG and response.status_code >= 400):
            response.setdefault("Content-Security-Policy", _POLICY.format(host=host))
        if route_of(request) not in INDEXED:
            response.setdefault("X-Robots-Tag", "noindex, nofollow")
        response["Speed-Release"] = release()
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        # The admin panel hands its addresses and forms to the database, and PostgreSQL takes no NUL.
        if request.path.startswith("/admin/"):
            translation.activate(settings.LANGUAGE_CODE)  # The admin's own words are not translated.
            given = (
                text for form in (request.GET, request.POST) for name, texts in form.lists() for text in (name, *texts)
            )
            if any("\0" in text for text in (request.path, *given)):
                raise BadRequest("a NUL character")
