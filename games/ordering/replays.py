"""Keeping a finished round. Whose it is, is decided as it is written, since devices may be linked in mid-round."""

from collections.abc import Collection
from datetime import timedelta
from hashlib import sha256

from ..codes import as_code
from ..engine import slow_connections
from ..engine.stored import FORMAT
from ..engine.table import Mode, Table
from ..identity import players_of
from ..models import FormerSeat, Player, Replay, SaveSlot, Seat


def replay_id(code: str, table: Table) -> str:
    """Known to the table once its round is over, and useless for finding the room."""
    return as_code(sha256(f"{code} {table.round} {table.record}".encode()).digest())


def replay_of(code: str, table: Table) -> Replay:
    """Unsaved, with the players as the table last knew them."""
    easiest = (table.easiest or table.opponent) if table.mode is Mode.COMPUTER else None
    return Replay(
        id=replay_id(code, table),
        format=FORMAT,
        record=table.record,
        mode=table.mode.value,
        level=easiest.name if easiest else "",
        pace_ms=easiest.pace_ms if easiest else None,
        day=table.day,
        room=code if table.mode is Mode.ONLINE else "",
        ended=table.outcome.ended,
        winner=table.outcome.winner,
        time_ms=table.clock,
        pauses=table.pauses,
        room_kind=Replay.room_kind_of(table),
        strict=table.terms.strict,
        level_changed=table.level_changed,
        notes={
            "lags": slow_connections.lags(table),
            "stalls": slow_connections.stalls(table),
            "forfeit": table.forfeit_reason,
        },
        first_player=table.sitters[0].player,
        second_player=table.sitters[1].player,
    )


def keep_rounds(rounds: Collection[tuple[str, Table]], ago: timedelta = timedelta(0)) -> None:
    """Each is a table's code and its finished round. One that is kept already stays as it is.

    Call it with those tables locked. Linking and forgetting lock a player's tables too, so they either find this round
    or have already finished.
    """
    replays = []
    for code, table in rounds:
        replay = replay_of(code, table)
        replay.finished_at -= ago
        if table.mode is Mode.ONLINE:
            replay.first_player, replay.second_player = _players_in_room(code, table)
        else:
            replay.first_player, replay.second_player = _player_of_slot(code), ""
        replays.append(replay)
    Replay.objects.bulk_create(replays, ignore_conflicts=True)
    players = {player for each in replays for player in (each.first_player, each.second_player) if player}
    Player.objects.bulk_create([Player(id=player) for player in sorted(players)], ignore_conflicts=True)


def _players_in_room(code: str, table: Table) -> list[str]:
    """By seat. A seat that nobody came to, or whose player has been forgotten, has an empty string."""
    holders = dict(Seat.objects.filter(room=code).values_list("number", "player"))
    players = []
    for number, sitter in enumerate(table.sitters):
        sat, holder = sitter.player, holders.get(number, "")
        # With Redis a round is written a moment after its end, by when its player may have given up the seat.
        if not sat or sat == holder or FormerSeat.objects.filter(room=code, player=sat).exists():
            players.append(sat)
        else:
            players.append(holder)
    return players


def _player_of_slot(code: str) -> str:
    owner, day = SaveSlot.objects.values_list("owner", "day").get(code=code)
    return owner if day else players_of([owner])[owner]
