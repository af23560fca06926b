"""The coach's opening lines: why the round went as it did, and one thing to try."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine.position import OTHER, Seat
from ..engine.record import Step
from ..models import Replay
from . import coach
from .wording import seconds

_NOTICEABLE_MS = 80


def why(replay: Replay, steps: Sequence[Step], seat: Seat, names: tuple[str, str], own: bool) -> str:
    """The round as `seat` met it. `names` has that seat's first, and `own` says that the reader sat there."""
    if replay.winner is None:
        return {
            "called_off": _("Called off: time ran out before the first card."),
            "time": _("A draw: time ran out with both at fault, and the same number of cards left."),
        }.get(replay.ended, _("A draw: no flip could have helped either hand."))
    won = replay.winner == seat
    if own:
        result = _("You won") if won else _("You lost")
    else:
        result = (_("%(name)s won") if won else _("%(name)s lost")) % {"name": names[0]}
    if replay.ended == "resign":
        return (_("%(result)s by resignation.") if won else _("%(result)s by resigning.")) % {"result": result}
    if reason := (replay.notes or {}).get("forfeit"):
        text = (
            _("%(result)s: the loser was removed from the party.")
            if reason == "removed"
            else _("%(result)s: the loser left the party.")
        )
        return text % {"result": result}
    if replay.ended != "cards":
        text = _("%(result)s on the clock.") if replay.ended == "forfeit" else _("%(result)s when time ran out.")
        return text % {"result": result}
    margin = steps[-1].position.cards_left(OTHER[seat] if won else seat)
    text = ngettext("%(result)s by %(count)d card", "%(result)s by %(count)d cards", margin)
    return _with_cause(text % {"result": result, "count": margin}, steps, seat, names, coach.links_of(replay.notes))


def about_link(link: coach.Link, name: str) -> str:
    """Empty unless the link mattered."""
    values = {"name": name, "lag": seconds(link.lag_ms, 2), "stalled": seconds(link.stalled_ms)}
    lag = _("%(name)s: the link added %(lag)s to each answer, which these times leave out.")
    stall = _("%(name)s: the link stalled for %(stalled)s of play, which these times leave out.")
    return " ".join([lag % values] * (link.lag_ms >= _NOTICEABLE_MS) + [stall % values] * bool(link.stalled_ms))


def to_try(moments: Sequence[coach.Wait | coach.MissedChain]) -> str:
    if not moments:
        return _("while you wait, find the chain in your hand that one card would start.")
    if isinstance(moments[0], coach.Wait):
        return _("each time a pile changes, look for just two ranks, the one above it and the one below.")
    return _("when two plays are open, make the one that your next card can follow, and drag it to its pile.")


def _with_cause(
    result: str, steps: Sequence[Step], seat: Seat, names: tuple[str, str], links: Sequence[coach.Link]
) -> str:
    both = [coach.figures(steps, each, links[each]) for each in (seat, OTHER[seat])]
    values: Sequence[object]
    match coach.reason(steps, seat, links):
        case "speed":
            text = _("%(result)s, on speed. The usual time to lay a card that fitted: %(figures)s.")
            values = [seconds(each.reaction_ms, 2) for each in both]
        case "missed":
            count = coach.missed_chains(steps, seat)
            return ngettext(
                "%(result)s, with a longer chain missed %(count)d time.",
                "%(result)s, with a longer chain missed %(count)d times.",
                count,
            ) % {"result": result, "count": count}
        case "chains":
            text = _("%(result)s, on chains. The longest: %(figures)s.")
            values = [each.longest_chain for each in both]
        case "covered":
            text = _("%(result)s, on the piles. Chances lost to the other’s cards: %(figures)s.")
            values = [each.covered for each in both]
        case _:
            return _("%(result)s, with no one clear cause.") % {"result": result}
    figures = "; ".join(f"{name} — {value}" for name, value in zip(names, values, strict=True))
    return text % {"result": result, "figures": figures}
