"""Asking for the seat of a player who is away, and giving up one's own.

A request is for a room, not for one of its seats: whichever holder is at the table can give away the other's.
"""

from collections.abc import Collection
from datetime import timedelta
from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from ..engine.position import BOTH, OTHER
from ..engine.table import Table
from ..identity import hold
from ..limits import SEAT_REQUESTS, OverLimit
from ..models import Connection, FormerSeat, Room, Seat, SeatRequest, StoredTable, clock

MINUTES = 10
_LASTS = timedelta(minutes=MINUTES)

Outcome = SeatRequest.Outcome
Standing: TypeAlias = Literal["granted", "waiting", "calling", "declined", "returned", "taken", "vacant", "lapsed"]
UNANSWERED = (Outcome.OPEN, Outcome.ASKER_AWAY)


class NotSeated(Exception):
    """Only the holder of a seat may answer a request."""


def both_here(table: Table) -> bool:
    return all(table.connected(seat) for seat in BOTH)


@transaction.atomic
def ask(code: str, device: str, address: str) -> None:
    """Nothing is asked unless two others hold the seats of a friend's room. Raises OverLimit."""
    player = hold(device)
    StoredTable.objects.lock([code])
    if _seats(code).exclude(player=player).count() < 2:
        return
    mine = SeatRequest.objects.filter(room=code, player=player)
    if mine.filter(outcome__in=UNANSWERED, expires_at__gt=clock.now()).update(outcome=Outcome.OPEN):
        return
    if not SEAT_REQUESTS.take(f"{code} {address[:16]}"):
        raise OverLimit
    mine.delete()
    SeatRequest.objects.create(room_id=code, player=player, expires_at=clock.now() + _LASTS)


def standing(code: str, player: str) -> Standing:
    """What has become of this player's request. It is `calling` while neither holder is at the table."""
    # Before the seats, since a grant between the two readings deletes it, and that would look like a lapse.
    request = SeatRequest.objects.filter(room=code, player=player, expires_at__gt=clock.now()).first()
    holders = list(Seat.objects.filter(room=code).values_list("player", flat=True))
    if player in holders:
        return "granted"
    if len(holders) < 2:
        return "vacant"
    match request and request.outcome:
        case Outcome.OPEN | Outcome.ASKER_AWAY:
            return "waiting" if _seated_sockets().filter(table=code).exists() else "calling"
        case Outcome.DECLINED:
            return "declined"
        case Outcome.RETURNED:
            return "returned"
        case Outcome.TAKEN:
            return "taken"
    return "lapsed"


def is_asking(code: str, player: str) -> bool:
    return _unanswered().filter(room=code, player=player).exists()


def first_in(rooms: Collection[str]) -> dict[str, SeatRequest]:
    """The oldest open request in each room."""
    requests = _unanswered().filter(room__in=rooms, outcome=Outcome.OPEN)
    return {each.room_id: each for each in requests.order_by("-id")}


@transaction.atomic
def grant(code: str, device: str, request_id: int, table: Table) -> None:
    """Give the asker the other seat, unless its holder is back. Raises NotSeated."""
    own = _own_seat(code, device)
    requests = _unanswered().filter(room=code)
    request = requests.filter(id=request_id).first()
    wanted = _seats(code).exclude(id=own.id).first()
    if request is None or wanted is None or _seats(code).filter(player=request.player).exists():
        return
    if table.connected(OTHER[BOTH[own.number]]):
        if both_here(table):
            requests.update(outcome=Outcome.RETURNED)
        return
    # A new row is a new tenancy, so the table turns out a holder who has come back since it was read.
    wanted.note_loss(FormerSeat.How.GIVEN)
    wanted.delete()
    Seat.objects.create(room_id=code, number=wanted.number, player=request.player)
    FormerSeat.objects.filter(room=code, player=request.player).delete()
    request.delete()
    requests.update(outcome=Outcome.TAKEN)


@transaction.atomic
def decline(code: str, device: str, request_id: int) -> None:
    """Raises NotSeated."""
    _own_seat(code, device)
    _unanswered().filter(room=code, id=request_id).update(outcome=Outcome.DECLINED)


@transaction.atomic
def give_up(code: str, device: str) -> None:
    player = hold(device)
    StoredTable.objects.lock([code])
    if seat := _seats(code).filter(player=player).first():
        seat.note_loss(FormerSeat.How.LEFT)
        seat.delete()
        SeatRequest.objects.filter(room=code).delete()


def review(changed: Collection[Connection]) -> set[str]:
    """After these sockets have come or gone, let no request outlive its reason. Returns the rooms that have any."""
    asked = set(_unanswered().filter(room__in={each.table_id for each in changed}).values_list("room", flat=True))
    if not asked:
        return asked
    watchers = {each.player for each in changed if each.seat is None}
    sat_at = asked & {each.table_id for each in changed if each.seat is not None}
    seats_in_use = _seated_sockets().filter(table__in=sat_at).values("table").annotate(n=Count("seat", distinct=True))
    watching = Exists(Connection.objects.live().filter(table=OuterRef("room"), player=OuterRef("player")))
    with transaction.atomic():
        StoredTable.objects.lock(asked)
        requests = _unanswered().filter(room__in=asked)
        # The row of a holder who has just gone may still be there, so someone must have sat down since the asking.
        came_back = _seated_sockets().filter(table=OuterRef("room"), since__gt=OuterRef("expires_at") - _LASTS)
        both_seated = requests.filter(room__in=seats_in_use.filter(n=2).values("table"))
        both_seated.filter(Exists(came_back)).update(outcome=Outcome.RETURNED)
        requests.filter(watching, player__in=watchers).update(outcome=Outcome.OPEN)
        requests.filter(~watching, player__in=watchers).update(outcome=Outcome.ASKER_AWAY)
    return asked


def _own_seat(code: str, device: str) -> Seat:
    player = hold(device)
    StoredTable.objects.lock([code])
    seat = _seats(code).filter(player=player).first()
    if seat is None:
        raise NotSeated
    return seat


def _seats(code: str) -> QuerySet[Seat]:
    return Seat.objects.filter(room=code, room__kind=Room.Kind.FRIENDS)


def _seated_sockets() -> QuerySet[Connection]:
    return Connection.objects.live().filter(seat__isnull=False)


def _unanswered() -> QuerySet[SeatRequest]:
    return SeatRequest.objects.filter(outcome__in=UNANSWERED, expires_at__gt=clock.now())
