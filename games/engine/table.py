"""A table: the cards, who sits at it, and how far the round has come."""

from enum import StrEnum
from typing import Literal, TypeAlias

from msgspec import Struct

from . import head_start, record
from .cards import Card, Stack
from .commands import ForfeitReason, Level, OwnPace, Why
from .head_start import EVEN, HeadStart
from .position import Pile, Position, Seat
from .terms import DAILY, PLAIN, Terms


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
BEFORE_PLAY = frozenset((Phase.WAITING, Phase.PAUSED))
NOT_BEGUN = frozenset((Phase.WAITING, Phase.FINISHED))  # No round is begun, so the switches may change.

Ending: TypeAlias = Literal["cards", "draw", "resign", "forfeit", "time", "called_off"]


class Sitter(Struct, frozen=True, gc=False, omit_defaults=True):
    """Who is in a seat."""

    connection: str = ""
    player: str = ""
    ready: bool = False
    wants_deal: bool = False
    ever_ready: bool = False
    tenancy: int = 0  # numbers a room seat's holders, rising; 0 while it is free
    evicted: int = 0  # tenancies up to this one have been ended
    since: int = 0  # when the connection was opened
    away: Why | None = None  # how the last connection ended
    signals: bool = False
    silent_from: int | None = None  # while its connection stalls, in milliseconds of play
    newcomer: bool = False  # took the seat after this round had begun, and has not played in it


class Change(Struct, frozen=True, gc=False, omit_defaults=True):
    type: str
    seat: Seat | None = None
    card: Card | None = None
    pile: Pile | None = None


class PausedBy(Struct, frozen=True, gc=False):
    seat: Seat | None  # None when the server is the cause
    why: Why


class Outcome(Struct, frozen=True, gc=False, omit_defaults=True):
    ended: Ending
    winner: Seat | None
    reason: ForfeitReason | None = None  # of a forfeit that no clock caused


class Clocks(Struct, frozen=True, gc=False, omit_defaults=True):
    """The players' clocks outside play."""

    at: int  # the moment up to which `left` is counted; 0 until somebody starts them
    left: tuple[int, int]
    spent: tuple[int, int] = (0, 0)  # in each one's own pauses and absences
    owner: Seat | None = None  # whose pause or absence this is: the other's clock waits until they are Ready
    charged: tuple[bool, bool] = (False, False)  # whether the time that runs now is added to `spent`
    least: tuple[int, int] = (0, 0)  # what `spent` comes to, however short the latest pause is


class Opponent(Struct, frozen=True, gc=False, omit_defaults=True):
    level: Level
    pace_ms: OwnPace | None = None

    @property
    def name(self) -> str:
        return "match" if self.pace_ms else self.level.value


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
    terms: Terms = PLAIN
    pace_ms: int | None = None  # the computer's, in place of its level's
    beat: int = 0  # the computer's next turn, in milliseconds of play
    easiest: Opponent | None = None  # the slowest that the computer has been in this round
    level_changed: bool = False  # The computer has played this round at more than one level or pace.
    pauses: int = 0
    paused_by: PausedBy | None = None
    clocks: Clocks | None = None
    verdict: Outcome | None = None  # of a round that ended without the last card
    round_trips: tuple[int, int] = (0, 0)  # in milliseconds, as of each seat's latest move
    stalls: tuple[tuple[Seat, int, int], ...] = ()  # whose, from and until when, in milliseconds of play
    revealed: bool = False  # Play has begun in this round, so a hidden start is hidden no longer.
    dealt: tuple[int, int] | None = None  # each player's cards, in a round with a head start
    earned: HeadStart = EVEN  # what the head start will be if it is switched on
    winners: tuple[Seat, ...] = ()  # of the last two rounds
    fumbled: bool = False  # A player has pressed many cards that did not fit, in this round.

    @property
    def outcome(self) -> Outcome:
        """Of a finished round."""
        winner = self.position.winner
        return self.verdict or Outcome("draw" if winner is None else "cards", winner)

    @property
    def forfeit_reason(self) -> ForfeitReason | None:
        return self.verdict.reason if self.verdict else None

    @property
    def stalled(self) -> bool:
        """It is paused for a stall, and goes on by itself."""
        return self.phase is Phase.PAUSED and self.paused_by is not None and self.paused_by.why == "stalled"

    @property
    def between_friends(self) -> bool:
        return self.mode is Mode.ONLINE and not self.terms.fixed

    @property
    def won_twice(self) -> bool:
        """One player has won this round and the one before."""
        return self.phase is Phase.FINISHED and self.winners in ((0, 0), (1, 1))

    @property
    def opponent(self) -> Opponent:
        return Opponent(self.level, self.pace_ms)

    @property
    def tenancies(self) -> tuple[int, int]:
        return self.sitters[0].tenancy, self.sitters[1].tenancy

    def clock_on(self, now: int) -> int:
        """The milliseconds of play so far."""
        return self.clock + max(0, now - self.clock_at) if self.phase is Phase.PLAYING else self.clock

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
        return guest.tenancy != 0 and not (guest.connection or guest.ever_ready or self.terms.fixed)


def new_table(mode: Mode, position: Position, level: Level = Level.EASY, day: str = "", terms: Terms = PLAIN) -> Table:
    return Table(
        mode=mode,
        position=position,
        record=record.begin(position),
        sitters=(Sitter(), Sitter()),
        level=level,
        day=day,
        terms=DAILY if day else terms,
        dealt=head_start.uneven_counts(position),
    )
