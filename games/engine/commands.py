"""What can be asked of a table, and why it may say no."""

from enum import StrEnum
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from .cards import RANK, Card
from .position import Pile, Seat
from .terms import Terms

Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
OwnPace: TypeAlias = Annotated[int, Meta(ge=300, le=4500)]
Why: TypeAlias = Literal["pause", "hidden", "dropped", "left", "moved", "restart", "restored", "stalled"]
ForfeitReason: TypeAlias = Literal["removed", "left"]


class Level(StrEnum):
    GENTLE = "gentle"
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
    why: object = None  # "hidden" or "left"; anything else is a plain pause, as unknown fields are ignored


class NewDeal(Struct, frozen=True, tag="new_deal"):
    round: Count


class KeepDeal(Struct, frozen=True, tag="keep_deal"):
    pass


class SetLevel(Struct, frozen=True, tag="level"):
    level: Level
    pace_ms: OwnPace | None = None  # in place of the level's


class SetStrict(Struct, frozen=True, tag="strict"):
    on: bool


class SetHeadStart(Struct, frozen=True, tag="head_start"):
    on: bool


class Fumbled(Struct, frozen=True, tag="fumbled"):
    """The sender has pressed so many cards that did not fit that strict play is worth offering."""

    round: Count


class Resign(Struct, frozen=True, tag="resign"):
    round: Count


class FreeSeat(Struct, frozen=True, tag="free_seat"):
    """The maker takes the second seat back from a guest who never played."""


class Join(Struct, frozen=True):
    connection: str
    player: str
    tenancy: int = 0
    since: int = 0  # when the connection was opened: an older one does not oust a newer
    why: Why = "moved"  # what became of the connection that it replaces
    signals: bool = False  # The client evens out delays, and understands a stall.


class Leave(Struct, frozen=True):
    connection: str
    lapsed: bool = False  # noticed some unknown time after it happened
    why: Why = "dropped"


class Mend(Struct, frozen=True):
    """What the database says of a room, read when the table's tenancies were `known`."""

    known: tuple[int, int]
    held: tuple[int, int]
    terms: Terms


class Forfeit(Struct, frozen=True):
    """The seat's player has been sent away, or has left for good."""

    reason: ForfeitReason | None = None


class CallOff(Struct, frozen=True):
    """The round is no longer wanted, and has no winner."""


class Stall(Struct, frozen=True):
    """The seat's connection has been silent for `silent_ms`. With 0, it has been heard again."""

    connection: str
    silent_ms: int


class Tick(Struct, frozen=True):
    """Whatever time has brought: the end of a countdown, or of a clock."""

    up_since: int = 0  # the server has been without a fault since then


class Turn(Struct, frozen=True):
    """The computer's turn has come."""

    allowance_ms: int = 0  # added to its next wait, for a person with a long round trip


PlayerCommand: TypeAlias = (
    Ready | Play | Flip | Pause | NewDeal | KeepDeal | SetLevel | SetStrict | SetHeadStart | Fumbled | Resign | FreeSeat
)
Command: TypeAlias = PlayerCommand | Join | Leave | Mend | Forfeit | CallOff | Stall | Tick | Turn
