"""The rounds that one player has finished, a page at a time."""

from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from ..engine.position import OTHER, Seat
from ..models import Player, Replay, Room
from ..models import Seat as SeatRow
from . import advice, people, progress, wording
from .coach import Figures

PAGE = 30


class Played(NamedTuple):
    replay: Replay
    seat: Seat
    room: str  # if the player still has their seat there
    friend: str  # the other's name, in a friend's room

    @property
    def readable(self) -> bool:
        return self.replay.personal and bool(self.replay.figures)

    @property
    def won(self) -> bool:
        return self.replay.winner == self.seat

    @property
    def reaction_ms(self) -> int | None:
        return Figures(*self.replay.figures[self.seat]).reaction_ms if self.readable else None

    @property
    def kind(self) -> str:
        return wording.way_of_playing(self.replay)

    @property
    def result(self) -> str:
        if self.replay.ended == "called_off":
            # Translators: A round's result, in the list of rounds.
            return _("Called off")
        if self.replay.winner is None:
            # Translators: A round's result, in the list of rounds.
            return _("Draw")
        if not self.replay.personal:
            # Translators: A round's result, in the list of rounds. %(name)s is "Player 1" or "Player 2".
            return _("%(name)s won") % {"name": people.numbered(self.replay.winner).label}
        if self.won:
            # Translators: The reader's result, in the list of rounds.
            return _("Won")
        # Translators: The reader's result, in the list of rounds.
        return _("Lost")

    @property
    def ending(self) -> str:
        """Nothing, for a round that the cards ended."""
        if self.replay.winner is None:
            return ""
        return advice.ending(
            self.replay, people.in_seat(self.replay, OTHER[self.replay.winner], self.seat, self.friend)
        )


def rounds_of(player: str, before: Replay | None = None) -> tuple[list[Played], bool]:
    """The newest first, and whether there are more."""
    older = Replay.objects.order_by("-finished_at", "-id")
    if before:
        older = older.filter(~Q(finished_at=before.finished_at, id__gte=before.id), finished_at__lte=before.finished_at)
    # One query for each seat, so that each reads only the top of its index.
    in_first_seat = older.filter(first_player=player)
    in_second_seat = older.filter(second_player=player).exclude(first_player=player)
    found = [*in_first_seat[: PAGE + 1], *in_second_seat[: PAGE + 1]]
    replays = sorted(found, key=lambda replay: (replay.finished_at, replay.id), reverse=True)[:PAGE]
    progress.read(replays)
    return as_played(player, replays), len(found) > PAGE


def as_played(player: str, replays: list[Replay]) -> list[Played]:
    """`replays` are rounds in which the player had a seat."""
    seats = SeatRow.objects.filter(player=player, room__in={each.room for each in replays if each.room})
    own_rooms = set(seats.values_list("room", flat=True))
    friends = {each.id: _friend_in(each, player) for each in replays}
    names = dict(Player.objects.filter(id__in=set(friends.values()) - {""}).values_list("id", "name"))
    return [
        Played(
            replay=each,
            seat=people.seat_of(each, player) or 0,
            room=each.room if each.room in own_rooms else "",
            friend=names.get(friends[each.id], ""),
        )
        for each in replays
    ]


def _friend_in(replay: Replay, player: str) -> str:
    if replay.room_kind != Room.Kind.FRIENDS or not replay.personal:
        return ""
    return replay.second_player if replay.first_player == player else replay.first_player
