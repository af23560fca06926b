"""The coach's opening lines: why the round went as it did, and one thing to try."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine.position import OTHER, Seat
from ..engine.record import Step
from ..models import Replay
from . import coach
from .wording import seconds


def why(replay: Replay, steps: Sequence[Step], seat: Seat) -> str:
    won = replay.winner == seat
    if replay.ended != "cards":
        return _without_last_card(replay, won)
    margin = steps[-1].position.cards_left(OTHER[seat] if won else seat)
    if won:
        result = ngettext("Won by %(count)d card", "Won by %(count)d cards", margin) % {"count": margin}
    else:
        result = ngettext("Lost by %(count)d card", "Lost by %(count)d cards", margin) % {"count": margin}
    mine, theirs = coach.figures(steps, seat), coach.figures(steps, OTHER[seat])
    match coach.reason(steps, seat):
        case "speed":
            text = _("%(result)s, on speed: a card that fitted was usually laid in %(mine)s, against %(theirs)s.")
            return text % {
                "result": result,
                "mine": seconds(mine.reaction_ms, 2),
                "theirs": seconds(theirs.reaction_ms, 2),
            }
        case "missed":
            count = coach.missed_chains(steps, seat)
            return ngettext(
                "%(result)s, with a longer chain missed %(count)d time.",
                "%(result)s, with a longer chain missed %(count)d times.",
                count,
            ) % {"result": result, "count": count}
        case "chains":
            text = _("%(result)s, on chains: the longest was %(mine)d, against %(theirs)d.")
            return text % {"result": result, "mine": mine.longest_chain, "theirs": theirs.longest_chain}
        case "covered":
            text = _("%(result)s, on the piles: chances covered by the opponent came to %(mine)d, against %(theirs)d.")
            return text % {"result": result, "mine": mine.covered, "theirs": theirs.covered}
    return _("%(result)s, with no one clear cause.") % {"result": result}


def to_try(moments: Sequence[coach.Wait | coach.MissedChain]) -> str:
    if not moments:
        return _("Try this: while you wait, find the chain in your hand that one card would start.")
    if isinstance(moments[0], coach.Wait):
        return _("Try this: each time a pile changes, look for just two ranks, the one above it and the one below.")
    return _("Try this: when two plays are open, make the one that your next card can follow, and drag it to its pile.")


def _without_last_card(replay: Replay, won: bool) -> str:
    if replay.winner is None:
        return {
            "called_off": _("Called off: time ran out before the first card."),
            "time": _("A draw: time ran out with both at fault, and the same number of cards left."),
        }.get(replay.ended, _("A draw: no flip could have helped either hand."))
    if replay.ended == "resign":
        return _("Won: the opponent resigned.") if won else _("Lost by resigning.")
    if replay.ended == "forfeit":
        return _("Won: the opponent’s clock ran out.") if won else _("Lost: the clock ran out.")
    return _("Won when time ran out.") if won else _("Lost when time ran out.")
