"""Counting finished rounds for the operator. It is done when a replay is first read, and so costs a move nothing."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..models import DailyCount, Match, PastMatch, Replay, Room


class Counted(NamedTuple):
    day: date
    kind: str
    room: str  # a friend's


def kinds_of(replays: Sequence[Replay]) -> dict[str, Counted]:
    rooms = {each.room for each in replays} - {""}
    kinds = dict.fromkeys(
        Room.objects.filter(code__in=rooms, strangers=True).values_list("code", flat=True), "strangers"
    )
    for model in (Match, PastMatch):
        kinds |= dict.fromkeys(model.objects.filter(room__in=kinds).values_list("room", flat=True), "party")

    def counted(replay: Replay) -> Counted:
        kind = "daily" if replay.day else kinds.get(replay.room, "friends") if replay.room else replay.mode
        return Counted(replay.finished_at.date(), kind, replay.room * (kind == "friends"))

    return {each.id: counted(each) for each in replays}


def add(rounds: Sequence[Counted]) -> None:
    for day in sorted({each.day for each in rounds}):
        of_day = [each for each in rounds if each.day == day]
        first = Room.objects.filter(pk__in=sorted({each.room for each in of_day} - {""}), counted=False)
        accepted = {"accepted": first.update(counted=True)}
        DailyCount.objects.add(dict(Counter(each.kind for each in of_day)) | accepted, day)
