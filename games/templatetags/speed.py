from functools import cache
from hashlib import sha256
from pathlib import Path

import django
import segno
from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext

register = template.Library()

_SIGNS = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})


@register.filter
def absolute(path: str, request: HttpRequest) -> str:
    """A link that can be sent to someone else."""
    return settings.SPEED_PUBLIC_URL + path if settings.SPEED_PUBLIC_URL else request.build_absolute_uri(path)


@register.filter
def qr_code(link: str) -> SafeString:
    code = segno.make(link, error="m", micro=False)
    return mark_safe(code.svg_inline(omitsize=True, dark="#10231c", light="#fff", border=3))


@register.filter
def card_name(card: str) -> str:
    return card.translate(_SIGNS) + "\ufe0e"


@register.filter
def seconds(ms: int | None, places: int = 1) -> str:
    if ms is None:
        return "–"
    return gettext("%(seconds)s s") % {"seconds": number_format(f"{ms / 1000:.{places}f}", places)}


@register.simple_tag
def words_url() -> str:
    return reverse("words", args=[get_language(), _words_version()])


@cache
def _words_version() -> str:
    catalogues = sorted((Path(__file__).parent.parent / "locale").glob("*/*/djangojs.mo"))
    return sha256(b"".join([django.__version__.encode(), *map(Path.read_bytes, catalogues)])).hexdigest()[:12]


@register.simple_tag
@cache
def table_modules() -> list[str]:
    """Named up front, so that a slow link fetches them together and not import by import."""
    folder = Path(settings.STATICFILES_DIRS[0]) / "js"
    paths = (path for path in sorted(folder.rglob("*.js")) if path.name not in ("replay.js", "types.js"))
    return [f"js/{path.relative_to(folder)}" for path in paths]
