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
from .wording import seconds

_SQUARES = 10


def lines(replay: Replay, streak: int, link: str) -> list[str]:
    steps = list(record.steps(replay.record))
    day = date_format(date.fromisoformat(replay.day))
    result = {0: _("I won in %(time)s"), 1: _("I lost in %(time)s"), None: _("A draw in %(time)s")}[replay.winner]
    pauses = ngettext("%(count)s pause", "%(count)s pauses", replay.pauses) % {"count": replay.pauses}
    return [
        _("Speed, daily deal of %(day)s") % {"day": day},
        result % {"time": seconds(replay.time_ms)} + f", {pauses}" * bool(replay.pauses),
        ngettext("Streak: %(count)d day", "Streak: %(count)d days", streak) % {"count": streak},
        picture(steps),
        link,
    ]


def picture(steps: Sequence[Step]) -> str:
    """Who led at each tenth of the round: green for the player, red for the computer, and yellow for neither."""

    def square(position: Position) -> str:
        lead = position.cards_left(1) - position.cards_left(0)
        return "🟩" if lead > 0 else "🟥" if lead < 0 else "🟨"

    times = (steps[-1].at * tenth / _SQUARES for tenth in range(1, _SQUARES + 1))
    return "".join(square([step for step in steps if step.at <= at][-1].position) for at in times)
