"""Words that replays and the list of rounds share."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from ..engine.table import Mode
from ..models import Replay


def seconds(ms: int | None, places: int = 1) -> str:
    if ms is None:
        return "–"
    return _("%(seconds)s s") % {"seconds": number_format(f"{ms / 1000:.{places}f}", places)}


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
