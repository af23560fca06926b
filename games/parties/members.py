"""Who is in a party. Every change to a party is made under the lock of its row."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation

from ..codes import new_code
from ..models import FormerSeat, Listener, Member, Party, Seat, StoredTable, clock
from ..models.parties import NAMELESS
from ..ordering.base import Gone
from ..rooms import names
from . import join_codes

FEWEST, MOST = 3, 64
MOST_ROWS = 4 * MOST  # with those who were removed


class Full(Exception):
    pass


class Locked(Exception):
    pass


@contextmanager
def locked(code: str) -> Iterator[Party]:
    """The party is saved afterwards. Raises Gone."""
    with transaction.atomic():
        party = Party.objects.select_for_update().filter(code=code).first()
        if party is None:
            raise Gone
        yield party
        party.last_active = clock.now()
        join_codes.save_with_code(party)


def join(code: str, player: str, name: str) -> None:
    """Someone who is in it already, or was removed, stays as they are. Someone who left comes back."""
    with locked(code) as party:
        members = list(party.members.all())
        me = next((member for member in members if member.player == player), None)
        if me and not me.left:
            return
        if party.locked:
            raise Locked
        if sum(not member.removed for member in members) >= MOST or (not me and len(members) >= MOST_ROWS):
            raise Full
        if me:
            party.members.filter(id=me.id).update(removed=False, left=False, seen_at=clock.now())
        else:
            name = names.told_apart(
                names.offered(player) if party.offered_only else name, (each.name for each in members)
            )
            party.members.create(player=player, name=name, late=party.stage > 0, seen_at=clock.now())


def remove(code: str, member: int, left: bool = False) -> None:
    with locked(code) as party:
        party.members.filter(id=member, removed=False).update(removed=True, left=left, keeps_place=party.finished)
        if not left:
            party.members.filter(id=member).update(left=False, claimed_by="")


def restore(code: str, member: int) -> None:
    """Undo a removal. A finished party's places stay as they were."""
    with locked(code) as party:
        if party.members.filter(removed=False).count() >= MOST:
            raise Full
        removed = party.members.filter(id=member, left=False).exclude(name=NAMELESS)
        (removed.filter(keeps_place=True) if party.finished else removed).update(removed=False)


def rename(code: str, member: int) -> None:
    """Replace a name with an offered one."""
    with locked(code) as party:
        _give_offered_names(party, party.members.filter(id=member), salt=new_code())


def change(code: str, setting: str, on: bool) -> None:
    """`setting` is `strict`, `locked` or `offered_only`. Strict play changes only while no stage is under way."""
    with locked(code) as party:
        if setting != "strict" or party.finished or not party.stage:
            setattr(party, setting, on)
        if setting == "offered_only" and on:
            _give_offered_names(party, party.members.all())


def claim(code: str, member: int, player: str) -> None:
    """Ask for a member's place. A browser asks for one at a time, and a place has one request at a time."""
    with locked(code) as party:
        if not party.members.filter(player=player, removed=True, left=False).exists():
            party.members.filter(claimed_by=player).update(claimed_by="")
            party.members.filter(id=member, removed=False, claimed_by="").exclude(player=player).update(
                claimed_by=player
            )


def answer_claim(code: str, member: int, granted: bool) -> list[str]:
    """The place goes to the browser that asked, with its seats. Returns the rooms whose seats have changed."""
    with locked(code) as party:
        place = party.members.filter(id=member).exclude(claimed_by="").first()
        party.members.filter(id=member).update(claimed_by="")
        if place is None or not granted:
            return []
        for second_self in party.members.filter(player=place.claimed_by):
            _erase(party, second_self)
        rooms = StoredTable.objects.lock(party.rooms.values_list("code", flat=True))
        Seat.objects.filter(room__in=rooms, player=place.claimed_by).delete()
        seats = list(Seat.objects.filter(room__in=rooms, player=place.player))
        for seat in seats:
            seat.note_loss(moved=True)
        FormerSeat.objects.filter(room__in=rooms, player=place.claimed_by).delete()
        Seat.objects.filter(id__in=[seat.id for seat in seats]).update(player=place.claimed_by)
        party.members.filter(id=member).update(player=place.claimed_by, seen_at=clock.now())
        return [seat.room_id for seat in seats]


