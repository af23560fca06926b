"""Devices that shared a key become devices of one player, who gets all that was still stored under their own keys."""

from secrets import token_hex
from typing import Any

from django.apps.registry import Apps
from django.db import migrations


def link_devices(apps: Apps, _editor: object) -> None:
    players, devices = (apps.get_model("games", name).objects for name in ("Player", "Device"))
    linked = players.exclude(former_browsers=None).order_by("set_at").values_list("id", "former_browsers")
    joined = {device: player for player, formers in linked for device in formers or ()}
    player_of = {device: _end_of_chain(device, joined) for device in {*joined, *joined.values()}}
    for device, player in player_of.items():
        if device != player:
            _merge(apps, device, player)
    devices.bulk_create(devices.model(id=device, player_id=player) for device, player in player_of.items())


def _end_of_chain(device: str, joined: dict[str, str]) -> str:
    """Two links at one moment could make a chain of keys, or a circle."""
    chain = [device]
    while chain[-1] in joined:
        if (following := joined[chain[-1]]) in chain:
            return min(chain[chain.index(following) :])
        chain.append(following)
    return chain[-1]


def _merge(apps: Apps, old: str, new: str) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("games", name).objects

    for name in rows("Player").filter(id=old).values_list("name", flat=True):
        rows("Player").filter(id=new, name="").update(name=name)
    rows("Player").filter(id=old).delete()

    rows("Party").filter(host=old).update(host=new)
    rows("Claim").filter(player=old).delete()
    for place in rows("Member").filter(player=old, party__members__player=new):
        rows("Member").filter(id=place.id).update(player=token_hex(16))  # It keeps its name and its results.
    rows("Member").filter(player=old).update(player=new)

    rows("Replay").filter(first_player=old).update(first_player=new)
    rows("Replay").filter(second_player=old).update(second_player=new)
    for best in rows("Best").filter(player=old):
        rows("Best").filter(player=new, kind=best.kind, figure=best.figure, score__gt=best.score).delete()

    # A player has only one of each of these. Where both have one, the player's own stays.
    unique = {"Seat": ["room_id"], "FormerSeat": ["room_id"], "Best": ["kind", "figure"], "DailyFinish": ["day"]}
    for name, fields in unique.items():
        for same in rows(name).filter(player=new).values(*fields):
            rows(name).filter(player=old, **same).delete()
        rows(name).filter(player=old).update(player=new)
    rows("FormerSeat").filter(player=new, room__seats__player=new).delete()
    tried = rows("SaveSlot").filter(owner=new).values("day")
    rows("SaveSlot").filter(owner=old).exclude(day="").exclude(day__in=tried).update(owner=new)


def give_players_rows(apps: Apps, _editor: object) -> None:
    """Nobody's last visit was noted, so each counts as seen today."""
    players = apps.get_model("games", "Player").objects
    sources = ("Best", "player"), ("DailyFinish", "player"), ("Replay", "first_player"), ("Replay", "second_player")
    for name, field in sources:
        ids = apps.get_model("games", name).objects.exclude(**{field: ""}).values_list(field, flat=True).distinct()
        players.bulk_create((players.model(id=each) for each in ids), batch_size=1000, ignore_conflicts=True)


def name_lost_seats(apps: Apps, _editor: object) -> None:
    unnamed: Any = apps.get_model("games", "FormerSeat").objects.filter(how="")
    unnamed.filter(moved=True).update(how="moved")
    unnamed.update(how="freed")


class Migration(migrations.Migration):
    dependencies = [("games", "0022_devices_and_visits")]

    operations = [migrations.RunPython(step) for step in (link_devices, give_players_rows, name_lost_seats)]
