"""What a challenge says of its sender's round, and how a try compares with it."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine import record
from ..models import Replay
from . import people
from .people import Person
from .wording import seconds_in_text

_SHOWN_MS = 100  # Times are shown to a tenth of a second, and two that look the same are level.


def account(replay: Replay, person: Person) -> list[str]:
    """How their round against the computer went, and anything that made it easier."""
    sentences = [_outcome(replay, person)]
    if replay.try_number and replay.try_number > 1:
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
    """Only a first try is given a verdict."""
    sentences = [*account(own, people.reader()), *account(theirs, sender)]
    if (own.try_number or 1) == 1:
        sentences.append(_verdict(own, theirs, sender))
    return sentences


def _outcome(replay: Replay, person: Person) -> str:
    count = _cards_left(replay)
    if replay.winner == 0 and person.is_reader:
        # Translators: In a challenge. %(time)s is such as "32.5 s".
        text = _("You beat the computer in %(time)s.")
    elif replay.winner == 0:
        # Translators: In a challenge. %(name)s is a name, or "Your friend". %(time)s is such as "32.5 s".
        text = _("%(name)s beat the computer in %(time)s.")
    elif person.is_reader:
        text = ngettext(
            # Translators: In a challenge that was not won. %(count)d is a number, and %(time)s such as "32.5 s".
            "You ended with %(count)d card left, after %(time)s.",
            "You ended with %(count)d cards left, after %(time)s.",
            count,
        )
    else:
        text = ngettext(
            # Translators: In a challenge. %(name)s is a name or "Your friend", %(count)d a number, %(time)s a time.
            "%(name)s ended with %(count)d card left, after %(time)s.",
            "%(name)s ended with %(count)d cards left, after %(time)s.",
            count,
        )
    return text % {"name": person.subject, "count": count, "time": seconds_in_text(replay.time_ms)}


def _verdict(own: Replay, theirs: Replay, sender: Person) -> str:
    """Fewer cards left is better. Of two wins, the quicker is."""
    lead = _cards_left(theirs) - _cards_left(own)
    if lead > 0:
        # Translators: Who won a challenge.
        return _("You did better!")
    if lead < 0:
        # Translators: Who won a challenge. %(name)s is a name, or "Your friend".
        return _("%(name)s did better.") % {"name": sender.subject}
    lead = _as_shown(theirs.time_ms) - _as_shown(own.time_ms)
    if own.winner != 0 or not lead:
        # Translators: Nobody won a challenge.
        return _("You are level.")
    if lead > 0:
        # Translators: Who won a challenge. %(time)s is such as "2.5 s".
        return _("You were %(time)s quicker!") % {"time": seconds_in_text(lead)}
    # Translators: Who won a challenge. %(name)s is a name, or "Your friend". %(time)s is such as "2.5 s".
    return _("%(name)s was %(time)s quicker.") % {"name": sender.subject, "time": seconds_in_text(-lead)}


def _as_shown(ms: int) -> int:
    return (ms + _SHOWN_MS // 2) // _SHOWN_MS * _SHOWN_MS


def _cards_left(replay: Replay) -> int:
    *_earlier, last = record.steps(replay.record)
    return last.position.cards_left(0)
