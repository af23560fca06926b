"""A replay as its page shows it: the frames for the board, and each player's figures and moments."""

import json
from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString

from ..engine import record
from ..engine.cards import Card
from ..engine.head_start import uneven_counts
from ..engine.position import BOTH, OTHER, Position, Seat
from ..engine.record import Step
from ..models import Replay
from . import advice, charts, coach
from .people import Person

_SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_AS_TEXT = "\ufe0e"  # Without it, a phone draws a suit as an emoji.


def context_for(replay: Replay, below: Seat, people: Sequence[Person]) -> dict[str, object]:
    """`people` is by seat."""
    steps = list(record.steps(replay.record))
    most = max(steps[0].position.cards_left(seat) for seat in BOTH)
    delays = coach.delays_of(replay.notes)
    moments = {
        seat: coach.moments(steps, seat, delays[seat], replay.time_ms)
        for seat in BOTH
        if people[seat].role != "computer"
    }
    sides = [
        {
            "seat": seat,
            "person": people[seat],
            "figures": coach.Figures(*replay.figures[seat]),
            "dealt": steps[0].position.cards_left(seat),
            "moments": [_shown(moment) for moment in moments.get(seat, ())],
            "delays": advice.about_delays(delays[seat]),
            "line": charts.cards_left(steps, seat, most),
        }
        for seat in (below, OTHER[below])
    ]
    return {
        "sides": sides,
        "why": " ".join(advice.why(replay, steps, below, people)),
        "to_try": advice.to_try(moments[below]),
        "uneven": uneven_counts(steps[0].position) is not None,
        "most": most,
        "last_at": steps[-1].at,
        "last_step": len(steps) - 1,
        "frames": json.dumps([_frame(step, below) for step in steps], separators=(",", ":")),
    }


def from_side(position: Position, side: Seat) -> Position:
    """With that seat's cards first."""
    if side == 0:
        return position
    return Position(position.hands[::-1], position.decks[::-1], position.centre, position.reserves)


def _shown(moment: coach.Wait | coach.MissedChain) -> dict[str, object]:
    shown = moment._asdict() | {"card": _card(moment.card), "marks": moment.card, "piles": ""}
    if isinstance(moment, coach.MissedChain):
        shown["line"] = [(_card(card), pile) for card, pile in moment.line]
        shown["marks"] = " ".join(card for card, _pile in moment.line)
        shown["piles"] = "".join(str(pile) for _card, pile in moment.line)
    return shown


def _card(card: Card) -> SafeString:
    """The script gives the rank the language's own letter, for a reader who has chosen those on the cards."""
    rank, suit = card[0], card[1]
    text = '<b class="figure"><span data-rank="{}">{}</span>{}</b>'
    return format_html(text, rank, rank.replace("T", "10"), _SUIT_SIGNS[suit] + _AS_TEXT)


def _frame(step: Step, below: Seat) -> dict[str, object]:
    position = from_side(step.position, below)
    return {
        "at": step.at,
        "hands": position.hands,
        "decks": [len(deck) for deck in position.decks],
        "centre": position.tops,
        "reserves": [len(reserve) for reserve in position.reserves],
        "flipped": step.seat is not None and step.card is None,
    }
