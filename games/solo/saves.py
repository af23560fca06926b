"""A browser's save slots: the server's copy of a game that is played in the page."""

import re
from contextlib import suppress
from datetime import timedelta

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..consumers.save_slots import save_slot
from ..consumers.table_access import overwrite_table, read_table
from ..engine.saves import Save, save_of, table_of
from ..engine.table import Phase, Table
from ..limits import ADDRESS_UPLOADS, SAVE_BYTES, UPLOADS, OverLimit
from ..models import SaveSlot
from ..ordering import replays
from ..ordering.base import Gone
from ..pages.visitor import address_of, is_known, player_of

_LONGEST_OFFLINE = timedelta(days=30)


@require_safe
@never_cache
def download(request: HttpRequest, mode: str) -> HttpResponse:
    slot = SaveSlot.objects.filter(owner=player_of(request), mode=mode, day="").first()
    with suppress(Gone):
        if slot and (table := read_table(slot.code, slot.seq)):
            return HttpResponse(
                msgspec.json.encode({"damaged": True} if table.damaged else save_of(table)), "application/json"
            )
    return HttpResponse(status=204)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """With `?past=1`, a finished round that is no longer the browser's save: it only gets its replay."""
    if not is_known(request):
        return _refused(403, "no_key", "the speed_key cookie is missing")
    if int(request.headers.get("Content-Length") or 0) > SAVE_BYTES:
        return _refused(413, "too_large", f"a save may be {SAVE_BYTES // 1024} KiB at most")
    player, address = player_of(request), address_of(request)
    if not (UPLOADS.take(player[:32]) and ADDRESS_UPLOADS.take(address)):
        return _refused(429, "slow_down", "too many uploads in this hour")
    try:
        table = _checked(request, player)
        slot = save_slot(player, address, table.mode)
    except _Refused as refusal:
        return _refused(400, *refusal.args)
    except OverLimit:
        return _refused(429, "slow_down", "too many new saves in this hour")
    answer = {"replay": _keep_replay(request, slot.code, table)} if table.phase is Phase.FINISHED else {}
    if "past" not in request.GET:
        overwrite_table(slot.code, table, slot.seq)
    return JsonResponse(answer)


def _keep_replay(request: HttpRequest, code: str, table: Table) -> str:
    replay = replays.replay_of(code, table)
    # The page says how long ago, and not when, so that a clock that is set wrongly does not matter.
    if re.fullmatch(r"[0-9]{1,15}", ago := request.GET.get("ago", "")):
        replay.finished_at -= min(timedelta(milliseconds=int(ago)), _LONGEST_OFFLINE)
    replays.keep([replay])
    return replay.get_absolute_url()


class _Refused(Exception):
    pass


def _refused(status: int, reason: str, detail: str) -> HttpResponse:
    return JsonResponse({"reason": reason, "detail": detail}, status=status)


def _checked(request: HttpRequest, player: str) -> Table:
    if request.content_type != "application/json":
        raise _Refused("bad_save", "a save is sent as application/json")
    try:
        fields = msgspec.json.decode(request.body, type=dict)
        if fields.get("mode") in ("online", "daily") or "day" in fields:
            raise _Refused("not_solo", "a room or a daily deal is played on the server")
        save = msgspec.convert(fields, Save)
    except (ValueError, RecursionError) as error:
        raise _Refused("bad_save", str(error)[:200]) from None
    try:
        return table_of(save, player)
    except ValueError as error:
        raise _Refused("against_the_rules", str(error)[:200]) from None
