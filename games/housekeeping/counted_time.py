"""The date as far as the cleanup believes it.

A machine's date can leap, and nothing tells a leap from a site that was switched off. So the site counts the time
that it runs by a steady clock, and leaves out whatever more the date has gained until it has run for another week.
"""

import logging
import math
import time
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max

from ..models import Fact, StoredTable, clock

logger = logging.getLogger(__name__)

DOUBT_DAYS = 7
WORTH_SAYING = timedelta(hours=2)  # Every restart leaves a few minutes uncounted.
_FACT = "counted time"
_HOUR = 3600
_DRIFT = 60  # seconds by which two clocks may differ without either being wrong

_counted_at: float | None = None  # when this process last counted, by its steady clock


@dataclass
class Count:
    """All in seconds."""

    date: float  # when it was last counted, as the date then said
    run: float = 0  # how long the site has run in all
    leaps: list[list[float]] = field(default_factory=list)  # each its length, and the `run` at which it is believed

    @property
    def doubted(self) -> float:
        return sum(length for length, _ in self.leaps)

    def advance(self, date: float, running: float) -> None:
        """To this date, of which the caller can vouch for having run so long. Another worker may have counted since."""
        gained = date - self.date
        self.date = date
        self.run += max(0, min(gained, running))
        if gained > running + _DRIFT:
            self._doubt(gained - running)
        elif gained < 0:
            self._take_back(-gained)
        self.leaps = [leap for leap in self.leaps if leap[1] > self.run]

    def _doubt(self, length: float) -> None:
        # Leaps in one hour of running share an entry, which keeps the list short.
        believed_at = math.ceil(self.run / _HOUR) * _HOUR + DOUBT_DAYS * 24 * _HOUR
        if self.leaps and self.leaps[-1][1] == believed_at:
            self.leaps[-1][0] += length
        else:
            self.leaps.append([length, believed_at])

    def _take_back(self, length: float) -> None:
        """The date has been put right."""
        while self.leaps and length >= self.leaps[-1][0]:
            length -= self.leaps.pop()[0]
        if self.leaps:
            self.leaps[-1][0] -= length


def begin() -> None:
    """Start counting from the last moment that the database knows of, unless it is counting already."""
    Fact.objects.get_or_create(name=_FACT, defaults={"value": _first_count})


def _first_count() -> dict[str, Any]:
    cleanup = Fact.objects.filter(name="cleanup").values_list("value", flat=True).first()
    if cleanup:
        last_known = datetime.fromisoformat(cleanup["at"])
    else:
        last_known = StoredTable.objects.aggregate(last=Max("last_active"))["last"] or clock.now()
    return asdict(Count(last_known.timestamp()))


def count() -> datetime:
    """Add the time that this process has run since it last did so. Returns the date that is believed."""
    global _counted_at
    begin()
    with transaction.atomic():
        counted = Count(**Fact.objects.select_for_update().get(name=_FACT).value)
        now, steady, doubted_before = clock.now(), time.monotonic(), counted.doubted
        counted.advance(now.timestamp(), running=0 if _counted_at is None else steady - _counted_at)
        Fact(_FACT, asdict(counted)).save()
    _counted_at = steady
    if (leap := timedelta(seconds=counted.doubted - doubted_before)) > WORTH_SAYING:
        logger.warning(
            "The date is %s further on than the site has counted. It may have been switched off, or the date may be"
            " wrong. The cleanup leaves that time out until the site has run for %d more days. If the date is right,"
            " `speedsite cleanup` accepts it now.",
            in_words(leap),
            DOUBT_DAYS,
        )
    return now - timedelta(seconds=counted.doubted)


def believe() -> None:
    """An operator vouches for the date."""
    Fact(_FACT, asdict(Count(clock.now().timestamp()))).save()


def doubted() -> timedelta:
    """How far the date is ahead of what is believed. It writes nothing, and notices a leap since the last count."""
    stored = Fact.objects.filter(name=_FACT).values_list("value", flat=True).first()
    if not stored:
        return timedelta()
    counted = Count(**stored)
    counted.advance(clock.now().timestamp(), running=0 if _counted_at is None else time.monotonic() - _counted_at)
    return timedelta(seconds=counted.doubted)


def believed() -> datetime:
    return clock.now() - doubted()


def in_words(length: timedelta) -> str:
    return f"{length.days} days" if length.days > 1 else f"{length // timedelta(hours=1)} hours"
