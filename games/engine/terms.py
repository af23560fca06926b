"""What a table allows. Nothing else need ask what kind of table it is."""

from msgspec import Struct

from .head_start import HeadStart


class Terms(Struct, frozen=True, gc=False, omit_defaults=True):
    strict: bool = False
    fixed: bool = False  # the players can use no switch, and free no seat
    hidden_start: bool = False
    patience_ms: int = 0  # what a player's clock allows; 0 for no clocks
    one_round: bool = False  # no new deal, and no change of level
    decisive: bool = False  # somebody awaits a result: it is never called off, and a draw is dealt again
    head_start: HeadStart | None = None  # None while it is switched off. Once a round is over, it is the next one's.


PLAIN = Terms()
DAILY = Terms(strict=True, fixed=True, hidden_start=True, one_round=True)


def between_strangers(patience_ms: int) -> Terms:
    return Terms(strict=True, fixed=True, hidden_start=True, patience_ms=patience_ms)


def in_a_party(patience_ms: int, strict: bool) -> Terms:
    return Terms(strict=strict, fixed=True, hidden_start=True, patience_ms=patience_ms, one_round=True, decisive=True)
