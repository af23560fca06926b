"""What can be asked of a table, and why it may say no."""

from enum import StrEnum
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from .cards import RANK, Card
from .position import Pile, Seat

Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Refusal(StrEnum):
    """In the order in which they are checked."""

    SLOW_DOWN = "slow_down"
    BAD_MESSAGE = "bad_message"
    NOT_ALLOWED = "not_allowed"
    UNAVAILABLE = "unavailable"
    STALE = "stale"
    NOT_PLAYING = "not_playing"
    NOT_IN_HAND = "not_in_hand"
    DOES_NOT_FIT = "does_not_fit"
    NOT_BLOCKED = "not_blocked"


class Ready(Struct, frozen=True, tag="ready"):
    seat: Seat | None = None


class Play(Struct, frozen=True, tag="play"):
    round: Count
    card: Card
    pile: Pile | None

    def __post_init__(self) -> None:
        if self.card not in RANK:
            raise ValueError("not a card")


class Flip(Struct, frozen=True, tag="flip"):
    round: Count
    flips: Count


class Pause(Struct, frozen=True, tag="pause"):
    pass


class NewDeal(Struct, frozen=True, tag="new_deal"):
    round: Count


class KeepDeal(Struct, frozen=True, tag="keep_deal"):
    pass


class SetLevel(Struct, frozen=True, tag="level"):
    level: Level


class FreeSeat(Struct, frozen=True, tag="free_seat"):
    """The maker takes the second seat back from a guest who never played."""


class Join(Struct, frozen=True):
    connection: str
    browser: str
    tenancy: int = 0


class Leave(Struct, frozen=True):
    connection: str
    lapsed: bool = False  # noticed some unknown time after it happened


class Start(Struct, frozen=True):
    """The countdown has run out."""


PlayerCommand: TypeAlias = Ready | Play | Flip | Pause | NewDeal | KeepDeal | SetLevel | FreeSeat
Command: TypeAlias = PlayerCommand | Join | Leave | Start
