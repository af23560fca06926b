"""What tells one release of the pages from another, and the files that belong to it."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import django
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse

from ..engine.numbers import NUMBERS

_GAMES = Path(__file__).parents[1]


def _entries() -> list[str]:
    folder = Path(settings.STATICFILES_DIRS[0])
    return [str(path.relative_to(folder)) for path in sorted(folder.glob("js/*/main.js"))]


@cache
def release() -> str:
    styles = (f"css/{path.name}" for path in sorted(Path(settings.STATICFILES_DIRS[0]).glob("css/*")))
    names = " ".join(map(static, [*_entries(), *styles, "worker/offline.js"]))
    return _digest(
        f"{names} {NUMBERS} {settings.SPEED_COUNTDOWN_MS}", "templates/**/*.html", "locale/**/*.mo", "pages/faces.py"
    )


@cache
def words_version() -> str:
    return _digest(django.__version__, "locale/*/*/djangojs.mo")


def words_url(language: str) -> str:
    return reverse("words", args=[language, words_version()])


def _digest(text: str, *patterns: str) -> str:
    files = (path.read_bytes() for pattern in patterns for path in sorted(_GAMES.glob(pattern)))
    return sha256(b"".join([text.encode(), *files])).hexdigest()[:12]
