from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from games.views.operations import healthz

_POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
_INDEXED = ("/", "/computer/", "/local/", "/daily/")


class SiteHeadersMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        # Ahead of the Host check: a load balancer asks by the machine's address.
        return healthz(request) if request.path == "/healthz" else None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if not (settings.DEBUG and response.status_code >= 400):
            response.setdefault("Content-Security-Policy", _POLICY)
        if request.path not in _INDEXED and not request.path.startswith(settings.STATIC_URL):
            response.setdefault("X-Robots-Tag", "noindex, nofollow")
        return response
