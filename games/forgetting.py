"""Deleting what the server keeps of one browser."""

from django.db import transaction

from .cleanup import delete_rows
from .codes import new_code
from .models import Best, DailyFinish, FormerSeat, Member, Party, Replay, Room, SaveSlot, Seat, Seeker, StoredTable
from .parties import members as parties


def forget(browser: str) -> list[str]:
    """What it shared with another player stays theirs. Returns the rooms in which a seat has come free."""
    delete_rows(SaveSlot.objects.filter(browser=browser))
    rooms = list(Seat.objects.filter(browser=browser).values_list("room", flat=True))
    with transaction.atomic():
        StoredTable.objects.lock([*rooms, *FormerSeat.objects.filter(browser=browser).values_list("room", flat=True)])
        Seat.objects.filter(browser=browser).delete()
        FormerSeat.objects.filter(browser=browser).delete()
    delete_rows(Room.objects.filter(code__in=rooms, seats=None))
    for mine, theirs in (("first_browser", "second_browser"), ("second_browser", "first_browser")):
        delete_rows(Replay.objects.filter(**{mine: browser, theirs: ""}))
        Replay.objects.filter(**{mine: browser}).update(**{mine: ""})
    for member in Member.objects.filter(browser=browser):
        parties.remove(member.party_id, member.id)
        Member.objects.filter(id=member.id).update(name="—", browser=new_code())
    Party.objects.filter(host=browser).update(host="")
    for model in (Best, DailyFinish, Seeker):
        model.objects.filter(browser=browser).delete()
    return list(Room.objects.filter(code__in=rooms).values_list("code", flat=True))
