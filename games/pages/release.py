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
_NEVER = ("js/types.js",)
_LATER = ("js/replay/", "js/rounds.js", "js/offline.js", "js/party/")  # no table needs these to start


def scripts() -> list[str]:
    folder = Path(settings.STATICFILES_DIRS[0])
    names = (str(path.relative_to(folder)) for path in sorted(folder.glob("js/**/*.js")))
    return [name for name in names if name not in _NEVER]


@cache
def table_scripts() -> list[str]:
    return [static(name) for name in scripts() if not name.startswith(_LATER)]


@cache
def release() -> str:
    styles = (f"css/{path.name}" for path in sorted(Path(settings.STATICFILES_DIRS[0]).glob("css/*")))
    names = " ".join(map(static, [*scripts(), *styles, "worker/offline.js"]))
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
