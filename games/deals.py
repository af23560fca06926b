"""Where tables get their cards: the operating system's randomness, or the day's deal."""

from random import SystemRandom

from django.utils import timezone
from django.utils.crypto import salted_hmac

from .engine.cards import shuffle_with
from .engine.commands import Level
from .engine.position import deal
from .engine.table import Mode, Table, new_table

shuffle = shuffle_with(SystemRandom())


def today() -> str:
    """The daily deal changes at midnight UTC, for everyone at once."""
    return timezone.now().date().isoformat()


def fresh_table(mode: Mode, day: str = "") -> Table:
    if not day:
        return new_table(mode, deal(shuffle))

    def place(card: str) -> bytes:
        # Keyed with the site's secret, so no number of past deals gives away a future one.
        return salted_hmac("daily deal", f"{day} {card}", algorithm="sha256").digest()

    return new_table(Mode.COMPUTER, deal(lambda cards: tuple(sorted(cards, key=place))), Level.MEDIUM, day)