def lock_parties_of(*players: str) -> None:
    """Call this inside a transaction, before any table is locked."""
    places = Member.objects.filter(Q(player__in=players) | Q(claimed_by__in=players))
    parties = Party.objects.filter(Q(host__in=players) | Q(code__in=places.values("party")))
    list(parties.order_by("code").select_for_update().values_list("code"))


def under_way_together(first: str, second: str) -> bool:
    of_first = Member.objects.filter(player=first, removed=False, party__stage__gt=0, party__finished=False)
    return Member.objects.filter(player=second, removed=False, party__in=of_first.values("party")).exists()


def move_player(old: str, new: str) -> None:
    """Two players become one. Where both had a place, one is given up, and it keeps its name and results."""
    for place in Member.objects.filter(player=old).select_related("party"):
        other = Member.objects.filter(party=place.party, player=new).first()
        if other:
            _give_up(place.party, other if other.removed and not place.removed else place)
    Member.objects.filter(player=old).update(player=new)
    Member.objects.filter(claimed_by=old).update(claimed_by="")
    Party.objects.filter(host=old).update(host=new)


def _give_up(party: Party, member: Member) -> None:
    row = party.members.filter(id=member.id)
    row.filter(removed=False).update(removed=True, left=True, keeps_place=party.finished)
    row.update(player=new_code())
    if not party.matches.filter(Q(first=member) | Q(second=member)).exists():
        row.delete()


def forget(player: str) -> None:
    for member in Member.objects.filter(player=player):
        with suppress(Gone), locked(member.party_id) as party:
            _erase(party, member)
    for code in Party.objects.filter(host=player).values_list("code", flat=True):
        with suppress(Gone), locked(code) as party:
            party.host = ""
    Member.objects.filter(claimed_by=player).update(claimed_by="")
    Listener.objects.filter(player=player).delete()


def arrive(code: str, player: str, worker: str, connection: str) -> None:
    Listener.objects.create(id=connection, worker=worker, party=code, player=player)


@transaction.atomic
def depart(connections: Collection[str]) -> None:
    """A member, or the host, counts as here for a little longer."""
    leaving = Listener.objects.filter(id__in=connections)
    for code, player in sorted(set(leaving.values_list("party", "player"))):
        Party.objects.filter(code=code, host=player).update(host_seen_at=clock.now())
        Member.objects.filter(party=code, player=player).update(seen_at=clock.now())
    leaving.delete()


def note_visit(code: str, host: bool) -> None:
    now = clock.now()
    Party.objects.filter(code=code).update(last_active=now, **({"host_seen_at": now} if host else {}))


def _erase(party: Party, member: Member) -> None:
    """Someone who has been in a match leaves a nameless row, which that match's result needs."""
    row = party.members.filter(id=member.id)
    row.filter(removed=False).update(removed=True, left=True, keeps_place=party.finished)
    row.update(name=NAMELESS, player=new_code(), claimed_by="")
    if not party.matches.filter(Q(first=member) | Q(second=member)).exists():
        row.delete()


def _give_offered_names(party: Party, members: QuerySet[Member], salt: str = "") -> None:
    taken = dict(party.members.values_list("id", "name"))
    with translation.override(party.language or None):
        for member in members.exclude(name=NAMELESS):
            offered = names.offered(member.player + salt)
            taken[member.id] = names.told_apart(offered, (name for id_, name in taken.items() if id_ != member.id))
            party.members.filter(id=member.id).update(name=taken[member.id])


def known_as(code: str, player: str, former: str) -> str:
    """Two devices that were both in a party before they were linked keep their two places."""
    return former if former and Member.objects.filter(party=code, player=former).exists() else player
