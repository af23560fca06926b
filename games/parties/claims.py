"""Coming back in another browser: someone asks for their place, and the host decides."""

from django.db import transaction
from django.utils.translation import gettext as _

from .. import identity
from ..models import FormerSeat, Member, Party, Seat, StoredTable, clock
from ..rooms import names
from . import members
from .locking import Refused, locked
from .state import read


@transaction.atomic
def claim(code: str, device: str, name: str = "", member: int | None = None) -> None:
    """Ask for the place with that name, or that id. A player asks for one at a time."""
    player = identity.hold(device)
    with locked(code) as party:
        if party.members.filter(player=player).exclude(expelled_at=None).exists():
            return
        places = party.members.filter(removed=False).exclude(player=player)
        place = next((each for each in places if each.id == member or names.look_alike(each.name, name)), None)
        party.claims.filter(player=player).delete()
        party.claims.create(player=player, member=place)
        newest = list(party.claims.order_by("-id").values_list("id", flat=True)[: members.MOST])
        party.claims.exclude(id__in=newest).delete()


def answer(code: str, member: int, granted: bool, claim: int | None = None) -> list[str]:
    """Answer that claim to the place, or else the oldest. Returns the rooms whose seats have changed."""
    with locked(code) as party:
        asked = (each for each in read(code, party).claims_to_decide if each.member_id == member)
        found = next((each for each in asked if claim in (None, each.id)), None)
        if found is None:
            # A program that names no claim may ask twice, and the second time does nothing.
            if claim is not None and granted:
                raise Refused(_("That request is over, or the place’s own holder has come back."))
            return []
        if not granted:
            party.claims.filter(id=found.id).update(declined=True)
            return []
        party.claims.filter(member=member).update(declined=True)
        found.delete()
        return _hand_over(party, party.members.get(id=member), found.player)


def _hand_over(party: Party, place: Member, player: str) -> list[str]:
    """The place goes to that player, with its seats. If they had joined again meanwhile, that second place goes."""
    for second_place in party.members.filter(player=player):
        members.give_up(party, second_place, name="")
    rooms = StoredTable.objects.lock(party.rooms.values_list("code", flat=True))
    Seat.objects.filter(room__in=rooms, player=player).delete()
    seats = list(Seat.objects.filter(room__in=rooms, player=place.player))
    for seat in seats:
        seat.note_loss(FormerSeat.How.MOVED)
    FormerSeat.objects.filter(room__in=rooms, player=player).delete()
    Seat.objects.filter(id__in=[seat.id for seat in seats]).update(player=player)
    party.members.filter(id=place.id).update(player=player, seen_at=clock.now())
    return [seat.room_id for seat in seats]
