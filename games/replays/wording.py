"""Words that replays, challenges and the list of rounds share."""

from decimal import ROUND_HALF_UP, Decimal

from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine.table import Mode
from ..models import Replay, Room

_ISOLATE = "\u2068"


def seconds(ms: int | None, places: int = 1) -> str:
    if ms is None:
        return "–"
    # Half goes up, as it does in the page, so that one round has one time everywhere.
    rounded = (Decimal(ms) / 1000).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    # Translators: A time in seconds, such as "12.5 s". %(seconds)s is the figure.
    return _("%(seconds)s s") % {"seconds": number_format(rounded, places)}


def seconds_in_text(ms: int | None, places: int = 1) -> str:
    """No line breaks between the figure and its unit."""
    return seconds(ms, places).replace(" ", "\u00a0")


def pauses(count: int) -> str:
    # Translators: Among the facts of a finished round. %(count)s is how often it was paused.
    return ngettext("%(count)s pause", "%(count)s pauses", count) % {"count": count}


def kind_of(replay: Replay) -> str:
    """The kind of opponent, by which bests are kept."""
    if replay.day:
        return "daily"
    return replay.level if replay.mode == Mode.COMPUTER else replay.mode


def kinds() -> dict[str, str]:
    return {
        # Translators: The computer's slowest level.
        "gentle": _("Gentle"),
        # Translators: One of the computer's levels.
        "easy": _("Easy"),
        # Translators: One of the computer's levels.
        "medium": _("Medium"),
        # Translators: One of the computer's levels.
        "hard": _("Hard"),
        # Translators: The level at which the computer plays at the person's own pace.
        "match": _("Match me"),
        # Translators: The deal that is the same for everyone on one date.
        "daily": _("Daily deal"),
        # Translators: A heading over bests from rounds against people over the network.
        "online": _("Online"),
        # Translators: Two people who play on one screen.
        "local": _("One device"),
    }


def way_of_playing(replay: Replay) -> str:
    in_rooms: dict[str, str] = {
        # Translators: What kind of round it was, in the list of rounds and in a replay.
        Room.Kind.FRIENDS: _("With a friend"),
        # Translators: What kind of round it was, in the list of rounds and in a replay.
        Room.Kind.STRANGERS: _("With a stranger"),
        # Translators: What kind of round it was, in the list of rounds and in a replay.
        Room.Kind.MATCH: _("In a party"),
    }
    return in_rooms.get(replay.room_kind) or kinds().get(kind_of(replay), "")


def isolated(name: str) -> str:
    """Marks a person's name within a sentence, for `with_names`. A name has no such mark of its own."""
    return f"{_ISOLATE}{name}{_ISOLATE}"


def with_names(text: str) -> SafeString:
    """The text as HTML, with each marked name in a `bdi` element."""
    parts = str(text).split(_ISOLATE)
    return format_html_join(
        "", "{}", ((format_html("<bdi>{}</bdi>", part) if index % 2 else part,) for index, part in enumerate(parts))
    )
