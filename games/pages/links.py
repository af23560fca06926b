"""Addresses that leave the page: to share, to scan, or to open a socket at."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe


def absolute(path: str, request: HttpRequest) -> str:
    """A link that can be sent to someone else."""
    return settings.SPEED_PUBLIC_URL + path if settings.SPEED_PUBLIC_URL else request.build_absolute_uri(path)


def socket_of(path: str) -> str:
    """A page's socket has the page's own address, under a prefix."""
    return f"/ws{path}"


def qr_code(link: str) -> SafeString:
    # Any mask can be read, and trying all eight is most of the work.
    code = segno.make(link, error="m", micro=False, mask=2)
    return mark_safe(code.svg_inline(omitsize=True, dark="#10231c", light="#fff", border=3))


def is_only_here(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
