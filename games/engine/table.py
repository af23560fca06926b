"""A table: the cards, who sits at it, and how far the round has come."""

from enum import StrEnum

from msgspec import Struct

from . import record
from .cards import Card, Stack
from .commands import Level
from .position import Pile, Position, Seat


class Mode(StrEnum):
    ONLINE = "online"
    COMPUTER = "computer"
    LOCAL = "local"


class Phase(StrEnum):
    WAITING = "waiting"
    COUNTDOWN = "countdown"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"


UNDER_WAY = frozenset((Phase.COUNTDOWN, Phase.PLAYING))


class Sitter(Struct, frozen=True, gc=False, omit_defaults=True):
    """Who is in a seat."""

    connection: str = ""
    browser: str = ""
    ready: bool = False
    wants_deal: bool = False
    ever_ready: bool = False
    tenancy: int = 0  # numbers a room seat's holders, rising; 0 while it is free
    evicted: int = 0  # tenancies up to this one have been ended


class Change(Struct, frozen=True, gc=False, omit_defaults=True):
    type: str
    seat: Seat | None = None
    card: Card | None = None
    pile: Pile | None = None


class Table(Struct, frozen=True, gc=False, omit_defaults=True):
    mode: Mode
    position: Position
    record: str
    sitters: tuple[Sitter, Sitter]
    level: Level = Level.EASY
    day: str = ""  # the date of a daily deal, which is played once and at one level
    round: int = 1
    phase: Phase = Phase.WAITING
    flips: int = 0
    recycled: Stack = ()  # cards that lay face up before a refill
    clock: int = 0  # milliseconds of play up to `clock_at`, without pauses
    clock_at: int = 0  # in a countdown, the moment at which play starts
    last: Change | None = None
    played: bool = False  # a move has been made here, in any round
    damaged: bool = False  # stands in for a stored table that could not be read

    @property
    def owners(self) -> tuple[Seat, ...]:
        """The seats that have a connection of their own."""
        return (0, 1) if self.mode is Mode.ONLINE else (0,)

    def connected(self, seat: Seat) -> bool:
        if seat == 1 and self.mode is not Mode.ONLINE:
            return self.mode is Mode.COMPUTER or self.connected(0)
        return self.sitters[seat].connection != ""

    def ready(self, seat: Seat) -> bool:
        return self.sitters[seat].ready or (seat == 1 and self.mode is Mode.COMPUTER)

    @property
    def guest_can_be_freed(self) -> bool:
        guest = self.sitters[1]
        return guest.tenancy != 0 and not (guest.connection or guest.ever_ready)


def new_table(mode: Mode, position: Position, level: Level = Level.EASY, day: str = "") -> Table:
    return Table(mode, position, record.begin(position), (Sitter(), Sitter()), level, day)
