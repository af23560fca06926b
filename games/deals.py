"""Where tables get their cards: the operating system's randomness, or the day's deal."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils.crypto import salted_hmac

from .engine import stored
from .engine.cards import Card, Stack
from .engine.commands import Level
from .engine.lifecycle import Dealer
from .engine.position import deal
from .engine.table import Mode, Phase, Table, new_table
from .engine.terms import PLAIN, Terms
from .models import SaveSlot, clock

_LOT_BYTES = 16  # so many that two cards never draw the same lot


def shuffle(cards: Sequence[Card]) -> Stack:
    """Each card draws a lot. They are drawn together, since each call for randomness gives up the interpreter."""
    lots = secrets.token_bytes(_LOT_BYTES * len(cards))
    drawn = [(lots[_LOT_BYTES * place : _LOT_BYTES * (place + 1)], card) for place, card in enumerate(cards)]
    return tuple(card for _, card in sorted(drawn))


def today() -> str:
    """In UTC. A page asks for the date where it is."""
    return clock.now().date().isoformat()


def open_days() -> list[str]:
    """The dates that it now is, in any time zone."""
    return sorted({(clock.now() + timedelta(hours=hours)).date().isoformat() for hours in (-12, 0, 14)})


def fresh_table(mode: Mode, day: str = "", terms: Terms = PLAIN) -> Table:
    if day:
        return new_table(Mode.COMPUTER, deal(lambda cards: _days_order(day, cards)), Level.MEDIUM, day)
    return new_table(mode, deal(shuffle), terms=terms)


def dealer_for(day: str) -> Dealer:
    """A daily deal's refills come from the day too, so that the same play meets the same cards."""

    def refill(cards: Sequence[Card]) -> Stack:
        return _days_order(f"{day} {''.join(cards)}", cards)

    return Dealer(refill if day else shuffle, settings.SPEED_COUNTDOWN_MS)


def _days_order(seed: str, cards: Sequence[Card]) -> Stack:
    # Keyed with the site's secret, so no number of past deals gives away a future one.
    return tuple(
        sorted(cards, key=lambda card: salted_hmac("daily deal", f"{seed} {card}", algorithm="sha256").digest())
    )


def is_under_way(state: str) -> bool:
    """Whether a stored table's round has been begun, and can still be finished."""
    with suppress(stored.NewerFormat):
        if table := stored.load(state):
            return table.phase not in (Phase.WAITING, Phase.FINISHED)
    return False


def unfinished_days(player: str) -> list[str]:
    """The daily deals that the player has begun lately, and can still finish."""
    recent = SaveSlot.objects.filter(owner=player, day__gte=days_ago(2)).values_list("day", "state")
    return [day for day, state in recent if is_under_way(state)]


def may_play(player: str, day: str) -> bool:
    """A deal that was opened can be finished after its date has passed everywhere."""
    return day in open_days() or SaveSlot.objects.filter(owner=player, day=day).exists()


def days_ago(days: int) -> str:
    return (clock.now() - timedelta(days=days)).date().isoformat()
