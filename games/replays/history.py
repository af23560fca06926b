"""The rounds that one browser has finished, a page at a time, and its bests."""

from typing import NamedTuple

from django.db.models import Q

from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..models import Best, Player, Replay
from ..models import Seat as SeatRow
from . import progress, wording
from .coach import Figures

PAGE = 30


class Played(NamedTuple):
    replay: Replay
    seat: Seat
    room: str  # if the browser still has its seat there
    friend: str = ""  # the opponent's name, in a friend's room

    @property
    def personal(self) -> bool:
        return self.replay.mode != Mode.LOCAL

    @property
    def readable(self) -> bool:
        return self.personal and bool(self.replay.figures)

    @property
    def won(self) -> bool:
        return self.replay.winner == self.seat

    @property
    def reaction_ms(self) -> int | None:
        return Figures(*self.replay.figures[self.seat]).reaction_ms if self.readable else None

    @property
    def kind(self) -> str:
        return wording.kinds().get(wording.kind_of(self.replay), "")

    @property
    def ending(self) -> str:
        return wording.ending(self.replay)


class Shown(NamedTuple):
    value: int
    replay: str  # empty once it has expired


def seat_of(replay: Replay, player: str | None) -> Seat | None:
    return next((seat for seat in BOTH if (replay.first_player, replay.second_player)[seat] == player), None)


def own_rooms(player: str, replays: list[Replay]) -> set[str]:
    seats = SeatRow.objects.filter(player=player, room__in={replay.room for replay in replays if replay.room})
    return set(seats.values_list("room", flat=True))


def rounds_of(player: str, before: Replay | None = None) -> tuple[list[Played], bool]:
    """The newest first, and whether there are more."""
    older = Replay.objects.order_by("-finished_at", "-id")
    if before:
        older = older.filter(~Q(finished_at=before.finished_at, id__gte=before.id), finished_at__lte=before.finished_at)
    # One query for each seat, so that each reads only the top of its index.
    found = [*older.filter(first_player=player)[: PAGE + 1], *older.filter(second_player=player)[: PAGE + 1]]
    replays = sorted(found, key=lambda replay: (replay.finished_at, replay.id), reverse=True)[:PAGE]
    progress.read(replays)
    rooms = own_rooms(player, replays)
    others = {
        each.id: each.second_player if each.first_player == player else each.first_player
        for each in replays
        if each.between_friends
    }
    names = dict(Player.objects.filter(id__in=others.values()).values_list("id", "name"))
    rounds = [
        Played(
            each, seat_of(each, player) or 0, each.room * (each.room in rooms), names.get(others.get(each.id, ""), "")
        )
        for each in replays
    ]
    return rounds, len(found) > PAGE


def bests(player: str) -> dict[str, dict[str, Shown]]:
    """By the kind of opponent's name, and then by figure."""
    rows = list(Best.objects.filter(player=player))
    kept = set(Replay.objects.filter(id__in=[row.replay for row in rows]).values_list("id", flat=True))
    by_kind = {
        name: {
            row.figure: Shown(abs(row.score), row.replay if row.replay in kept else "")
            for row in rows
            if row.kind == kind
        }
        for kind, name in wording.kinds().items()
    }
    return {name: figures for name, figures in by_kind.items() if figures}
