"""Counting finished rounds for the operator. It is done when a replay is first read, and so costs a move nothing."""

from collections.abc import Sequence

from ..models import DailyCount, Replay, Room


def add(replays: Sequence[Replay]) -> None:
    rooms = Room.objects.filter(pk__in={each.room for each in replays if each.room and not each.between_friends})
    kinds = dict.fromkeys(rooms.filter(kind=Room.Kind.STRANGERS).values_list("pk", flat=True), "strangers")
    kinds |= dict.fromkeys(rooms.filter(kind=Room.Kind.MATCH).values_list("pk", flat=True), "party")
    for each in replays:
        kind = "daily" if each.day else kinds.get(each.room, "friends") if each.room else each.mode
        DailyCount.note(kind, day=each.finished_at.date())
    invitations = Room.objects.filter(pk__in={each.room for each in replays} - {"", *kinds}, counted=False)
    DailyCount.note("accepted", invitations.update(counted=True))
