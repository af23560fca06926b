"""Middleware that guards the visitor's cookies, whichever view sets them."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from games.pages.errors import csrf_failure

from .origin_check import explain_refusal, is_ours

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "TRACE")
_CSRF_COOKIE_BEFORE_2_0 = "csrftoken"


class CookieGuardMiddleware:
    """A browser leaves its cookies off a form that another site posts, but accepts those in the answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        _accept_token_of_an_open_page(request)
        response = self.get_response(request)
        if request.method not in _SAFE_METHODS and (response.status_code == 403 or _is_from_elsewhere(request)):
            response.cookies.clear()
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponseBase | None:
        """Unlike Django's check of the token, this also covers the views that are exempt from it."""
        if request.method in _SAFE_METHODS or not _is_from_elsewhere(request):
            return None
        if origin := request.headers.get("Origin"):
            explain_refusal(origin, request.headers.get("Host", ""))
        return csrf_failure(request, "Origin")


def _is_from_elsewhere(request: HttpRequest) -> bool:
    """By the best evidence that there is. A program sends none of these headers."""
    host = request.META.get("HTTP_HOST", request.META["SERVER_NAME"]).lower()
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        return True
    if origin := request.headers.get("Origin"):
        return not is_ours(origin.lower(), host)
    if referer := request.headers.get("Referer"):
        try:
            page = urlsplit(referer.lower())
        except ValueError:
            return True
        return not is_ours(f"{page.scheme}://{page.netloc}", host)
    return False


def _accept_token_of_an_open_page(request: HttpRequest) -> None:
    """A page from before 2.0 reads its token from a cookie of another name, and may have saves still to send."""
    token = request.COOKIES.get(_CSRF_COOKIE_BEFORE_2_0)
    if token and request.META.get(settings.CSRF_HEADER_NAME) == token:
        request.META[settings.CSRF_HEADER_NAME] = request.COOKIES.setdefault(settings.CSRF_COOKIE_NAME, token)
