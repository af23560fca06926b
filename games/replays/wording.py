"""Words that replays and the list of rounds share."""

from decimal import ROUND_HALF_UP, Decimal

from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from ..engine.table import Mode
from ..models import Replay

_ISOLATE = "\u2068"


def seconds(ms: int | None, places: int = 1) -> str:
    if ms is None:
        return "–"
    # Half goes up, as it does in the page, so that one round has one time everywhere.
    rounded = (Decimal(ms) / 1000).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return _("%(seconds)s s") % {"seconds": number_format(rounded, places)}


def kind_of(replay: Replay) -> str:
    return "daily" if replay.day else replay.level if replay.mode == Mode.COMPUTER else replay.mode


def kinds() -> dict[str, str]:
    return {
        "easy": _("Easy"),
        "medium": _("Medium"),
        "hard": _("Hard"),
        "match": _("Match me"),
        "daily": _("Daily deal"),
        "online": _("Online"),
        "local": _("One device"),
    }


def ending(replay: Replay) -> str:
    """Nothing, for a round that the cards ended."""
    return {"resign": _("resigned"), "forfeit": _("forfeited"), "time": _("on time")}.get(replay.ended, "")


def isolated(name: str) -> str:
    """Marks a person's name within a sentence, for `with_names`. A name has no such mark of its own."""
    return f"{_ISOLATE}{name}{_ISOLATE}"


def with_names(text: str) -> SafeString:
    """The text as HTML, with each marked name in a `bdi` element."""
    parts = str(text).split(_ISOLATE)
    return format_html_join(
        "", "{}", ((format_html("<bdi>{}</bdi>", part) if index % 2 else part,) for index, part in enumerate(parts))
    )
