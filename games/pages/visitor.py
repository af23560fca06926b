"""Who is asking: a browser, known by the key in its cookie, at an address."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.cache import patch_cache_control

from ..codes import FORMER_KEY_COOKIE, KEY_COOKIE, digest, new_key, valid_key
from ..identity import Identity, identify
from ..limits import address_key
from ..models import SAVE_DAYS


def is_known(request: HttpRequest) -> bool:
    """It came with a key."""
    return valid_key(request.COOKIES.get(KEY_COOKIE)) is not None


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def key_of(request: HttpRequest) -> str:
    key: str = valid_key(request.COOKIES.get(KEY_COOKIE)) or request.META.setdefault("speed.new_key", new_key())
    return key


def identity_of(request: HttpRequest) -> Identity:
    if not is_known(request):
        return Identity(device=device_of(request), player=device_of(request))
    if "speed.identity" not in request.META:
        request.META["speed.identity"] = identify(key_of(request))
    identity: Identity = request.META["speed.identity"]
    return identity


def player_of(request: HttpRequest) -> str:
    return identity_of(request).player


def device_of(request: HttpRequest) -> str:
    return digest(key_of(request))


def address_of(request: HttpRequest) -> str:
    return address_key(request.META.get("REMOTE_ADDR", ""))


def with_key(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Give the browser its key and a CSRF cookie, or renew them."""
    if not request.META.get("CSRF_COOKIE_NEEDS_UPDATE"):  # The page has not already asked for a token.
        get_token(request)
    set_key(response, KEY_COOKIE, key_of(request))
    if former := valid_key(request.COOKIES.get(FORMER_KEY_COOKIE)):
        set_key(response, FORMER_KEY_COOKIE, former)
    patch_cache_control(response, private=True, no_store=True)  # Back must not show it after Forget
    return response


def set_key(response: HttpResponse, cookie: str, key: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(cookie, key, max_age=SAVE_DAYS * 86400, secure=secure, httponly=True, samesite="Lax")
