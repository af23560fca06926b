"""Who is asking for a page: a device, known by the key in its cookie, at an address."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.cache import patch_cache_control

from ..codes import FORMER_KEY_COOKIE, KEY_COOKIE, digest, new_key, valid_key
from ..identity import Identity, identify, key_in, note_visit
from ..limits import address_key
from ..models import SAVE_DAYS, Device, ForgottenDevice

FORGOTTEN_HEADER = "Speed-Forgotten"  # tells a page to empty the browser's storage


def is_known(request: HttpRequest) -> bool:
    """It came with a key."""
    return valid_key(request.COOKIES.get(KEY_COOKIE)) is not None


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _may_have_key(request: HttpRequest) -> bool:
    """A browser leaves its key off a form that another site posts, so a new one there would replace the real one."""
    return is_known(request) or request.method in ("GET", "HEAD")


def _key_of(request: HttpRequest) -> str:
    if not _may_have_key(request):
        raise PermissionDenied(f"the {KEY_COOKIE} cookie is missing")
    if "speed.key" not in request.META:
        request.META["speed.key"] = key_in(request.COOKIES) or new_key()
    key: str = request.META["speed.key"]
    return key


def identity_of(request: HttpRequest) -> Identity:
    """Raises PermissionDenied for a POST that came without a key, as `player_of` and `device_of` do."""
    if not is_known(request):
        return Identity(device=device_of(request), player=device_of(request))
    if "speed.identity" not in request.META:
        request.META["speed.identity"] = identify(_key_of(request))
    identity: Identity = request.META["speed.identity"]
    return identity


def player_of(request: HttpRequest) -> str:
    return identity_of(request).player


def device_of(request: HttpRequest) -> str:
    return digest(_key_of(request))


def devices_of(request: HttpRequest) -> list[tuple[Device, bool]]:
    """The linked devices, each with whether it is the one that asks, which comes first. Empty if there is only one."""
    device, player = identity_of(request)
    found = sorted(Device.objects.filter(player=player), key=lambda each: (each.id != device, each.browser, each.id))
    return [(each, each.id == device) for each in found] if len(found) > 1 else []


def was_forgotten(request: HttpRequest) -> bool:
    """Its player was forgotten from another device, and its storage still holds what was deleted."""
    return is_known(request) and ForgottenDevice.objects.of(device_of(request)).exists()


def address_of(request: HttpRequest) -> str:
    return address_key(request.META.get("REMOTE_ADDR", ""))


def with_key(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Give the device its key and a CSRF cookie, or renew them."""
    patch_cache_control(response, private=True, no_store=True)  # Back must not show it after Forget
    if not _may_have_key(request):
        return response
    if not request.META.get("CSRF_COOKIE_NEEDS_UPDATE"):  # The page has not already asked for a token.
        get_token(request)
    secure = request.is_secure() or settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        KEY_COOKIE, _key_of(request), max_age=SAVE_DAYS * 86400, secure=secure, httponly=True, samesite="Lax"
    )
    if FORMER_KEY_COOKIE in request.COOKIES:
        response.delete_cookie(FORMER_KEY_COOKIE, samesite="Lax")
    if is_known(request):
        note_visit(device_of(request))
    return response
