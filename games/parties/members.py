"""Who is in a party, and under what name."""

from collections.abc import Iterable
from contextlib import suppress

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from .. import identity
from ..codes import new_code
from ..models import Member, Party, clock
from ..models.parties import Claim
from ..ordering.base import Gone
from ..rooms import names
from .locking import Refused, locked

FEWEST, MOST = 3, 64
MOST_ROWS = 4 * MOST  # with those who have left or were removed


@transaction.atomic
def join(code: str, device: str, name: str) -> None:
    """Someone who is in it already, or was expelled, stays as they are.

    Someone who left comes back, unless they give another name: that is the next person at a shared computer.
    """
    player = identity.hold(device)
    with locked(code) as party:
        me = party.members.filter(player=player).first()
        if me and (me.expelled_at or not me.removed):
            return
        if party.locked and player != party.host:
            raise Refused(_("The host has locked this party."))
        _check_room_in(party)
        party.claims.filter(player=player).delete()
        if me and (not name or names.look_alike(name, me.name)):
            party.members.filter(id=me.id).update(removed=False, left=False, keeps_place=False, seen_at=clock.now())
            return
        if gives_name(party, me) or not name:
            name = names.offered(player, party.members.values_list("name", flat=True))
        if me:
            give_up(party, me)
        _check_rows_of(party)
        party.members.create(
            player=player,
            name=names.told_apart(name, list(party.members.values_list("name", flat=True))),
            name_fixed=me is not None and me.name_fixed,
            late=party.stage > 0,
            seen_at=clock.now(),
        )


def gives_name(party: Party, me: Member | None) -> bool:
    """Whether the name is chosen for this player. One that the host has replaced must not come back by leaving."""
    return party.offered_only or (me is not None and me.name_fixed)


def leave(code: str, player: str) -> None:
    with locked(code) as party:
        _take_out(party, party.members.filter(player=player), left=True)


def correct_name(code: str, player: str, name: str) -> None:
    with locked(code) as party:
        me = party.members.filter(player=player, removed=False).first()
        if me is None or gives_name(party, me):
            raise Refused(_("The host has chosen your name, so you cannot change it."))
        me.name = names.told_apart(name, party.members.exclude(id=me.id).values_list("name", flat=True))
        me.save(update_fields=["name"])


def expel(code: str, member: int) -> None:
    """It also hides the name of someone who has left."""
    with locked(code) as party:
        row = party.members.filter(id=member, expelled_at=None)
        _take_out(party, row, left=False)
        row.update(expelled_at=clock.now())


def restore(code: str, member: int) -> None:
    """Undo an expulsion. A finished party's places stay as they were."""
    with locked(code) as party:
        found = party.members.filter(id=member).exclude(expelled_at=None).first()
        if found is None or not can_be_restored(party, found):
            return
        if not found.left:
            _check_room_in(party)
        party.members.filter(id=member).update(removed=found.left, expelled_at=None)


def can_be_restored(party: Party, member: Member) -> bool:
    return bool(member.name) and (member.left or member.keeps_place or not party.finished)


def replace_name(code: str, member: int) -> None:
    """With an offered one, which its owner cannot change back."""
    with locked(code) as party:
        row = party.members.filter(id=member)
        _give_offered_names(party, row)
        row.update(name_fixed=True)


def set_strict(code: str, on: bool) -> None:
    """It changes only while no stage is under way."""
    with locked(code) as party:
        if party.finished or not party.stage:
            party.strict = on


def set_locked(code: str, on: bool) -> None:
    with locked(code) as party:
        party.locked = on


def set_offered_only(code: str, on: bool) -> None:
    with locked(code) as party:
        if on and not party.offered_only:
            _give_offered_names(party, party.members.all())
        party.offered_only = on


def note_visit(code: str, host: bool) -> None:
    party, now = Party.objects.filter(code=code), clock.now()
    if host:
        party.update(last_active=now, host_seen_at=now)
    else:
        party.update(last_active=now)


def note_departures(code: str, players: Iterable[str]) -> None:
    """A member, or the host, counts as here for a little longer."""
    now, gone = clock.now(), list(players)
    Party.objects.filter(code=code, host__in=gone).update(host_seen_at=now)
    Member.objects.filter(party=code, player__in=gone).update(seen_at=now)


def lock_parties_of(*players: str) -> None:
    """Call this inside a transaction, before any table is locked."""
    as_members = Member.objects.filter(player__in=players).values("party")
    parties = Party.objects.filter(Q(host__in=players) | Q(code__in=as_members))
    list(parties.order_by("code").select_for_update().values_list("code"))


def under_way_together(first: str, second: str) -> bool:
    of_first = Member.objects.filter(player=first, removed=False, party__stage__gt=0, party__finished=False)
    return Member.objects.filter(player=second, removed=False, party__in=of_first.values("party")).exists()


def move_player(old: str, new: str) -> None:
    """Two players become one. Where both had a place, one is given up, and it keeps its name and results."""
    for place in Member.objects.filter(player=old).select_related("party"):
        other = Member.objects.filter(party=place.party, player=new).first()
        if other:
            give_up(place.party, other if other.removed and not place.removed else place)
    Member.objects.filter(player=old).update(player=new)
    Claim.objects.filter(player=old).delete()
    Party.objects.filter(host=old).update(host=new)


def forget(player: str) -> None:
    for member in Member.objects.filter(player=player):
        with suppress(Gone), locked(member.party_id) as party:
            give_up(party, member, name="")
    for code in Party.objects.filter(host=player).values_list("code", flat=True):
        with suppress(Gone), locked(code) as party:
            party.host = ""
    Claim.objects.filter(player=player).delete()


def give_up(party: Party, member: Member, name: str | None = None) -> None:
    """The place is nobody's any more. Its row stays only if a match's result needs it."""
    row = party.members.filter(id=member.id)
    _take_out(party, row, left=True)
    row.update(player=new_code(), name=member.name if name is None else name)
    if not party.matches.filter(Q(first=member) | Q(second=member)).exists():
        row.delete()


def _take_out(party: Party, rows: QuerySet[Member], left: bool) -> None:
    rows.filter(removed=False).update(removed=True, left=left, keeps_place=party.finished)


def _check_room_in(party: Party) -> None:
    if party.members.filter(removed=False).count() >= MOST:
        raise Refused(_("This party is full."))


def _check_rows_of(party: Party) -> None:
    """Those who left without having played make way, so that coming and going cannot fill a party."""
    if party.members.count() < MOST_ROWS:
        return
    left = party.members.filter(left=True, expelled_at=None)
    played = {member for pair in party.matches.values_list("first", "second") for member in pair if member}
    deleted, _kinds = left.exclude(id__in=played).delete()
    if not deleted:
        raise Refused(_("This party is full."))


def _give_offered_names(party: Party, rows: QuerySet[Member]) -> None:
    renamed = list(rows.exclude(name=""))
    # A name that is being replaced must not come back, but a whole party needs every name that there is.
    kept = party.members.all() if len(renamed) == 1 else party.members.exclude(id__in=[each.id for each in renamed])
    taken = list(kept.values_list("name", flat=True))
    with translation.override(party.language or None):
        for member in renamed:
            member.name = names.offered(member.player, taken)
            taken.append(member.name)
    Member.objects.bulk_update(renamed, ["name"])
