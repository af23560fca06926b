"""What a challenge says of its sender's round, and how a try compares with it."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine import record
from ..models import Replay
from . import people
from .people import Person, Role
from .wording import seconds_in_text

_SHOWN_MS = 100  # Times are shown to a tenth of a second, and two that look the same are level.


def account(replay: Replay, person: Person) -> list[str]:
    """How their round against the computer went, and anything that made it easier."""
    sentences = [_outcome(replay, person)]
    if _is_later(replay):
        # Translators: Follows the result of a challenge. %(number)d is 2 or more.
        text = _("That was a later try, number %(number)d, and only the first counts.")
        sentences.append(text % {"number": replay.try_number})
    if replay.pauses:
        # Translators: Follows the result of a challenge. %(count)d is how many times.
        text = ngettext("That round had %(count)d pause.", "That round had %(count)d pauses.", replay.pauses)
        sentences.append(text % {"count": replay.pauses})
    if replay.level_changed:
        sentences.append(_("The level changed during that round, and this challenge is at its easiest."))
    return sentences


def compared(own: Replay, theirs: Replay, sender: Person) -> list[str]:
    """The reader's own outcome comes first. Only two first tries are given a verdict."""
    sentences = [*account(own, people.reader()), *account(theirs, sender)]
    if not (_is_later(own) or _is_later(theirs)):
        sentences.append(_verdict(own, theirs, sender))
    return sentences


def _is_later(replay: Replay) -> bool:
    return (replay.try_number or 1) > 1


def _outcome(replay: Replay, person: Person) -> str:
    count = _cards_left(replay)
    wins: dict[Role, str] = {
        # Translators: In a challenge. %(time)s is such as "32.5 s".
        "reader": _("You beat the computer in %(time)s."),
        # Translators: In a challenge. %(time)s is such as "32.5 s".
        "friend": _("Your friend beat the computer in %(time)s."),
        # Translators: In a challenge. %(time)s is such as "32.5 s". %(name)s is a name.
        "named": _("%(name)s beat the computer in %(time)s."),
    }
    others: dict[Role, str] = {
        "reader": ngettext(
            # Translators: In a challenge. %(count)d is a number, %(time)s such as "32.5 s".
            "You ended with %(count)d card left, after %(time)s.",
            "You ended with %(count)d cards left, after %(time)s.",
            count,
        ),
        "friend": ngettext(
            # Translators: In a challenge. %(count)d is a number, %(time)s such as "32.5 s".
            "Your friend ended with %(count)d card left, after %(time)s.",
            "Your friend ended with %(count)d cards left, after %(time)s.",
            count,
        ),
        "named": ngettext(
            # Translators: In a challenge. %(count)d is a number, %(time)s such as "32.5 s". %(name)s is a name.
            "%(name)s ended with %(count)d card left, after %(time)s.",
            "%(name)s ended with %(count)d cards left, after %(time)s.",
            count,
        ),
    }
    return person.said_of(others if count else wins, count=count, time=seconds_in_text(replay.time_ms))


def _verdict(own: Replay, theirs: Replay, sender: Person) -> str:
    """Fewer cards left is better. Of two wins, the quicker is."""
    better: dict[Role, str] = {
        # Translators: Who won a challenge.
        "reader": _("You did better!"),
        # Translators: Who won a challenge.
        "friend": _("Your friend did better."),
        # Translators: Who won a challenge. %(name)s is a name.
        "named": _("%(name)s did better."),
    }
    quicker: dict[Role, str] = {
        # Translators: Who won a challenge. %(time)s is such as "2.5 s".
        "reader": _("You were %(time)s quicker!"),
        # Translators: Who won a challenge. %(time)s is such as "2.5 s".
        "friend": _("Your friend was %(time)s quicker."),
        # Translators: Who won a challenge. %(time)s is such as "2.5 s". %(name)s is a name.
        "named": _("%(name)s was %(time)s quicker."),
    }
    cards_ahead = _cards_left(theirs) - _cards_left(own)
    if cards_ahead:
        return (people.reader() if cards_ahead > 0 else sender).said_of(better)
    ms_ahead = _as_shown(theirs.time_ms) - _as_shown(own.time_ms)
    if own.winner == 0 and ms_ahead:
        return (people.reader() if ms_ahead > 0 else sender).said_of(quicker, time=seconds_in_text(abs(ms_ahead)))
    # Translators: Nobody won a challenge.
    return _("You are level.")


def _as_shown(ms: int) -> int:
    return (ms + _SHOWN_MS // 2) // _SHOWN_MS * _SHOWN_MS


def _cards_left(replay: Replay) -> int:
    *_earlier, last = record.steps(replay.record)
    return last.position.cards_left(0)
