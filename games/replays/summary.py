"""A finished daily deal, in a few lines for a messenger."""

from collections.abc import Sequence
from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine import record
from ..engine.position import Position
from ..engine.record import Step
from ..models import Replay
from .wording import pauses, seconds

_SQUARES = 10


def lines(replay: Replay, streak: int, link: str) -> list[str]:
    steps = list(record.steps(replay.record))
    day = date_format(date.fromisoformat(replay.day))
    results = {
        # Translators: In the text that shares a daily deal's result. %(time)s is such as "12.5 s".
        0: _("I won in %(time)s"),
        # Translators: In the text that shares a daily deal's result. %(time)s is such as "12.5 s".
        1: _("I lost in %(time)s"),
        # Translators: In the text that shares a daily deal's result. %(time)s is such as "12.5 s".
        None: _("A draw in %(time)s"),
    }
    result = results[replay.winner] % {"time": seconds(replay.time_ms)}
    if replay.pauses:
        result = f"{result} · {pauses(replay.pauses)}"
    return [
        # Translators: The first line of the text that shares a daily deal's result. %(day)s is a date.
        _("Speed, daily deal of %(day)s") % {"day": day},
        result,
        # Translators: In the text that shares a daily deal's result. %(count)d is how many days in a row.
        ngettext("Streak: %(count)d day", "Streak: %(count)d days", streak) % {"count": streak},
        picture(steps),
        link,
    ]


def picture(steps: Sequence[Step]) -> str:
    """Who led at each tenth of the round: green for the player, red for the computer, and yellow for neither."""

    def square(position: Position) -> str:
        lead = position.cards_left(1) - position.cards_left(0)
        if lead == 0:
            return "🟨"
        return "🟩" if lead > 0 else "🟥"

    times = (steps[-1].at * tenth / _SQUARES for tenth in range(1, _SQUARES + 1))
    return "".join(square([step for step in steps if step.at <= at][-1].position) for at in times)
