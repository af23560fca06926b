"""Counting finished rounds for the operator. It is done when a replay is first read, and so costs a move nothing."""

from collections.abc import Sequence

from ..engine.table import Mode
from ..models import DailyCount, Replay, Room


def add(replays: Sequence[Replay]) -> None:
    for each in replays:
        DailyCount.note(_way_of_playing(each), day=each.finished_at.date())
    friends_rooms = {each.room for each in replays if each.room_kind == Room.Kind.FRIENDS}
    DailyCount.note("accepted", Room.objects.filter(pk__in=friends_rooms, counted=False).update(counted=True))


def _way_of_playing(replay: Replay) -> str:
    if replay.day:
        return "daily"
    if replay.mode != Mode.ONLINE:
        return replay.mode
    if replay.room_kind == Room.Kind.MATCH:
        return "party"
    return replay.room_kind or "friends"
