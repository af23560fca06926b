"""A device's kind of browser, by which a player tells their linked devices apart."""

from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest

from ..models import Device, clock
from .visitor import device_of

# A word in the User-Agent header, and its name. Browsers name one another there, so the first that is found counts.
_BROWSERS = {
    "Edg": "Edge",
    "OPR": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "YaBrowser": "Yandex",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "Linux": "Linux",
}
_SEEN_TO_WITHIN = timedelta(minutes=5)


def browser_of(request: HttpRequest) -> str:
    """Such as `Firefox · Android`. Empty if neither is known."""
    agent = request.headers.get("User-Agent", "")
    found = (next((name for word, name in names.items() if word in agent), "") for names in (_BROWSERS, _SYSTEMS))
    return " · ".join(filter(None, found))


def note_linked_device(request: HttpRequest) -> None:
    """Keep up what the list of linked devices says of this one."""
    now = clock.now()
    stale = Device.objects.filter(Q(seen_at=None) | Q(seen_at__lt=now - _SEEN_TO_WITHIN), id=device_of(request))
    if stale.exists():
        stale.update(seen_at=now, browser=browser_of(request))
