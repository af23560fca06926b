"""One file for each subject. Every name is imported from here."""

from .lifetimes import REPLAY_DAYS, ROOM_DAYS, SAVE_DAYS
from .parties import Match, Member, Party, PartyQuerySet, PastMatch, Result, match_in
from .players import Device, DeviceLink, ForgottenDevice, Player
from .replays import Best, DailyFinish, Replay, ReplayQuerySet
from .rooms import FormerSeat, Handover, Room, RoomQuerySet, Seat, SeatRequest
from .saves import SaveSlot, SaveSlotQuerySet
from .site import DailyCount, Fact, Quota
from .tables import StoredTable, StoredTableQuerySet
from .workers import WORKER_SILENCE, Connection, ConnectionQuerySet, Worker, WorkerQuerySet

__all__ = [
    "REPLAY_DAYS",
    "ROOM_DAYS",
    "SAVE_DAYS",
    "WORKER_SILENCE",
    "Best",
    "Connection",
    "ConnectionQuerySet",
    "DailyCount",
    "DailyFinish",
    "Device",
    "DeviceLink",
    "Fact",
    "ForgottenDevice",
    "FormerSeat",
    "Handover",
    "Match",
    "Member",
    "Party",
    "PartyQuerySet",
    "PastMatch",
    "Player",
    "Quota",
    "Replay",
    "ReplayQuerySet",
    "Result",
    "Room",
    "RoomQuerySet",
    "SaveSlot",
    "SaveSlotQuerySet",
    "Seat",
    "SeatRequest",
    "StoredTable",
    "StoredTableQuerySet",
    "Worker",
    "WorkerQuerySet",
    "match_in",
]
