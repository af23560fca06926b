"""Where the catalogues are, and how a message is known in them."""

from pathlib import Path

from django.conf import settings
from django.utils.translation import to_locale
from polib import POEntry

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "games" / "locale"
TEMPLATE = FOLDER / "django.pot"

Key = tuple[str | None, str, str]


def catalogues() -> dict[str, Path]:
    """By language. The one that the code is written in has none."""
    codes = (code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE)
    return {code: FOLDER / to_locale(code) / "LC_MESSAGES" / "django.po" for code in codes}


def key(entry: POEntry) -> Key:
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def is_for_script(entry: POEntry) -> bool:
    return any(path.endswith(".js") for path, _line in entry.occurrences)
